file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cvp_ref OBJECT ${sources})
cvp_source_flags(cvp_ref)
target_link_libraries(cvp_ref PUBLIC OpenMP::OpenMP_C m)
