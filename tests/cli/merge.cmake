cvp_script_test(cli_merge merge.sh)
cvp_script_test(cli_durability durability.sh)
