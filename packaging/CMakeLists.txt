# What `cmake --install` copies, by component. The plug-ins add themselves, as the component `plugins`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(root ${PROJECT_SOURCE_DIR})
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(data ${CMAKE_INSTALL_DATADIR}/cvparity)
set(doc ${CMAKE_INSTALL_DATAROOTDIR}/doc/cvparity)

install(DIRECTORY ${root}/include/cvparity TYPE INCLUDE COMPONENT headers)
install(TARGETS cvparity_shared cvparity_static cvp_validate EXPORT cvparity COMPONENT libraries
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/cvparity)
write_basic_package_version_file(cvparity-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT cvparity NAMESPACE cvparity:: FILE cvparity-targets.cmake DESTINATION ${package} COMPONENT libraries)
install(FILES cvparity-config.cmake ${built}/cvparity-config-version.cmake DESTINATION ${package} COMPONENT libraries)

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(static_flags -lcsv -lexpat ${CVP_STATIC_FLAGS})
foreach(library IN ITEMS ${CSV_LIBRARY} ${EXPAT_LIBRARY})
  cmake_path(GET library PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    string(REPLACE " " "\\ " folder ${folder})
    list(PREPEND static_flags -L${folder} -Wl,-rpath,${folder})
  endif()
endforeach()
list(REMOVE_DUPLICATES static_flags)
list(JOIN static_flags " " static_flags)
foreach(file cvparity.pc cvparity-validate.pc)
  configure_file(${file}.in ${file} @ONLY)
  install(FILES ${built}/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT libraries)
endforeach()

if(CVP_PROGRAM)
  install(TARGETS cvparity EXPORT cvparity-program COMPONENT program)
  install(EXPORT cvparity-program NAMESPACE cvparity:: DESTINATION ${package} COMPONENT program)
  install(DIRECTORY ${root}/datasets DESTINATION ${data} COMPONENT program)
  install(FILES cvparity.bash RENAME cvparity DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
    COMPONENT program)

  file(GLOB waivers CONFIGURE_DEPENDS RELATIVE ${root}/adapters ${root}/adapters/*/waivers*.csv)
  foreach(file IN LISTS waivers)
    cmake_path(GET file PARENT_PATH peer)
    install(FILES ${root}/adapters/${file} DESTINATION ${data}/adapters/${peer} COMPONENT program)
  endforeach()
  install(DIRECTORY ${root}/examples DESTINATION ${data} COMPONENT program PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ${root}/adapters/example DESTINATION ${data}/adapters COMPONENT program PATTERN build EXCLUDE)

  # The scripts that run unattended. They find the program through installed.sh, so a prefix can move.
  file(RELATIVE_PATH programs_from_data ${CMAKE_INSTALL_FULL_DATADIR}/cvparity ${CMAKE_INSTALL_FULL_BINDIR})
  configure_file(installed.sh.in installed.sh @ONLY)
  install(PROGRAMS ${root}/scripts/nightly ${root}/scripts/fleet ${root}/scripts/shard.sbatch
    DESTINATION ${data}/scripts COMPONENT program)
  install(FILES ${root}/scripts/setup.sh ${root}/scripts/runs.sh ${built}/installed.sh
    DESTINATION ${data}/scripts COMPONENT program)
  install(DIRECTORY ${root}/scripts/night DESTINATION ${data}/scripts COMPONENT program)

  if(CMAKE_CROSSCOMPILING)
    message(STATUS "Leaving out the man page, because it is written by running the program")
  else()
    add_custom_command(OUTPUT cvparity.1 DEPENDS cvparity write_man_page cvparity.1.in VERBATIM
      COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/write_man_page $<TARGET_FILE:cvparity> cvparity.1)
    add_custom_target(cvp_man_page ALL DEPENDS cvparity.1)
    install(FILES ${built}/cvparity.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
  endif()
endif()

# The pages keep their places relative to each other and to their pictures, so that their links hold.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${root} ${root}/docs/* ${root}/examples/* ${root}/results/*.svg)
foreach(file IN LISTS pages ITEMS README.md CHANGELOG.md CONTRIBUTING.md LICENSE datasets/README.md)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${root}/${file} DESTINATION ${doc}/${folder} COMPONENT docs)
endforeach()

file(READ ${root}/LICENSE licence)
configure_file(copyright.in copyright @ONLY)
install(FILES ${built}/copyright DESTINATION ${doc} COMPONENT docs)

if(PROJECT_IS_TOP_LEVEL)
  include(cpack.cmake)
endif()
