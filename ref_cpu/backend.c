#include "core/base/base.h"
#include "core/routines.h"
#include "cvparity/cvparity.h"

#define RUNNER(routine, variants)                                                                                      \
    static cvp_status run_##routine(const cvp_call *call, const void *args) {                                          \
        (void)call;                                                                                                    \
        return cvp_ref_##routine(args);                                                                                \
    }
CVP_ROUTINES(RUNNER)

#define ROW(routine, variants) {.name = #routine, .args_size = sizeof(cvp_##routine##_args), .run = run_##routine},
static const cvp_backend_routine routines[] = {CVP_ROUTINES(ROW)};

const cvp_backend *cvp_ref_backend(void) {
    static const cvp_backend backend = {
        .size = sizeof(cvp_backend),
        .routine_size = sizeof(cvp_backend_routine),
        .name = "ref",
        .version = CVP_VERSION,
        .memory = CVP_HOST,
        .routine_count = CVP_COUNT(routines),
        .routines = routines,
    };
    return &backend;
}
