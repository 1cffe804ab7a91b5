#include "harness/engine/calls/invocation.h"

#include <stdlib.h>
#include <string.h>

#include "cvparity/gpu.h"
#include "harness/base/memory.h"
#include "harness/engine/compiled/loaded.h"
#include "harness/engine/devices/device.h"

/* A variant may decline as late as in `run`. The table's next choice then takes its place. */
typedef struct fallback {
    cvp_platform *platform;
    const cvp_table *rules;
    cvp_features features;
    const cvp_rule *rule; /* that chose the variant */
    invocation next;
    bool has_taken_over;
} fallback;

static cvp_status prepare(const invocation *v) {
    if (v->routine.supports && !v->routine.supports(&v->call, v->args))
        return cvp_fail(CVP_UNSUPPORTED, "%s does not support this case", v->backend->name);
    return v->routine.prepare ? terminated(v->routine.prepare(&v->call, v->args)) : cvp_ok();
}

static cvp_status open_variant(invocation *v, const cvp_backend *backend, cvp_platform *platform, const char *routine,
                               const char *variant, const char *gpu_table, const void *args) {
    *v = (invocation){.backend = backend, .routine = backend_routine(backend, routine), .args = args};
    v->call = (cvp_call){
        .size = sizeof(cvp_call),
        .device = platform->device,
        .stream = platform->stream,
        .routine = routine,
        .variant = strcmp(variant, AUTO_VARIANT) == 0 ? NULL : variant,
    };
    if (!v->routine.run)
        return cvp_fail(CVP_UNSUPPORTED, "%s has no %s", backend->name, routine);
    if (!routine_has_variant(&v->routine, variant))
        return cvp_fail(CVP_UNSUPPORTED, "%s has no variant '%s' of %s", backend->name, variant, routine);
    if (platform->capture && v->routine.synchronises)
        return cvp_fail(CVP_UNSUPPORTED, "%s of %s waits for the device, so it cannot be captured in a graph", routine,
                        backend->name);
    v->replay = replay_open(platform, v->routine.args_size);
    if (backend->open)
        CVP_TRY(terminated(backend->open(&v->call, &v->call.state)));
    v->opened = true;
    if (gpu_table)
        CVP_TRY(cvp_gpu_load_table(v->call.state, gpu_table));
    return prepare(v);
}

/* Tries the rules after the search's. */
static cvp_status open_by_table(invocation *v, const cvp_backend *backend, fallback search, const void *args) {
    const char *routine = search.features.routine;
    while ((search.rule = cvp_table_next(search.rules, &search.features, search.rule)) &&
           strcmp(search.rule->variant, AUTO_VARIANT) != 0) {
        const cvp_status status = open_variant(v, backend, search.platform, routine, search.rule->variant, NULL, args);
        if (status.code != CVP_UNSUPPORTED) {
            v->fallback = allocate(1, sizeof search);
            *v->fallback = search;
            return status;
        }
        invocation_close(v);
    }
    return open_variant(v, backend, search.platform, routine, AUTO_VARIANT, NULL, args);
}

cvp_status invocation_open(invocation *v, const cvp_backend *backend, cvp_platform *platform, const user_table *table,
                           cvp_features features, const char *variant, const void *args) {
    if (strcmp(variant, AUTO_VARIANT) != 0)
        return open_variant(v, backend, platform, features.routine, variant, NULL, args);
    if (is_gpu_backend(backend))
        return open_variant(v, backend, platform, features.routine, variant, table->path, args);
    return open_by_table(v, backend, (fallback){.platform = platform, .rules = table->rules, .features = features},
                         args);
}

static void forget_fallback(fallback *f) {
    if (!f)
        return;
    invocation_close(&f->next);
    f->has_taken_over = false;
}

cvp_status invocation_rebind(invocation *v, const void *args) {
    v->args = args;
    replay_forget(v->replay);
    forget_fallback(v->fallback);
    return prepare(v);
}

static cvp_status call_backend(const void *context) {
    const invocation *v = context;
    return terminated(v->routine.run(&v->call, v->args));
}

cvp_status invocation_run(const invocation *v) {
    fallback *f = v->fallback;
    if (f && f->has_taken_over)
        return invocation_run(&f->next);
    const cvp_status status = v->replay ? replay_run(v->replay, v->args, call_backend, v) : call_backend(v);
    if (!f || status.code != CVP_UNSUPPORTED)
        return status;
    invocation_close(&f->next);
    const fallback search = {.platform = f->platform, .rules = f->rules, .features = f->features, .rule = f->rule};
    CVP_TRY(open_by_table(&f->next, v->backend, search, v->args));
    f->has_taken_over = true;
    return invocation_run(&f->next);
}

cvp_status invocation_check_scratch(const invocation *v, finding *f) {
    if (!v->opened)
        return cvp_ok();
    CVP_TRY(build_check_scratch(v->backend, v->call.state, f));
    return v->fallback ? invocation_check_scratch(&v->fallback->next, f) : cvp_ok();
}

void invocation_close(invocation *v) {
    forget_fallback(v->fallback);
    free(v->fallback);
    v->fallback = NULL;
    replay_close(v->replay);
    v->replay = NULL;
    if (v->opened && v->backend->close)
        v->backend->close(v->call.state);
    v->opened = false;
}
