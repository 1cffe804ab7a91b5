# Options, and the flags that every target shares. None of it reaches a project that includes this one.
if(SKBUILD) # pip needs neither cmocka nor the peers
  set(CVP_TESTS OFF CACHE BOOL "")
  set(CVP_ADAPTERS OFF CACHE BOOL "")
endif()
option(CVP_CUDA "Build the GPU backend if nvcc is found" ON)
option(CVP_PROGRAM "Build the program, which needs libpng, libjpeg and zlib" ON)
option(CVP_ADAPTERS "Build the plug-ins whose dependencies are found" ${PROJECT_IS_TOP_LEVEL})
option(CVP_PYTHON "Build the library that runs Python backends; building it needs no Python" ${PROJECT_IS_TOP_LEVEL})
option(CVP_TESTS "Build the tests, if the program is built" ${PROJECT_IS_TOP_LEVEL})
option(CVP_INSTALL "Add the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(CVP_WERROR "Treat warnings as errors" OFF)
option(CVP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF) # files reuse the names of static functions

# The static library's private names can be hidden only in objects that hold whole machine code.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF)
if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_C_FLAGS MATCHES -flto)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-lto>)
endif()

if(CVP_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-O2;-g1>")
  add_link_options(-fsanitize=address,undefined)
endif()

# Without contraction, float results are the same on every processor.
function(cvp_common_flags target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-ffp-contract=off;-fno-math-errno>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  # Clang warns of an `omp simd` loop that it leaves scalar, which is no fault.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>)
  # CUDA 12.0 takes a variable for unused if only a braced argument of a template has it, and its ptxas crashes on
  # line numbers for sm_90.
  if(CVP_HAVE_CUDA AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=177>)
  else()
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
  endif()
  if(CVP_WERROR)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:C>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
  endif()
endfunction()

# The product's own source also gets the strict type warnings.
function(cvp_source_flags target)
  cvp_common_flags(${target})
  set(strict -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wdouble-promotion
             -Wwrite-strings -Wvla)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${strict}>")
  # To Clang, glibc's NAN and INFINITY are promoted floats.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-double-promotion>)
endfunction()
