if(CVP_HAVE_CUDA)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cu)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/absent.c)
  add_library(cvp_gpu OBJECT ${sources})
  # Machine code for sm_90a serves sm_90 alone, which prefers it. The PTX stays that of the chosen architectures.
  set_source_files_properties(match/filter/warpgroups.cu match/tensor/integer_groups.cu runtime/warpgroup_probes.cu
    PROPERTIES COMPILE_OPTIONS --generate-code=arch=compute_90a,code=sm_90a)
  # The static runtime lets the program start on a machine without a driver.
  target_link_libraries(cvp_gpu PUBLIC CUDA::cudart_static OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
else()
  # Dispatch needs no CUDA, so every build can check a table and explain a choice.
  file(GLOB sources CONFIGURE_DEPENDS dispatch/*.c */variants*.c)
  add_library(cvp_gpu OBJECT absent.c ${sources})
endif()
include(dispatch/embed_tables.cmake)
cvp_embed_tables(${CMAKE_CURRENT_BINARY_DIR}/embedded_tables.c)
target_sources(cvp_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_tables.c)
cvp_source_flags(cvp_gpu)
