foreach(backend ref gpu)
  cvp_script_test(run_cascades_${backend} run_cascades.sh ${backend})
endforeach()
