/* The backends that the options name, with their source files compiled. */
#ifndef HARNESS_CLI_COMMON_LOADING_H
#define HARNESS_CLI_COMMON_LOADING_H

#include "cvparity/backend.h"
#include "harness/cli/common/options.h"
#include "harness/engine/calls/outcome.h"

/* Fills the plan's `builds`. Refuses --define and --flags if none of its backends would use them. */
cvp_status build_backends(const options *o, run_plan *plan);

/* Loads one backend into this process. */
cvp_status load_here(const options *o, const char *name, cvp_backend *backend);

#endif
