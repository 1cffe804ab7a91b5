cvp_script_test(script_includes includes.sh ${PROJECT_SOURCE_DIR}/scripts/includes)
