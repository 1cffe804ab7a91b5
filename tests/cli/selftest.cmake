cvp_script_test(cli_selftest selftest.sh)
cvp_script_test(selftest_gpu selftest_gpu.sh)

# The longest of the tests, so it starts first, and the whole of it goes in four parts.
set(shards 0/${CVP_TEST_ONE_IN})
if(CVP_TEST_ONE_IN EQUAL 1)
  set(shards 0/4 1/4 2/4 3/4)
endif()
foreach(shard IN LISTS shards)
  string(REPLACE / _of_ name selftest_${shard})
  cvp_add_test(${name} $<TARGET_FILE:cvparity> selftest --shard ${shard})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive COST 1000)
endforeach()
