add_library(moody_backend MODULE moody_backend.c)
cvp_common_flags(moody_backend)
target_link_libraries(moody_backend PRIVATE cvparity_library)
cvp_script_test(cli_steadiness steadiness.sh $<TARGET_FILE:moody_backend>)
