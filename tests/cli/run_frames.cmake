cvp_script_test(cli_run_frames run_frames.sh)
