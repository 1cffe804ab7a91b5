/* The backend of a build. It validates each call, and hands it to the library of its variant. */
#ifndef HARNESS_ENGINE_COMPILED_LOADED_H
#define HARNESS_ENGINE_COMPILED_LOADED_H

#include "cvparity/backend.h"
#include "harness/base/finding.h"
#include "harness/base/tunables.h"

/* All builds in one process have the same tunables. */
cvp_status build_load(const char *build, const tunables *tuned, cvp_backend *backend);

/* Whether the backend is a build in which that variant did not compile. NULL is its own choice. */
bool build_lacks(const cvp_backend *backend, const char *variant);

/* If the backend is a build, the path of that variant's library, and else NULL; free it. */
char *build_library(const cvp_backend *backend, const char *variant);

/* If the backend is a build, objects to writes around the scratch memory of its open state. It waits for the stream. */
cvp_status build_check_scratch(const cvp_backend *backend, const void *state, finding *f);

#endif
