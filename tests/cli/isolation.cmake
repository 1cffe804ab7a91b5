add_library(tainting_backend MODULE tainting_backend.c)
cvp_common_flags(tainting_backend)
target_link_libraries(tainting_backend PRIVATE cvparity_library)
cvp_script_test(cli_isolation isolation.sh $<TARGET_FILE:tainting_backend>)
