add_library(careless_backend MODULE careless_backend.c)
cvp_common_flags(careless_backend)
target_link_libraries(careless_backend PRIVATE cvparity_library)
cvp_script_test(cli_drills drills.sh $<TARGET_FILE:careless_backend>)
