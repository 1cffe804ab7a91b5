add_library(quitting_backend MODULE quitting_backend.c)
cvp_common_flags(quitting_backend)
target_link_libraries(quitting_backend PRIVATE cvparity_library)
cvp_script_test(cli_run_safety run_safety.sh $<TARGET_FILE:quitting_backend>)
