add_library(simulated_backend MODULE simulated_backend.c)
cvp_common_flags(simulated_backend)
target_link_libraries(simulated_backend PRIVATE cvparity_library)
cvp_script_test(cli_devices devices.sh $<TARGET_FILE:simulated_backend>)

# AddressSanitizer must be the first library in a process.
if(NOT CVP_SANITIZE)
  cvp_script_test(cli_device_clocks device_clocks.sh $<TARGET_FILE:simulated_backend> $<TARGET_FILE:steered_clock>)
endif()
