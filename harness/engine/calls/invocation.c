#include "harness/engine/calls/invocation.h"

#include <string.h>

#include "cvparity/gpu.h"

/* A plug-in may fill its message to the brim. */
static cvp_status terminated(cvp_status status) {
    status.message[sizeof status.message - 1] = '\0';
    return status;
}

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

cvp_status invocation_open(invocation *v, const cvp_backend *backend, cvp_platform *platform, const user_table *table,
                           cvp_features features, const char *variant, const void *args) {
    if (strcmp(variant, AUTO_VARIANT) != 0)
        return open_variant(v, backend, platform, features.routine, variant, NULL, args);
    if (is_gpu_backend(backend))
        return open_variant(v, backend, platform, features.routine, variant, table->path, args);
    for (const cvp_rule *rule = cvp_table_next(table->rules, &features, NULL);
         rule && strcmp(rule->variant, AUTO_VARIANT) != 0; rule = cvp_table_next(table->rules, &features, rule)) {
        const cvp_status status = open_variant(v, backend, platform, features.routine, rule->variant, NULL, args);
        if (status.code != CVP_UNSUPPORTED)
            return status;
        invocation_close(v);
    }
    return open_variant(v, backend, platform, features.routine, variant, NULL, args);
}

cvp_status invocation_rebind(invocation *v, const void *args) {
    v->args = args;
    replay_forget(v->replay);
    return prepare(v);
}

static cvp_status call_backend(const void *context) {
    const invocation *v = context;
    return terminated(v->routine.run(&v->call, v->args));
}

cvp_status invocation_run(const invocation *v) {
    return v->replay ? replay_run(v->replay, v->args, call_backend, v) : call_backend(v);
}

void invocation_close(invocation *v) {
    replay_close(v->replay);
    v->replay = NULL;
    if (v->opened && v->backend->close)
        v->backend->close(v->call.state);
    v->opened = false;
}
