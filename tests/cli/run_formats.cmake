cvp_script_test(cli_run_formats run_formats.sh)
