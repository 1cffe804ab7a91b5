/* Finding backends, and calling their routines. */
#ifndef HARNESS_ENGINE_BACKEND_H
#define HARNESS_ENGINE_BACKEND_H

#include "core/platform.h"
#include "cvparity/backend.h"
#include "harness/engine/user_table.h"

/* The name of the variant that a backend picks by itself. */
#define AUTO_VARIANT "auto"

/* `name` is "ref", "gpu" or the path of a plug-in. The table is copied into this version's size. */
cvp_status backend_load(const char *name, cvp_backend *backend);

/* The platform for the backend's memory. */
cvp_status backend_open_platform(const cvp_backend *backend, int32_t device, cvp_platform **platform);

/* The backend's row for a routine; all zero if it has none. */
cvp_backend_routine backend_routine(const cvp_backend *backend, const char *name);

/* AUTO_VARIANT at index 0, then the routine's own variants, then NULL. */
const char *routine_variant(const cvp_backend_routine *routine, int32_t index);

bool routine_has_variant(const cvp_backend_routine *routine, const char *variant);

/* One variant of one routine, opened and prepared for a set of arguments. */
typedef struct invocation {
    const cvp_backend *backend;
    cvp_backend_routine routine;
    cvp_call call;
    const void *args;
    bool opened;
} invocation;

/* CVP_UNSUPPORTED if the backend does not cover the call. Close the invocation whatever this returns. The table decides
 * what AUTO_VARIANT means, wherever it has a rule whose variant takes the call. */
cvp_status invocation_open(invocation *v, const cvp_backend *backend, const cvp_platform *platform,
                           const user_table *table, cvp_features features, const char *variant, const void *args);
cvp_status invocation_run(const invocation *v);
void invocation_close(invocation *v);

#endif
