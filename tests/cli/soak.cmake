add_library(fading_backend MODULE fading_backend.c)
cvp_common_flags(fading_backend)
target_link_libraries(fading_backend PRIVATE cvparity_library)
cvp_script_test(cli_soak soak.sh $<TARGET_FILE:fading_backend>)

# libnvidia-ml.so.1, in a folder where nothing finds it by accident.
add_library(mock_nvml SHARED ../formats/mock_nvml.c)
cvp_common_flags(mock_nvml)
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock_nvml)
target_compile_definitions(telemetry_test PRIVATE "MOCK_NVML=\"$<TARGET_FILE:mock_nvml>\"")
add_dependencies(telemetry_test mock_nvml)

cvp_script_test(modes_and_soak_gpu modes_and_soak.sh $<TARGET_FILE_DIR:mock_nvml>)
