# deb.sh and fetch_content.sh are not among these: they take longer, and .ci/run calls them.
foreach(kind shared static)
  add_executable(client_${kind} consumer/client.c)
  cvp_source_flags(client_${kind})
  set_target_properties(client_${kind} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
  target_link_libraries(client_${kind} PRIVATE cvparity_${kind})
  cvp_add_test(client_${kind}_ref $<TARGET_FILE:client_${kind}>)
  cvp_add_test(client_${kind}_gpu $<TARGET_FILE:client_${kind}> gpu)
endforeach()

# The scripts build this themselves; here it meets the warnings and the linter.
add_library(host_example OBJECT ${PROJECT_SOURCE_DIR}/adapters/example/host.c)
cvp_source_flags(host_example)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
cvp_add_test(exported_names bash ${here}/exported_names.sh $<TARGET_FILE:cvparity_shared> $<TARGET_FILE:cvparity_static>)
cvp_add_test(completion bash ${here}/completion.sh $<TARGET_FILE:cvparity>)
if(CVP_INSTALL AND NOT CVP_SANITIZE)
  cvp_add_test(installed_prefix bash ${here}/prefix.sh ${PROJECT_BINARY_DIR})
endif()
