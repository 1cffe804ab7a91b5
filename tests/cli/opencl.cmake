# A driver is no code of ours, so the sanitizers have nothing to find here.
find_package(OpenCL QUIET)
if(OpenCL_FOUND AND NOT CVP_SANITIZE)
  add_library(opencl_example MODULE ${PROJECT_SOURCE_DIR}/adapters/example/opencl.c)
  cvp_source_flags(opencl_example)
  target_link_libraries(opencl_example PRIVATE cvparity::validate OpenCL::OpenCL)
  cvp_script_test(opencl_example opencl_example.sh $<TARGET_FILE:opencl_example>)
endif()

if(TARGET opencv-opencl_adapter)
  cvp_script_test(opencl_opencv opencl_opencv.sh $<TARGET_FILE:opencv-opencl_adapter>
    ${PROJECT_SOURCE_DIR}/adapters/opencv/waivers-opencl.csv)
endif()
