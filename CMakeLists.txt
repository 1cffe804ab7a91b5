cmake_minimum_required(VERSION 3.22)
file(STRINGS include/cvparity/version.h version_line REGEX "define CVP_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(cvparity VERSION ${version} LANGUAGES C
  DESCRIPTION "Conformance and benchmark suite for GPU computer-vision routines")

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(core)
add_subdirectory(ref_cpu)
add_subdirectory(gpu)
include(cmake/libraries.cmake)

if(CVP_PROGRAM)
  add_subdirectory(faults)
  add_subdirectory(harness)
endif()
if(CVP_PROGRAM AND CVP_PYTHON AND NOT CVP_SANITIZE) # an interpreter cannot load a sanitised library
  add_subdirectory(python)
endif()
if(CVP_ADAPTERS)
  add_subdirectory(adapters)
endif()
if(CVP_INSTALL)
  add_subdirectory(packaging)
endif()
if(CVP_TESTS AND CVP_PROGRAM)
  enable_testing()
  # Processes that share a card get it in slices, and each takes many times as long.
  set(CTEST_RESOURCE_SPEC_FILE ${PROJECT_SOURCE_DIR}/tests/one_gpu.json)
  add_subdirectory(tests)
endif()
