/* Calling a backend's routine. */
#ifndef HARNESS_ENGINE_CALLS_INVOCATION_H
#define HARNESS_ENGINE_CALLS_INVOCATION_H

#include "harness/base/finding.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/replay.h"
#include "harness/engine/calls/user_table.h"

/* One variant of one routine, opened and prepared for a set of arguments. */
typedef struct invocation {
    const cvp_backend *backend;
    cvp_backend_routine routine;
    cvp_call call;
    const void *args;
    replay *replay;            /* NULL unless calls run from graphs */
    struct fallback *fallback; /* NULL unless a table chose the variant */
    bool opened;
} invocation;

/* CVP_UNSUPPORTED if the backend does not cover the call. Close the invocation whatever this returns. The table decides
 * what AUTO_VARIANT means, wherever it has a rule whose variant takes the call. */
cvp_status invocation_open(invocation *v, const cvp_backend *backend, cvp_platform *platform, const user_table *table,
                           cvp_features features, const char *variant, const void *args);

/* Checks and prepares other arguments on the same opened state. They are the ones that run, whatever this returns. */
cvp_status invocation_rebind(invocation *v, const void *args);

/* On a platform that captures, the backend is called only when the arguments have changed or were rebound. */
cvp_status invocation_run(const invocation *v);

/* Objects to a write just outside the scratch memory of a source file's kernel, whichever variant took the call. */
cvp_status invocation_check_scratch(const invocation *v, finding *f);

void invocation_close(invocation *v);

#endif
