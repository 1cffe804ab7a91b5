/* Compiles a C or CUDA file into a library for each combination of its tunables. */
#ifndef HARNESS_ENGINE_COMPILED_BUILD_H
#define HARNESS_ENGINE_COMPILED_BUILD_H

#include "harness/base/tunables.h"

/* A build is a text file in the cache, so workers load the same code whatever becomes of the source. Its lines are the
 * backend's name, its digest, and for each combination the name of a library beside it, or BUILD_FAILED. A copy of the
 * source is beside it too, under its name and BUILD_SOURCE_ENDING. */
#define BUILD_ENDING ".kernels"
#define BUILD_SOURCE_ENDING ".source"
#define BUILD_FAILED "failed"

bool is_compiled_source(const char *path);

/* Shows the compiler's messages on standard error, and fails if no combination compiles. CUDA is compiled for that
 * device, or for sm_90 if there is none. `flags` may be NULL. Free `build` whatever this returns. */
cvp_status build_source(const char *path, const tunables *tuned, const char *flags, int32_t device, char **build);

#endif
