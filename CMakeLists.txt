cmake_minimum_required(VERSION 3.22)
file(STRINGS include/cvparity/version.h version_line REGEX "define CVP_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(cvparity VERSION ${version} LANGUAGES C)

include(cmake/settings.cmake)

add_subdirectory(core)
add_subdirectory(ref_cpu)
add_subdirectory(gpu)

add_library(cvparity_library STATIC)
add_library(cvparity::cvparity ALIAS cvparity_library)
set_target_properties(cvparity_library PROPERTIES OUTPUT_NAME cvparity)
target_include_directories(cvparity_library PUBLIC include)
target_link_libraries(cvparity_library PRIVATE cvp_core cvp_ref cvp_gpu)

add_subdirectory(faults)
add_subdirectory(harness)
if(EXISTS ${PROJECT_SOURCE_DIR}/adapters/CMakeLists.txt)
  add_subdirectory(adapters)
endif()
include(cmake/install.cmake OPTIONAL)

if(CVP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
