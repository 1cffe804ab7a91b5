file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cvp_core OBJECT ${sources})
cvp_source_flags(cvp_core)
target_link_libraries(cvp_core PUBLIC m)
