# Options, languages and the flags that every target shares.
option(CVP_CUDA "Build the GPU backend if nvcc is found" ON)
option(CVP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CVP_WERROR "Treat warnings as errors" OFF)
option(CVP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(OpenMP REQUIRED COMPONENTS C)

set(CVP_HAVE_CUDA OFF)
if(CVP_CUDA)
  # The toolkit's installer leaves nvcc outside PATH.
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(CVP_NVCC nvcc PATHS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
    if(CVP_NVCC)
      set(CMAKE_CUDA_COMPILER ${CVP_NVCC} CACHE FILEPATH "The CUDA compiler" FORCE)
    endif()
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures to compile for")
    endif()
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(CVP_HAVE_CUDA ON)
  else()
    message(STATUS "nvcc was not found: building without the GPU backend")
  endif()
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
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;-lineinfo>")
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
endfunction()
