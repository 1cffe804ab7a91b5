add_library(narrow_backend MODULE narrow_backend.c)
cvp_common_flags(narrow_backend)
target_link_libraries(narrow_backend PRIVATE cvparity_library)
cvp_script_test(cli_fitted fitted.sh $<TARGET_FILE:narrow_backend>)
