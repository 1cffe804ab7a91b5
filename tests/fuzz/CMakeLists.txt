# A project of its own, since it needs clang and only a part of the sources. scripts/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(cvparity_fuzz LANGUAGES C)
get_filename_component(root ../.. ABSOLUTE)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(EXPAT REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)

# Unoptimised, because in a short run compiling costs more than running.
set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all)
add_compile_definitions(_GNU_SOURCE SOURCE_DATASETS="${root}/datasets" INSTALLED_DATASETS=".")
include_directories(${root} ${root}/include ${CSV_INCLUDE_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/core/*.c ${root}/ref_cpu/cascade/*.c ${root}/harness/base/*.c
     ${root}/harness/formats/*.c ${root}/harness/engine/cases/*.c ${root}/harness/routines/*.c ${root}/harness/results/*.c)
list(FILTER sources EXCLUDE REGEX "/harness/(routines/.*/judge|results/(merge/|machine|nvml|run_start|telemetry))")
add_library(parsers STATIC fuzz.c ${sources})
# Nearly every input has a wrong name, and tracing the search for the nearest would take most of the time.
set_source_files_properties(${root}/harness/base/suggest.c PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=fuzzer-no-link")
target_link_libraries(parsers PUBLIC ${CSV_LIBRARY} EXPAT::EXPAT PNG::PNG JPEG::JPEG ZLIB::ZLIB m)

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE parsers)
  # The suites, which know the parameters of ids, also point to judges and references that no parser calls. Those stay
  # unbuilt, and a call to one would crash.
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,${sanitizers} -no-pie LINKER:--unresolved-symbols=ignore-all)
endforeach()
