/* The GPU routines by name: as a backend table, and for cvp_gpu_reserve. */
#include <string.h>

#include "core/routines.h"
#include "cvparity/cvparity.h"
#include "gpu/dispatch/variants.h"
#include "gpu/runtime/context.h"

#define RUNNER(routine, family)                                                                                        \
    static cvp_status run_##routine(const cvp_call *call, const void *args) {                                          \
        return cvp_gpu_##routine(call->state, args);                                                                   \
    }
CVP_ROUTINES(RUNNER)

static cvp_status prepare(const cvp_call *call, const void *args) {
    return cvp_gpu_reserve(call->state, call->routine, args);
}

/* Only the transfers may wait for the device. */
#define WAITS(routine) __builtin_types_compatible_p(cvp_##routine##_args, cvp_transfer_args)

#define ROW(routine, family)                                                                                           \
    {.name = #routine,                                                                                                 \
     .args_size = sizeof(cvp_##routine##_args),                                                                        \
     .synchronises = WAITS(routine),                                                                                   \
     .variant = cvp_##family##_variant,                                                                                \
     .prepare = prepare,                                                                                               \
     .run = run_##routine},
static const cvp_backend_routine routines[] = {CVP_ROUTINES(ROW)};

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
    return &backend;
}
