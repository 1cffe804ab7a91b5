# These are tests of scripts. The commands that they call run under the sanitizers in tests of their own.
if(CVP_SANITIZE)
  return()
endif()

add_library(steered_backend MODULE steered_backend.c)
cvp_common_flags(steered_backend)
target_link_libraries(steered_backend PRIVATE cvparity_library)

add_library(steered_clock MODULE steered_clock.c)
cvp_common_flags(steered_clock)

foreach(name nightly nightly_mishaps nightly_full_disk fleet thirty_nights)
  cvp_script_test(cli_${name} ${name}.sh $<TARGET_FILE:steered_backend> $<TARGET_FILE:steered_clock>)
endforeach()
cvp_script_test(cli_nightly_broken nightly_broken.sh $<TARGET_FILE:steered_backend> $<TARGET_FILE:steered_clock>
  $<TARGET_FILE:simulated_backend>)
cvp_script_test(cli_cards cards.sh $<TARGET_FILE:simulated_backend> $<TARGET_FILE:steered_clock>)
cvp_script_test(cli_resume resume.sh $<TARGET_FILE:steered_backend> $<TARGET_FILE:steered_clock>
  $<TARGET_FILE:paced_backend> $<TARGET_FILE:simulated_backend> $<TARGET_FILE:moody_backend>)
cvp_script_test(cli_nightly_fitted nightly_fitted.sh $<TARGET_FILE:narrow_backend> $<TARGET_FILE:steered_clock>)
