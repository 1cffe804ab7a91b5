# The tests of docs/compatibility.md. 1.0/ holds that release's frozen files.
set(frozen ${CMAKE_CURRENT_SOURCE_DIR}/1.0)
set(today ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(released_cases_test PRIVATE FROZEN="${frozen}")

# Today's headers as a later release might have them: every struct that may grow has one more field.
set(grown ${CMAKE_CURRENT_BINARY_DIR}/grown/include)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${today} ${today}/cvparity/*.h)
foreach(header IN LISTS headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${today}/${header})
  file(READ ${today}/${header} text)
  string(REGEX REPLACE "\n(} cvp_([a-z0-9_]+_args|allocator|call|backend|backend_routine);)"
    "\n    int64_t appended;\n\\1" text "${text}")
  string(REGEX REPLACE "define CVP_VERSION \"[^\"]*\"" "define CVP_VERSION \"grown\"" text "${text}")
  file(CONFIGURE OUTPUT ${grown}/${header} CONTENT "${text}" @ONLY)
endforeach()

# build_against(TARGET HEADERS LIBRARY), unoptimised to save time, and unseen by clang-tidy.
function(build_against target headers library)
  target_include_directories(${target} PRIVATE ${headers})
  cvp_common_flags(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE ${library})
  set_target_properties(${target} PROPERTIES PREFIX "" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

foreach(age frozen today grown)
  set(headers ${${age}})
  if(age STREQUAL "frozen")
    set(headers ${frozen}/include)
  endif()
  add_executable(client_${age} 1.0/client.c)
  build_against(client_${age} ${headers} cvparity::cvparity)
  set_target_properties(client_${age} PROPERTIES SKIP_BUILD_RPATH ON) # the test chooses its library
  add_library(plugin_${age} MODULE 1.0/plugin.c)
  build_against(plugin_${age} ${headers} cvparity::validate)
endforeach()

add_executable(released_abi 1.0/abi.c)
build_against(released_abi ${today} cvparity::cvparity)
cvp_add_test(compat_abi $<TARGET_FILE:released_abi>)

# A later shared library: all validation and the routines that the client runs are rebuilt, and the archive has the rest.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/contracts/*.c ${PROJECT_SOURCE_DIR}/core/owned/*.c)
foreach(name core/base/version ref_cpu/match/match ref_cpu/matrix/convert ref_cpu/reduce/reduce)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/${name}.c)
endforeach()
list(FILTER sources EXCLUDE REGEX "/validate.c$")
add_library(grown_library SHARED grown_field.c ${sources})
build_against(grown_library ${grown} "cvparity_library;OpenMP::OpenMP_C")
target_link_options(grown_library PRIVATE LINKER:--wrap=cvp_load_args)
set_target_properties(grown_library PROPERTIES OUTPUT_NAME libcvparity SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY grown)

add_executable(grown_caller grown_caller.c)
build_against(grown_caller ${grown} cvparity::cvparity)
set_target_properties(grown_caller PROPERTIES SKIP_BUILD_RPATH ON)

# A later program, as far as a plug-in can tell: its cases of hist_even have a longer struct, and its tables are longer.
add_executable(grown_program ${PROJECT_SOURCE_DIR}/harness/cli/main.c
  ${PROJECT_SOURCE_DIR}/harness/routines/histogram/suite.c)
build_against(grown_program ${grown} cvp_harness)
add_executable(grown_loader grown_loader.c ${PROJECT_SOURCE_DIR}/harness/engine/calls/backend.c)
build_against(grown_loader ${grown} cvp_harness)

foreach(name binaries commands frozen stored)
  cvp_script_test(compat_${name} ${name}.sh ${CMAKE_CURRENT_BINARY_DIR} $<TARGET_FILE_DIR:cvparity::cvparity>)
endforeach()
cvp_script_test(compat_headers headers.sh ${CMAKE_C_COMPILER})
