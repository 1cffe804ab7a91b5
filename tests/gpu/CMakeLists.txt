find_package(Threads REQUIRED)

cvp_test(gpu_api_test api_test.c knn_job.c)
target_link_libraries(gpu_api_test PRIVATE CUDA::cudart_static Threads::Threads)

foreach(name IN ITEMS platform_test modes_test owned_test matrix_test surf_test match_scale_test match_memory_test
    pairs_filter_test variants_test)
  cvp_test(gpu_${name} ${name}.c)
  target_link_libraries(gpu_${name} PRIVATE CUDA::cudart_static)
endforeach()
target_link_options(gpu_match_memory_test PRIVATE LINKER:--wrap=cudaMalloc)

# It needs the toolkit, but no card.
cvp_test(other_cards_test other_cards_test.c pretended_card.c)
target_link_libraries(other_cards_test PRIVATE CUDA::cudart_static)
target_compile_options(other_cards_test PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pretended_card.c)
file(STRINGS pretended_card.c wrapped REGEX "^[a-z].* PRETEND\\(")
list(JOIN wrapped " " wrapped)
string(REGEX MATCHALL "PRETEND\\([A-Za-z_]+" wrapped "${wrapped}")
list(TRANSFORM wrapped REPLACE "PRETEND\\(" "LINKER:--wrap=")
target_link_options(other_cards_test PRIVATE ${wrapped})

# For scripts/sanitize. Default CUDA linking would add the runtime a second time.
add_library(overread MODULE overread.c overread.cu)
cvp_common_flags(overread)
set_target_properties(overread PROPERTIES PREFIX "" CUDA_RUNTIME_LIBRARY None)
target_link_libraries(overread PRIVATE cvparity_library CUDA::cudart_static)

# These need CUPTI's headers, but no card. The mock is that of a toolkit 99.
find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include
  NO_DEFAULT_PATH) # another toolkit's would not compile
if(CUPTI_INCLUDE_DIR)
  add_library(mock_cupti SHARED mock_cupti.c)
  cvp_common_flags(mock_cupti)
  target_include_directories(mock_cupti SYSTEM PUBLIC ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(mock_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION 99 LIBRARY_OUTPUT_DIRECTORY mock_cupti)
  cvp_test(launches_test launches_test.c)
  target_link_libraries(launches_test PRIVATE mock_cupti)
endif()
