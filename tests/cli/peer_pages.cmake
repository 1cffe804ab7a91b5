cvp_script_test(peer_pages peer_pages.sh ${PROJECT_SOURCE_DIR})
if(TARGET opencv_adapter)
  cvp_script_test(peer_pages_opencv peer_pages.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE:opencv_adapter>)
endif()
