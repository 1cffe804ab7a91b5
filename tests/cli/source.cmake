foreach(name source source_cache source_tuning source_cuda)
  cvp_script_test(cli_${name} ${name}.sh ${PROJECT_SOURCE_DIR}/examples)
endforeach()
cvp_script_test(source_gpu source_gpu.sh ${PROJECT_SOURCE_DIR}/examples)
