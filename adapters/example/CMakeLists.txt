# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=<where cvparity's headers are installed>
cmake_minimum_required(VERSION 3.22)
set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures; the default's PTX serves later cards")
project(example LANGUAGES CUDA)

find_path(CVPARITY_INCLUDE_DIR cvparity/backend.h REQUIRED)

add_library(example MODULE example.cu)
target_include_directories(example PRIVATE ${CVPARITY_INCLUDE_DIR})
set_target_properties(example PROPERTIES PREFIX "" CUDA_VISIBILITY_PRESET hidden)
