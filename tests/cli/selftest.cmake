cvp_script_test(cli_selftest selftest.sh)
cvp_script_test(selftest_gpu selftest_gpu.sh)

cvp_add_test(selftest $<TARGET_FILE:cvparity> selftest --shard 0/${CVP_TEST_ONE_IN})
# It is the longest test, so it starts first.
set_tests_properties(selftest PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive COST 1000)
