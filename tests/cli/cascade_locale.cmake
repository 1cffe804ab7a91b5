cvp_script_test(cli_cascade_locale cascade_locale.sh $<TARGET_FILE:cascade_xml_test>)
