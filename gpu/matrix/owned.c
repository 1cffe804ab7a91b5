/* Calls that create their destination. Each writes into a draft, which replaces the destination only once the work is
 * queued: so a failure changes nothing, and the source may be the old destination. */
#include "core/contracts/validate.h"
#include "gpu/matrix/owned_memory.h"
#include "gpu/runtime/capture.h"

typedef struct production {
    cvp_owned *dst;
    cvp_mat shape; /* with the memory that is wanted */
    bool zero_if_new;
    cvp_status (*run)(cvp_gpu_context *context, void *args, cvp_mat dst); /* optional */
    void *args;
} production;

static cvp_status fill(cvp_gpu_context *context, const production *job, const cvp_mat *view, bool is_new) {
    if (is_new && job->zero_if_new)
        CVP_TRY(cvp_cuda_status(cudaMemsetAsync(view->data, 0, (size_t)cvp_span_bytes(view), context->stream),
                                "clearing the new destination"));
    return job->run ? job->run(context, job->args, *view) : cvp_ok();
}

static cvp_status produce(cvp_gpu_context *context, const void *call) {
    const production *job = call;
    const cvp_home home = job->shape.memory == CVP_HOST ? cvp_host_home() : cvp_device_home(context->device);
    const bool kept = cvp_owned_fits(job->dst, &home, &job->shape);
    bool capturing = false;
    CVP_TRY(cvp_is_capturing(context, &capturing));
    if (capturing && !kept && job->dst->storage)
        return cvp_fail(CVP_BAD_ARGUMENT, "the matrix does not fit, and its memory cannot be replaced during a "
                                          "capture: the graph may hold its address");
    cvp_owned draft;
    CVP_TRY(cvp_owned_draft(job->dst, &home, &job->shape, &draft));
    /* An allocator that failed before the fallback may have left an error pending. */
    (void)cudaGetLastError();
    const cvp_status status = fill(context, job, &draft.view, !kept && draft.storage);
    if (status.code == CVP_OK)
        cvp_owned_move(&draft, job->dst);
    cvp_owned_release(&draft);
    return status;
}

cvp_status cvp_owned_create_device(cvp_gpu_context *context, cvp_owned *matrix, int64_t rows, int64_t cols,
                                   int32_t channels, cvp_type type) {
    if (!matrix)
        return cvp_fail(CVP_BAD_ARGUMENT, "matrix: is NULL");
    const production job = {.dst = matrix, .shape = cvp_mat_view(NULL, rows, cols, channels, type, CVP_DEVICE)};
    return cvp_gpu_enter(context, produce, &job);
}

static cvp_status check_operands(const cvp_mat *src, cvp_memory from, const cvp_mat *unused_dst, const cvp_owned *dst) {
    if (!dst)
        return cvp_fail(CVP_BAD_ARGUMENT, "dst: is NULL");
    if (cvp_is_given(unused_dst))
        return cvp_fail(CVP_BAD_ARGUMENT, "args.dst: must be left zero, since this call creates its destination");
    return cvp_check_view("src", src, from);
}

static cvp_mat shaped_like(const cvp_mat *src, cvp_type type, cvp_memory memory) {
    return cvp_mat_view(NULL, src->rows, src->cols, src->channels, type, memory);
}

static cvp_status run_transfer(cvp_gpu_context *context, void *args, cvp_mat dst) {
    cvp_transfer_args *call = args;
    call->dst = dst;
    return dst.memory == CVP_HOST ? cvp_gpu_download(context, call) : cvp_gpu_upload(context, call);
}

static cvp_status transfer(cvp_gpu_context *context, const cvp_transfer_args *args, cvp_memory from, cvp_memory to,
                           cvp_owned *dst) {
    cvp_transfer_args call;
    CVP_TRY(CVP_LOAD_ARGS(&call, args));
    CVP_TRY(check_operands(&call.src, from, &call.dst, dst));
    const production job = {dst, shaped_like(&call.src, call.src.type, to), false, run_transfer, &call};
    return cvp_gpu_enter(context, produce, &job);
}

cvp_status cvp_owned_upload(cvp_gpu_context *context, const cvp_upload_args *args, cvp_owned *dst) {
    return transfer(context, args, CVP_HOST, CVP_DEVICE, dst);
}

cvp_status cvp_owned_download(cvp_gpu_context *context, const cvp_download_args *args, cvp_owned *dst) {
    return transfer(context, args, CVP_DEVICE, CVP_HOST, dst);
}

static cvp_status run_copy_to(cvp_gpu_context *context, void *args, cvp_mat dst) {
    cvp_copy_to_args *call = args;
    call->dst = dst;
    return cvp_gpu_copy_to(context, call);
}

cvp_status cvp_owned_copy_to(cvp_gpu_context *context, const cvp_copy_to_args *args, cvp_owned *dst) {
    cvp_copy_to_args call;
    CVP_TRY(CVP_LOAD_ARGS(&call, args));
    CVP_TRY(check_operands(&call.src, CVP_DEVICE, &call.dst, dst));
    /* Before the clearing is queued, which a capture could not take back. */
    CVP_TRY(cvp_check_depth("src", &call.src, CVP_DEVICE));
    CVP_TRY(cvp_check_mask(&call.mask, &call.src, true, CVP_DEVICE));
    const production job = {dst, shaped_like(&call.src, call.src.type, CVP_DEVICE), cvp_has_mask(&call.mask),
                            run_copy_to, &call};
    return cvp_gpu_enter(context, produce, &job);
}

static cvp_status run_convert_to(cvp_gpu_context *context, void *args, cvp_mat dst) {
    cvp_convert_to_args *call = args;
    call->dst = dst;
    return cvp_gpu_convert_to(context, call);
}

cvp_status cvp_owned_convert_to(cvp_gpu_context *context, const cvp_convert_to_args *args, cvp_type type,
                                cvp_owned *dst) {
    cvp_convert_to_args call;
    CVP_TRY(CVP_LOAD_ARGS(&call, args));
    CVP_TRY(check_operands(&call.src, CVP_DEVICE, &call.dst, dst));
    const production job = {dst, shaped_like(&call.src, type, CVP_DEVICE), false, run_convert_to, &call};
    return cvp_gpu_enter(context, produce, &job);
}
