find_package(PNG 1.6.32 REQUIRED)
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)

# Runs at every build, so that results name the commit that was really built.
set(commit_header ${CMAKE_CURRENT_BINARY_DIR}/generated/commit.h)
add_custom_target(cvp_commit BYPRODUCTS ${commit_header}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${commit_header}
          -P ${PROJECT_SOURCE_DIR}/cmake/write_commit.cmake VERBATIM)

# Files that are part of the program, as lists of bytes to include.
function(read_bytes path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  cmake_path(GET path FILENAME name)
  set(bytes "${bytes}" PARENT_SCOPE)
  set(name "${name}" PARENT_SCOPE)
endfunction()
foreach(asset report/report.css report/report.js engine/compiled/glue.cu engine/repro/repro.c.in)
  read_bytes(${asset})
  file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "${bytes}\n")
endforeach()
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/cvparity/*.h)
set(rows "")
foreach(header IN LISTS headers)
  read_bytes(${header})
  string(APPEND rows "{\"${name}\", (const unsigned char[]){${bytes} 0}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/public_headers.inc CONTENT "${rows}")

# Each routine's family is the folder of its suite. tracking/shifts.c includes the pairs.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/routines.h)
file(GLOB suite_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/routines routines/*/*.c)
set(families "")
foreach(file IN LISTS suite_files)
  get_filename_component(family ${file} DIRECTORY)
  file(STRINGS routines/${file} suites REGEX "^const suite ")
  list(TRANSFORM suites REPLACE "^const suite ([a-z0-9_]+)_suite.*" "{\"\\1\", \"${family}\"},")
  string(APPEND families ${suites})
endforeach()
file(CONFIGURE OUTPUT generated/families.inc CONTENT "${families}\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/cli/main.c)
add_library(cvp_harness STATIC ${sources})
cvp_source_flags(cvp_harness)
add_dependencies(cvp_harness cvp_commit)
target_include_directories(cvp_harness PRIVATE ${CSV_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(cvp_harness PUBLIC cvp_faults cvparity_library OpenMP::OpenMP_C PNG::PNG JPEG::JPEG
  ZLIB::ZLIB ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)

# Where base/paths.c looks for the datasets. The installed ones are named from the program's folder, so a prefix can move.
set(installed_datasets ../share/cvparity/datasets)
if(CVP_INSTALL)
  include(GNUInstallDirs)
  file(RELATIVE_PATH installed_datasets ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/cvparity/datasets)
endif()
set_property(SOURCE base/paths.c PROPERTY COMPILE_DEFINITIONS
  "INSTALLED_DATASETS=\"${installed_datasets}\"" "SOURCE_DATASETS=\"${PROJECT_SOURCE_DIR}/datasets\"")

add_executable(cvparity cli/main.c)
add_executable(cvparity::program ALIAS cvparity)
cvp_source_flags(cvparity)
target_link_libraries(cvparity PRIVATE cvp_harness)
set_target_properties(cvparity PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
