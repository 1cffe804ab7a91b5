cvp_script_test(cli_one_verdict one_verdict.sh $<TARGET_FILE:paced_backend>)
cvp_script_test(cli_readers_agree readers_agree.sh $<TARGET_FILE:paced_backend>)
cvp_script_test(cli_nothing_lost nothing_lost.sh $<TARGET_FILE:paced_backend>)
