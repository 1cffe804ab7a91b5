if(CVP_HAVE_CUDA AND CVP_INSTALL)
  list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
  set(example_build ${CMAKE_CURRENT_BINARY_DIR}/example)
  cvp_script_test(example_builds example.sh build ${example_build} ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
    ${PROJECT_SOURCE_DIR}/adapters/example -G ${CMAKE_GENERATOR} -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}
    -DCMAKE_CUDA_ARCHITECTURES=${architecture})
  cvp_script_test(example_gpu example.sh check ${example_build})
  set_tests_properties(example_builds PROPERTIES FIXTURES_SETUP example)
  set_tests_properties(example_gpu PROPERTIES FIXTURES_REQUIRED example)
endif()
if(TARGET nvidia_adapter)
  add_test(NAME nvidia_loads COMMAND cvparity info --backend $<TARGET_FILE:nvidia_adapter>)
  set_tests_properties(nvidia_loads PROPERTIES PASS_REGULAR_EXPRESSION "Backend nvidia .*min_max_loc")
endif()
