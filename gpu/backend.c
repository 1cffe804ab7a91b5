/* The GPU routines by name: as a backend table, and for cvp_gpu_reserve. */
#include <pthread.h>
#include <string.h>

#include "core/routines.h"
#include "cvparity/cvparity.h"
#include "gpu/dispatch/variants.h"
#include "gpu/runtime/context.h"

#define RUNNER(routine, table)                                                                                         \
    static cvp_status run_##routine(const cvp_call *call, const void *args) {                                          \
        return cvp_gpu_##routine(call->state, args);                                                                   \
    }
CVP_ROUTINES(RUNNER)

static cvp_status prepare(const cvp_call *call, const void *args) {
    return cvp_gpu_reserve(call->state, call->routine, args);
}

#define ROW(routine, table)                                                                                            \
    {.name = #routine,                                                                                                 \
     .args_size = sizeof(cvp_##routine##_args),                                                                        \
     .variant = cvp_##table##_variant,                                                                                 \
     .prepare = prepare,                                                                                               \
     .run = run_##routine},
static cvp_backend_routine routines[] = {CVP_ROUTINES(ROW)};

/* What another file defines cannot stand in an initialiser. */
#define WAITS(routine, table) cvp_##table##_variants.waits,
static void mark_waiting_routines(void) {
    const bool waits[] = {CVP_ROUTINES(WAITS)};
    for (int32_t i = 0; i < CVP_COUNT(routines); i++)
        routines[i].synchronises = waits[i];
}

cvp_status cvp_gpu_reserve(cvp_gpu_context *context, const char *routine, const void *args) {
    if (!context || !routine)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is NULL", context ? "routine" : "context");
    for (int32_t i = 0; i < CVP_COUNT(routines); i++) {
        if (strcmp(routines[i].name, routine) != 0)
            continue;
        const cvp_call call = {.size = sizeof call, .state = context};
        context->reserving = true;
        const cvp_status status = routines[i].run(&call, args);
        context->reserving = false;
        return status;
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "there is no routine named \"%s\"", routine);
}

static cvp_status open_context(const cvp_call *call, void **state) {
    cvp_gpu_context *context = NULL;
    CVP_TRY(cvp_gpu_create_on_stream(call->device, call->stream, &context));
    const cvp_status status = cvp_gpu_set_variant(context, call->variant);
    if (status.code == CVP_OK)
        *state = context;
    else
        cvp_gpu_destroy(context);
    return status;
}

static void close_context(void *state) {
    cvp_gpu_destroy(state);
}

const cvp_backend *cvp_gpu_backend(void) {
    static const cvp_backend backend = {
        .size = sizeof(cvp_backend),
        .routine_size = sizeof(cvp_backend_routine),
        .name = "gpu",
        .version = CVP_VERSION,
        .memory = CVP_DEVICE,
        .routine_count = CVP_COUNT(routines),
        .routines = routines,
        .open = open_context,
        .close = close_context,
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, mark_waiting_routines);
    return &backend;
}
