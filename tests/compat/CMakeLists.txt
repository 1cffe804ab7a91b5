# The tests of docs/compatibility.md. A numbered folder holds that release's frozen files.
target_compile_definitions(released_cases_test PRIVATE FROZEN="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(next_list next_list.c)
cvp_common_flags(next_list)
target_link_libraries(next_list PRIVATE cvp_harness)

# Unoptimised to save time, and unseen by clang-tidy.
function(build_frozen target library)
  cvp_common_flags(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE ${library})
  set_target_properties(${target} PROPERTIES PREFIX "" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_executable(released_client 1.0/client.c)
build_frozen(released_client cvparity::cvparity)
cvp_add_test(compat_client $<TARGET_FILE:released_client>)

add_library(plugin_frozen MODULE 1.0/plugin.c)
build_frozen(plugin_frozen cvparity::validate)

add_executable(released_abi 1.0/abi.c)
build_frozen(released_abi cvparity::cvparity)
cvp_add_test(compat_abi $<TARGET_FILE:released_abi>)

foreach(name commands frozen next_list plugin stored)
  cvp_script_test(compat_${name} ${name}.sh ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
cvp_script_test(compat_headers headers.sh ${CMAKE_C_COMPILER})
