find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

option(CVP_REQUIRE_GPU "Fail the GPU tests, rather than skip them, where there is no GPU" OFF)
set(CVP_TEST_LEVEL quick CACHE STRING "The level at which CTest checks each routine: quick, full, huge or all")
set(CVP_TEST_ONE_IN 1 CACHE STRING "CTest takes one in so many of the reference's cases and of the planted faults")

set(gpu_test_properties RESOURCE_GROUPS gpus:1)
if(NOT CVP_REQUIRE_GPU)
  list(APPEND gpu_test_properties SKIP_RETURN_CODE 77)
endif()

# A test named gpu_* or *_gpu needs a card. Exit code 77 is a skip.
function(cvp_add_test name)
  if(name MATCHES "^gpu_|_gpu$")
    add_test(NAME ${name} COMMAND bash ${PROJECT_SOURCE_DIR}/tests/on_gpu.sh ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS gpu ${gpu_test_properties})
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

# A cmocka program that can use the library and the harness.
function(cvp_test name)
  add_executable(${name} ${ARGN})
  cvp_common_flags(${name})
  target_include_directories(${name} PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE cvp_harness ${CMOCKA_LIBRARY})
  cvp_add_test(${name} $<TARGET_FILE:${name}>)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS */*_test.c)
list(FILTER unit_tests EXCLUDE REGEX "/gpu/[^/]*$")
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  cvp_test(${name} ${source})
endforeach()

list(JOIN gpu_test_properties " " gpu_test_words)
configure_file(routine_tests.cmake.in routine_tests.in @ONLY)
file(GENERATE OUTPUT routine_tests.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/routine_tests.in)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/routine_tests.cmake)

add_subdirectory(cli)
add_subdirectory(install)
if(CVP_HAVE_CUDA)
  add_subdirectory(gpu)
endif()
