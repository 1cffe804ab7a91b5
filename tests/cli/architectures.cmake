cvp_script_test(build_architectures architectures.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR})
