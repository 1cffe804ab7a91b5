# scripts/fuzz builds these with libFuzzer. Here they meet the compiler's warnings, and come into view of clang-tidy.
file(GLOB fuzz_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fuzz/*.c)
add_library(cvp_fuzz_targets OBJECT ${fuzz_sources})
cvp_source_flags(cvp_fuzz_targets)
