# The optional modules of `opencv-cuda`. Each one that is found defines WITH_<MODULE> and adds its routines.
foreach(module IN ITEMS cudafilters cudaimgproc cudawarping)
  find_opencv_modules(optional_module ${module})
  if(optional_module)
    string(TOUPPER WITH_${module} definition)
    target_compile_definitions(opencv-cuda_adapter PRIVATE ${definition})
    target_link_libraries(opencv-cuda_adapter PRIVATE ${optional_module})
  endif()
endforeach()
