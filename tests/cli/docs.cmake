# A test of text, to which the sanitizers add nothing.
if(NOT CVP_SANITIZE)
  cvp_script_test(docs docs.sh ${PROJECT_SOURCE_DIR})
endif()
