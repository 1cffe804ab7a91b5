/* The GPU API in a build without nvcc: programs link as usual, and learn at run time that there is no device. */
#include "core/base/platform.h"
#include "core/dispatch/choice.h"
#include "core/routines.h"
#include "cvparity/cvparity.h"
#include "gpu/dispatch/variants.h"

static cvp_status no_cuda(void) {
    return cvp_fail(CVP_NO_DEVICE,
                    "this build has no CUDA: nvcc was not found, it or the card is too old, or CVP_CUDA was off");
}

cvp_status cvp_open_cuda_platform(int32_t device, cvp_mode mode, cvp_platform **platform) {
    (void)device, (void)mode;
    *platform = NULL;
    return no_cuda();
}

cvp_status cvp_device_architecture(int32_t device, int32_t *architecture) {
    (void)device;
    *architecture = 0;
    return no_cuda();
}

cvp_status cvp_gpu_create(int32_t device, cvp_gpu_context **context) {
    return cvp_gpu_create_on_stream(device, NULL, context);
}

cvp_status cvp_gpu_create_on_stream(int32_t device, void *stream, cvp_gpu_context **context) {
    (void)device, (void)stream;
    if (!context)
        return cvp_fail(CVP_BAD_ARGUMENT, "context is NULL: there is nowhere to store the new context");
    *context = NULL;
    return no_cuda();
}

void cvp_gpu_destroy(cvp_gpu_context *context) {
    (void)context;
}

void *cvp_gpu_stream(const cvp_gpu_context *context) {
    (void)context;
    return NULL;
}

cvp_status cvp_gpu_synchronize(cvp_gpu_context *context) {
    (void)context;
    return no_cuda();
}

cvp_status cvp_gpu_set_variant(cvp_gpu_context *context, const char *variant) {
    (void)context, (void)variant;
    return no_cuda();
}

cvp_status cvp_gpu_load_table(cvp_gpu_context *context, const char *path) {
    (void)context, (void)path;
    return no_cuda();
}

cvp_status cvp_card_of_device(int32_t device, cvp_card *card) {
    (void)device, (void)card;
    return no_cuda();
}

cvp_status cvp_gpu_reserve(cvp_gpu_context *context, const char *routine, const void *args) {
    (void)context, (void)routine, (void)args;
    return no_cuda();
}

int64_t cvp_gpu_scratch_bytes(const cvp_gpu_context *context) {
    (void)context;
    return 0;
}

cvp_status cvp_owned_create_device(cvp_gpu_context *context, cvp_owned *matrix, int64_t rows, int64_t cols,
                                   int32_t channels, cvp_type type) {
    (void)context, (void)matrix, (void)rows, (void)cols, (void)channels, (void)type;
    return no_cuda();
}

/* The default, to which a pinned matrix falls back in any case. */
const cvp_allocator *cvp_pinned_allocator(void) {
    return NULL;
}

cvp_status cvp_owned_upload(cvp_gpu_context *context, const cvp_upload_args *args, cvp_owned *dst) {
    (void)dst;
    return cvp_gpu_upload(context, args);
}

cvp_status cvp_owned_download(cvp_gpu_context *context, const cvp_download_args *args, cvp_owned *dst) {
    (void)dst;
    return cvp_gpu_download(context, args);
}

cvp_status cvp_owned_copy_to(cvp_gpu_context *context, const cvp_copy_to_args *args, cvp_owned *dst) {
    (void)dst;
    return cvp_gpu_copy_to(context, args);
}

cvp_status cvp_owned_convert_to(cvp_gpu_context *context, const cvp_convert_to_args *args, cvp_type type,
                                cvp_owned *dst) {
    (void)type, (void)dst;
    return cvp_gpu_convert_to(context, args);
}

#define REFUSAL(routine, table)                                                                                        \
    cvp_status cvp_gpu_##routine(cvp_gpu_context *context, const cvp_##routine##_args *args) {                         \
        return cvp_gpu_reserve(context, #routine, args);                                                               \
    }
CVP_ROUTINES(REFUSAL)

static cvp_status refuse(const cvp_call *call, const void *args) {
    (void)call, (void)args;
    return no_cuda();
}

#define ROW(routine, table)                                                                                            \
    {.name = #routine, .args_size = sizeof(cvp_##routine##_args), .variant = cvp_##table##_variant, .run = refuse},
static const cvp_backend_routine routines[] = {CVP_ROUTINES(ROW)};

const cvp_backend *cvp_gpu_backend(void) {
    static const cvp_backend without_cuda = {
        .name = "gpu",
        .version = CVP_VERSION " without CUDA",
        .memory = CVP_DEVICE,
        .routines = routines,
        .routine_count = CVP_COUNT(routines),
        .size = sizeof(cvp_backend),
        .routine_size = sizeof(cvp_backend_routine),
    };
    return &without_cuda;
}
