add_library(misnamed_backend MODULE misnamed_backend.c)
cvp_common_flags(misnamed_backend)
target_link_libraries(misnamed_backend PRIVATE cvparity_library)
cvp_script_test(cli_slips slips.sh $<TARGET_FILE:misnamed_backend>)
