add_library(unruly_backend MODULE unruly_backend.c)
cvp_common_flags(unruly_backend)
target_link_libraries(unruly_backend PRIVATE cvparity_library)

# Each script gets the program, the plug-in and the datasets, and runs in a folder of its own.
function(cvp_script_test name script)
  cvp_add_test(${name} bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "OMP_WAIT_POLICY=passive;CVPARITY=$<TARGET_FILE:cvparity>;UNRULY=$<TARGET_FILE:unruly_backend>;DATASETS=${PROJECT_SOURCE_DIR}/datasets")
endfunction()

cvp_script_test(cli_verdicts verdicts.sh)
cvp_script_test(cli_results results.sh)
add_library(paced_backend MODULE paced_backend.c)
cvp_common_flags(paced_backend)
target_link_libraries(paced_backend PRIVATE cvparity_library)
cvp_script_test(cli_sweep sweep.sh $<TARGET_FILE:paced_backend>)
cvp_script_test(cli_tune tune.sh $<TARGET_FILE:paced_backend>)
cvp_script_test(cli_tune_costs tune_costs.sh ${CMAKE_CURRENT_SOURCE_DIR}/data/h100_sweep.csv.gz)
cvp_script_test(cli_conformance conformance.sh $<TARGET_FILE:paced_backend>)
cvp_script_test(cli_wrong_calls wrong_calls.sh)
cvp_script_test(cli_tables tables.sh)

foreach(backend ref gpu)
  cvp_script_test(run_files_${backend} run_files.sh ${backend})
  cvp_script_test(run_matrices_${backend} run_matrices.sh ${backend})
  cvp_script_test(run_surf_${backend} run_surf.sh ${backend})
endforeach()

file(GLOB further_tests CONFIGURE_DEPENDS *.cmake)
foreach(file IN LISTS further_tests)
  include(${file})
endforeach()
