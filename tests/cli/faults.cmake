add_library(moody_backend MODULE moody_backend.c)
cvp_common_flags(moody_backend)
target_link_libraries(moody_backend PRIVATE cvparity_library)
cvp_script_test(cli_steadiness steadiness.sh $<TARGET_FILE:moody_backend>)

# The program that it builds has no sanitizer to load such plug-ins with.
if(NOT CVP_SANITIZE)
  add_library(spoilt_backend MODULE spoilt_backend.c)
  cvp_source_flags(spoilt_backend)
  target_link_libraries(spoilt_backend PRIVATE cvparity_library)
  cvp_script_test(cli_repro repro.sh
    $<TARGET_FILE:spoilt_backend> $<TARGET_FILE:cvparity_shared> $<TARGET_FILE:simulated_backend>)
endif()
