# A test of a script, to which the sanitizers add nothing.
if(NOT CVP_SANITIZE)
  cvp_script_test(script_release_run release_run.sh ${PROJECT_SOURCE_DIR}/scripts/release-run)
endif()
