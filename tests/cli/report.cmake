cvp_script_test(cli_report report.sh)
cvp_script_test(cli_report_large report_large.sh)
cvp_script_test(cli_report_history report_history.sh)
