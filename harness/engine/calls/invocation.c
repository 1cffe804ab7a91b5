#include "harness/engine/calls/invocation.h"

#include <stdlib.h>
#include <string.h>

#include "core/contracts/validate.h"
#include "cvparity/gpu.h"
#include "harness/base/memory.h"

/* A plug-in may fill its message to the brim. */
static cvp_status terminated(cvp_status status) {
    status.message[sizeof status.message - 1] = '\0';
    return status;
}

static cvp_status check_size(const invocation *v) {
    if (!cvp_args_fit(v->args, v->routine.args_size))
        return cvp_fail(CVP_UNSUPPORTED, "the case sets a field that is newer than %s", v->backend->name);
    return cvp_ok();
}

/* A plug-in of another release gets the struct in the size that it knows, so that it can copy it and read every field.
 * A stated size that was made too small on purpose stays so. */
static const void *sized_args(const invocation *v) {
    const uint32_t stated = *(const uint32_t *)v->args, wanted = v->routine.args_size;
    if (stated == wanted)
        return v->args;
    const int64_t held = cvp_max(stated, backend_routine(cvp_ref_backend(), v->call.routine).args_size);
    memcpy(v->resized, v->args, (size_t)cvp_min(held, wanted));
    if (stated == held)
        memcpy(v->resized, &wanted, sizeof wanted);
    return v->resized;
}

static cvp_status prepare(const invocation *v) {
    const void *args = sized_args(v);
    if (v->routine.supports && !v->routine.supports(&v->call, args))
        return cvp_fail(CVP_UNSUPPORTED, "%s does not support this case", v->backend->name);
    return v->routine.prepare ? terminated(v->routine.prepare(&v->call, args)) : cvp_ok();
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
    CVP_TRY(check_size(v));
    if (platform->capture && v->routine.synchronises)
        return cvp_fail(CVP_UNSUPPORTED, "%s of %s waits for the device, so it cannot be captured in a graph", routine,
                        backend->name);
    v->resized = allocate(1, v->routine.args_size);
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
    CVP_TRY(check_size(v));
    return prepare(v);
}

static cvp_status call_backend(const void *context) {
    const invocation *v = context;
    return terminated(v->routine.run(&v->call, sized_args(v)));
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
    free(v->resized); /* NOLINT(clang-analyzer-unix.Malloc): it overlooks the next line */
    v->resized = NULL;
}
