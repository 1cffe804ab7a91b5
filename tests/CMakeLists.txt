find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# A cmocka program that can use the library and the harness. Exit code 77 is a skip.
function(cvp_test name)
  add_executable(${name} ${ARGN})
  cvp_common_flags(${name})
  target_include_directories(${name} PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE cvp_harness ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS */*_test.c)
list(FILTER unit_tests EXCLUDE REGEX "/gpu/[^/]*$")
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  cvp_test(${name} ${source})
endforeach()

add_subdirectory(cli)
if(CVP_HAVE_CUDA)
  add_subdirectory(gpu)
endif()
