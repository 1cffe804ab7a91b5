#include "gpu/runtime/context.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/dispatch/variants.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/scratch.h"

cvp_status cvp_gpu_enter(cvp_gpu_context *context, cvp_status (*enqueue)(cvp_gpu_context *, const void *),
                         const void *call) {
    if (!context)
        return cvp_fail(CVP_BAD_ARGUMENT, "context is NULL");
    /* Launches report through the thread's pending error, so one left by the caller would pass for ours. */
    (void)cudaGetLastError();

    int previous = 0;
    CVP_TRY(cvp_cuda_status(cudaGetDevice(&previous), "finding the current device"));
    CVP_TRY(cvp_cuda_status(cudaSetDevice(context->device), "selecting the context's device"));
    const cvp_status status = enqueue(context, call);
    const cudaError_t launch = cudaGetLastError();
    if (previous != context->device)
        (void)cudaSetDevice(previous);
    return status.code != CVP_OK ? status : cvp_cuda_status(launch, "launching a kernel");
}

static cvp_status create_stream(cvp_gpu_context *context, const void *unused) {
    (void)unused;
    return cvp_cuda_status(cudaStreamCreateWithFlags(&context->stream, cudaStreamNonBlocking), "creating a stream");
}

/* Leaves the caller's device current. */
static cvp_status require_code(int32_t device, cvp_gpu_limits *limits) {
    int previous = 0;
    CVP_TRY(cvp_cuda_status(cudaGetDevice(&previous), "finding the current device"));
    cvp_status status = cvp_select_device(device, "code", CVP_NO_DEVICE);
    if (status.code == CVP_OK)
        status = cvp_describe_code(limits);
    if (previous != device)
        (void)cudaSetDevice(previous);
    return status;
}

static cvp_status create(int32_t device, bool owns_stream, void *stream, cvp_gpu_context **created) {
    if (!created)
        return cvp_fail(CVP_BAD_ARGUMENT, "context is NULL: there is nowhere to store the new context");
    *created = NULL;
    cvp_gpu_limits limits;
    CVP_TRY(cvp_find_device(device, &limits));
    CVP_TRY(require_code(device, &limits));

    cvp_gpu_context *context = malloc(sizeof *context);
    if (!context)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for a context");
    *context = (cvp_gpu_context){.device = device, .stream = stream, .owns_stream = owns_stream, .limits = limits};
    cvp_status status = cvp_tables_from_environment(&context->tables);
    if (status.code == CVP_OK && owns_stream)
        status = cvp_gpu_enter(context, create_stream, NULL);
    if (status.code == CVP_OK) {
        *created = context;
    } else {
        cvp_tables_free(&context->tables);
        free(context);
    }
    return status;
}

cvp_status cvp_gpu_create(int32_t device, cvp_gpu_context **context) {
    return create(device, true, NULL, context);
}

cvp_status cvp_gpu_create_on_stream(int32_t device, void *stream, cvp_gpu_context **context) {
    return create(device, false, stream, context);
}

static cvp_status wait_for_stream(cvp_gpu_context *context, const void *unused) {
    (void)unused;
    return cvp_cuda_status(cudaStreamSynchronize(context->stream), "waiting for the stream");
}

cvp_status cvp_gpu_synchronize(cvp_gpu_context *context) {
    return cvp_gpu_enter(context, wait_for_stream, NULL);
}

static cvp_status destroy_stream(cvp_gpu_context *context, const void *unused) {
    (void)unused;
    return cvp_cuda_status(cudaStreamDestroy(context->stream), "destroying the stream");
}

void cvp_gpu_destroy(cvp_gpu_context *context) {
    if (!context)
        return;
    /* After a device fault each step fails, and the host memory must still be freed. */
    (void)cvp_gpu_synchronize(context);
    cvp_release_scratch(context);
    if (context->owns_stream)
        (void)cvp_gpu_enter(context, destroy_stream, NULL);
    cvp_tables_free(&context->tables);
    free(context);
}

void *cvp_gpu_stream(const cvp_gpu_context *context) {
    return context ? context->stream : NULL;
}

cvp_status cvp_gpu_set_variant(cvp_gpu_context *context, const char *variant) {
    if (!context)
        return cvp_fail(CVP_BAD_ARGUMENT, "context is NULL");
    const char *name = variant && strcmp(variant, "auto") != 0 ? variant : "";
    const size_t length = strlen(name);
    if (length >= sizeof context->variant)
        return cvp_fail(CVP_BAD_ARGUMENT, "variant \"%s\" is longer than %zu characters", name,
                        sizeof context->variant - 1);
    memcpy(context->variant, name, length + 1);
    return cvp_ok();
}

cvp_status cvp_gpu_load_table(cvp_gpu_context *context, const char *path) {
    return context ? cvp_tables_load(&context->tables, path) : cvp_fail(CVP_BAD_ARGUMENT, "context is NULL");
}

cvp_card cvp_card_of(const cvp_gpu_limits *limits) {
    return (cvp_card){limits->multiprocessors, limits->shared_bytes_per_block, limits->architecture,
                      limits->compiled_architecture, false};
}

cvp_status cvp_gpu_dispatch(cvp_gpu_context *context, cvp_dispatch *dispatch) {
    const cvp_gpu_limits *limits = &context->limits;
    if (!context->variant[0])
        CVP_TRY(cvp_tables_prepare(&context->tables, limits->architecture));
    *dispatch = (cvp_dispatch){.forced = context->variant,
                               .user = context->tables.user,
                               .built_in = context->tables.built_in,
                               .card = cvp_card_of(limits)};
    return cvp_ok();
}

cvp_status cvp_gpu_choose(cvp_gpu_context *context, cvp_features features, const void **shape) {
    cvp_dispatch dispatch;
    CVP_TRY(cvp_gpu_dispatch(context, &dispatch));
    const char *variant = cvp_choose(&dispatch, &features, NULL).variant;
    *shape = cvp_shape_named(features.routine, variant);
    return *shape ? cvp_ok()
                  : cvp_fail(CVP_UNSUPPORTED, "variant: %s has none named \"%s\"", features.routine, variant);
}
