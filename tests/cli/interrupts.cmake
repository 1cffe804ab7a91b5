add_library(stalling_backend MODULE stalling_backend.c)
cvp_common_flags(stalling_backend)
target_link_libraries(stalling_backend PRIVATE cvparity_library)
cvp_script_test(cli_interrupts interrupts.sh $<TARGET_FILE:stalling_backend>)
