# Other people's code as plug-ins, built as adapters/NAME.so in the build folder.

# cvp_add_adapter(NAME SOURCE...) makes the target NAME_adapter, which sees the public headers alone.
function(cvp_add_adapter name)
  set(target ${name}_adapter)
  add_library(${target} MODULE ${ARGN})
  cvp_source_flags(${target})
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${CVP_WERROR}>>:-Werror>")
  set_target_properties(${target} PROPERTIES INCLUDE_DIRECTORIES "" CXX_VISIBILITY_PRESET hidden
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/adapters)
  target_link_libraries(${target} PRIVATE cvparity::validate)
  if(NOT CVP_SANITIZE)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  if(CVP_INSTALL)
    include(GNUInstallDirs)
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cvparity COMPONENT plugins)
  endif()
endfunction()

# cvp_leave_out(WHAT REASON), for a folder that lacks a dependency.
function(cvp_leave_out what reason)
  message(STATUS "Adapters: leaving out ${what}, because ${reason}")
endfunction()

# The example is a project of its own, which its test builds outside the tree.
file(GLOB projects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM projects REPLACE "/.*" "")
list(REMOVE_ITEM projects example)
foreach(name IN LISTS projects)
  string(TOUPPER CVP_ADAPTER_${name} switch)
  option(${switch} "Build adapters/${name} if its dependencies are found" ON)
  if(${switch})
    add_subdirectory(${name})
  else()
    cvp_leave_out(${name} "${switch} is off")
  endif()
endforeach()
