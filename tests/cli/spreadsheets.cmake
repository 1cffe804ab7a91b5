cvp_script_test(cli_spreadsheets spreadsheets.sh)
cvp_script_test(cli_locale locale.sh $<TARGET_FILE:csv_table_test>)
