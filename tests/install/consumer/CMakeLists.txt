# A user's project. It fetches cvparity if GIT_URL is set, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)
enable_testing()

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(cvparity GIT_REPOSITORY ${GIT_URL} GIT_TAG snapshot)
  FetchContent_MakeAvailable(cvparity)
else()
  find_package(cvparity ${WANTED_VERSION} REQUIRED COMPONENTS static program)
endif()

add_executable(client_shared client.c)
target_link_libraries(client_shared PRIVATE cvparity::cvparity)
add_executable(client_static client.c)
target_link_libraries(client_static PRIVATE cvparity::static)
add_library(plugin MODULE host.c)
target_link_libraries(plugin PRIVATE cvparity::validate)
file(GENERATE OUTPUT program_path CONTENT $<TARGET_FILE:cvparity::program>)

# Nothing of cvparity's own settings may reach this project.
add_executable(bystander EXCLUDE_FROM_ALL client.c)
foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS C_STANDARD C_VISIBILITY_PRESET
    POSITION_INDEPENDENT_CODE EXPORT_COMPILE_COMMANDS)
  get_target_property(value bystander ${property})
  if(value)
    message(FATAL_ERROR "cvparity has set this project's ${property} to ${value}")
  endif()
endforeach()
if(CMAKE_BUILD_TYPE OR CMAKE_C_FLAGS OR COMMAND cvp_add_adapter OR CPACK_GENERATOR)
  message(FATAL_ERROR "cvparity has set this project's build type or flags, or added its adapters or packages")
endif()
