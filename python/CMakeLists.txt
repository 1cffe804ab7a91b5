# One library holds the whole program, for an interpreter to load through ctypes. It needs Python's headers only when pip
# builds it, and is then the package's extension module too.
file(GLOB sources CONFIGURE_DEPENDS host/*.c)
add_library(cvp_python MODULE ${sources} ${PROJECT_SOURCE_DIR}/harness/cli/main.c)
cvp_source_flags(cvp_python)
target_link_libraries(cvp_python PRIVATE cvp_harness)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(cvp_python PRIVATE LINKER:--version-script=${exports},--undefined-version,-Bsymbolic)
set(package ${CMAKE_CURRENT_BINARY_DIR}/cvparity)
set_target_properties(cvp_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY ${package}$<0:> LINK_DEPENDS ${exports})

if(SKBUILD)
  include(GNUInstallDirs)
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
  file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
  add_library(cvp_extension OBJECT ${sources})
  cvp_source_flags(cvp_extension)
  target_compile_definitions(cvp_extension PRIVATE Py_LIMITED_API=0x03090000)
  target_link_libraries(cvp_extension PRIVATE Python::Module)
  target_link_libraries(cvp_python PRIVATE cvp_extension)
  # This is the whole wheel. Its prefix is the package's folder.
  install(TARGETS cvp_python DESTINATION . COMPONENT python)
  install(TARGETS cvparity COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/datasets DESTINATION ${CMAKE_INSTALL_DATADIR}/cvparity COMPONENT python)
endif()

# The build folder gets its own copy of the scripts, so that it works wherever it is moved.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cvparity cvparity/_host/*.py)
foreach(script IN LISTS scripts)
  add_custom_command(OUTPUT ${package}/${script} DEPENDS cvparity/${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/cvparity/${script} ${package}/${script})
endforeach()
list(TRANSFORM scripts PREPEND ${package}/)
target_sources(cvp_python PRIVATE ${scripts})

if(CVP_INSTALL AND NOT SKBUILD)
  set(installed ${CMAKE_INSTALL_BINDIR}/../lib/cvparity/python)
  cmake_path(NORMAL_PATH installed)
  install(TARGETS cvp_python DESTINATION ${installed} COMPONENT program)
  install(FILES ${scripts} DESTINATION ${installed}/_host COMPONENT program)
endif()
