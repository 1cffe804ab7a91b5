cvp_script_test(cli_selftest selftest.sh)
cvp_script_test(selftest_gpu selftest_gpu.sh)

# The whole self-test. Under the sanitizers it takes minutes, so there a few routines stand for all.
set(selftest_filters "")
if(CVP_SANITIZE)
  set(selftest_filters radius download convert_fp16 min_max surf_maxima)
endif()
cvp_add_test(selftest $<TARGET_FILE:cvparity> selftest ${selftest_filters})
set_tests_properties(selftest PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
