add_subdirectory(../compat ${PROJECT_BINARY_DIR}/tests/compat)
