file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cvp_core OBJECT ${sources})
cvp_source_flags(cvp_core)
# Lets the rounding loops vectorise. It changes no result, only which exception flags are raised.
set_source_files_properties(base/types.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
target_include_directories(cvp_core PRIVATE ${CSV_INCLUDE_DIR} ${EXPAT_INCLUDE_DIR})
target_link_libraries(cvp_core PUBLIC ${CSV_LIBRARY} ${EXPAT_LIBRARY} m)
