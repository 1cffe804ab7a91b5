# The libraries, all made of the same objects.
set(parts cvp_core cvp_ref cvp_gpu)

# For the program and the tests, which also call private functions. It is not installed.
add_library(cvparity_library STATIC)
set_target_properties(cvparity_library PROPERTIES OUTPUT_NAME cvp_internal)
target_include_directories(cvparity_library PUBLIC include)
target_link_libraries(cvparity_library PRIVATE ${parts})

# Users call it cvparity::NAME, whether it is installed or built inside their project.
function(cvp_publish target name file_name)
  add_library(cvparity::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME ${file_name})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

add_library(cvparity_shared SHARED)
cvp_publish(cvparity_shared cvparity cvparity)
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(cvparity_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
target_link_libraries(cvparity_shared PRIVATE ${parts})
target_link_options(cvparity_shared PRIVATE LINKER:--version-script=${exports})
if(NOT CVP_SANITIZE)
  target_link_options(cvparity_shared PRIVATE LINKER:--no-undefined)
endif()

# What a user of the static library links beside it. The OpenMP runtime is the one that the objects were compiled for,
# and is named as a library because the user's compiler may be another.
set(CVP_STATIC_FLAGS -lpthread -lm)
if(gomp IN_LIST OpenMP_C_LIB_NAMES)
  list(PREPEND CVP_STATIC_FLAGS -lgomp)
else()
  set(openmp_runtime ${OpenMP_C_LIBRARIES})
  list(FILTER openmp_runtime EXCLUDE REGEX "libpthread")
  list(PREPEND CVP_STATIC_FLAGS ${openmp_runtime})
endif()
set(cuda_runtime "")
if(CVP_HAVE_CUDA)
  set(cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
  list(APPEND CVP_STATIC_FLAGS -lstdc++ -ldl -lrt)
endif()

# An archive has no list of exports. So the objects and the CUDA runtime are joined into one, in which all but the API
# is then made local. Section groups are dissolved, or the user's linker could drop ours for one of the same name.
# Common symbols, such as Clang's OpenMP locks, are given space (-d), or they could not be made local.
set(sealed ${PROJECT_BINARY_DIR}/cvparity$<CONFIG>.o)
add_custom_command(OUTPUT ${sealed} DEPENDS cvparity_library COMMENT "Hiding the static library's private names"
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,-d,--force-group-allocation -o ${sealed}
          -Wl,--whole-archive $<TARGET_FILE:cvparity_library> -Wl,--no-whole-archive ${cuda_runtime}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=cvp_* ${sealed} VERBATIM)
add_library(cvparity_static STATIC ${sealed})
cvp_publish(cvparity_static static cvparity)
set_target_properties(cvparity_static PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(cvparity_static INTERFACE
  $<BUILD_INTERFACE:${CSV_LIBRARY}> $<BUILD_INTERFACE:${EXPAT_LIBRARY}> ${CVP_STATIC_FLAGS})

# For plug-ins: cvp_validate and the views. The linker takes from the archive only what those need, and exports none.
add_library(cvp_validate STATIC $<TARGET_OBJECTS:cvp_core>)
cvp_publish(cvp_validate validate cvparity-validate)
target_link_libraries(cvp_validate INTERFACE m)
target_link_options(cvp_validate INTERFACE LINKER:--exclude-libs=$<TARGET_FILE_NAME:cvparity::validate>)
