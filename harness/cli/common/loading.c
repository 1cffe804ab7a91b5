#include "harness/cli/common/loading.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/compiled/build.h"

static cvp_status build_one(const options *o, const char *path, char build[PATH_SIZE]) {
    char *made = NULL;
    const int32_t device = (int32_t)option_number(o, OPTION_DEVICE, 0);
    const cvp_status status = build_source(path, &o->tuned, o->given[OPTION_FLAGS], device, &made);
    append_text(build, PATH_SIZE, "%s", made ? made : "");
    free(made);
    return status;
}

cvp_status build_backends(const options *o, run_plan *plan) {
    bool has_source = false, has_compiled = false;
    for (int32_t i = 0; i < plan->backend_count; i++) {
        has_source |= backend_is_source(plan->backends[i]);
        has_compiled |= is_compiled_source(plan->backends[i]);
    }
    if (!has_source)
        CVP_TRY(allow_only(o, ~TAKES(OPTION_DEFINE), "this call names no source file as a backend"));
    if (!has_compiled)
        CVP_TRY(allow_only(o, ~TAKES(OPTION_FLAGS), "this call names no .c or .cu file as a backend"));
    for (int32_t i = 0; i < plan->backend_count; i++)
        if (is_compiled_source(plan->backends[i]))
            CVP_TRY(build_one(o, plan->backends[i], plan->builds[i]));
    return cvp_ok();
}

cvp_status load_here(const options *o, const char *name, cvp_backend *backend) {
    run_plan *plan = allocate(1, sizeof *plan);
    append_text(plan->backends[plan->backend_count++], PATH_SIZE, "%s", name);
    cvp_status status = build_backends(o, plan);
    if (status.code == CVP_OK)
        status = backend_load(*plan->builds[0] ? plan->builds[0] : name, &o->tuned, backend);
    free(plan);
    return status;
}
