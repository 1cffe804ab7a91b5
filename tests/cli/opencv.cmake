if(TARGET opencv_adapter)
  cvp_script_test(cli_opencv opencv.sh $<TARGET_FILE:opencv_adapter> ${PROJECT_SOURCE_DIR}/adapters/opencv/waivers.csv)
endif()
