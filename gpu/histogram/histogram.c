/* The GPU histogram: clear the bins, and size the counting kernel. */
#include "core/contracts/histogram.h"
#include "gpu/histogram/job.h"
#include "gpu/runtime/context.h"

static cvp_histogram_job describe(const cvp_hist_even_args *call) {
    const cvp_mat *src = &call->src;
    const bool is_contiguous = src->pitch == cvp_row_bytes(src), is_signed = src->type == CVP_S16;
    const int64_t bins = call->histogram.cols, range = call->upper - call->lower;
    cvp_histogram_job job = {.src = src->data,
                             .rows = is_contiguous ? 1 : src->rows,
                             .row_bytes = cvp_row_bytes(src) * (is_contiguous ? src->rows : 1),
                             .pitch = src->pitch,
                             .bins = call->histogram.data,
                             .scale = (uint64_t)cvp_ceil_div(bins << CVP_HISTOGRAM_SCALE_BITS, range),
                             .lower = call->lower + (is_signed ? 0x8000 : 0),
                             .range = (uint32_t)range,
                             .sign_bits = is_signed ? 0x80008000 : 0};
    job.row_vectors = cvp_ceil_div(job.row_bytes + CVP_HISTOGRAM_VECTOR_BYTES - 1, CVP_HISTOGRAM_VECTOR_BYTES);
    job.counters = src->type == CVP_U8 ? 256 : bins <= CVP_HISTOGRAM_SHARED_COUNTERS ? (uint32_t)bins : 0;
    while (job.copy_bits < 5 && job.counters << (job.copy_bits + 1) <= CVP_HISTOGRAM_SHARED_COUNTERS)
        job.copy_bits++;
    return job;
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_hist_even_args *call = validated;
    const cvp_histogram_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_hist_even_contract, call), (const void **)&shape));
    if (context->reserving)
        return cvp_ok();
    CVP_TRY(cvp_cuda_status(
        cudaMemsetAsync(call->histogram.data, 0, (size_t)cvp_row_bytes(&call->histogram), context->stream),
        "clearing the histogram"));
    if (cvp_is_empty(&call->src))
        return cvp_ok();

    cvp_histogram_job job = describe(call);
    const int64_t vectors = job.rows * job.row_vectors;
    const int64_t resident = (int64_t)context->limits.multiprocessors * shape->blocks_per_multiprocessor;
    /* A block's counters have 32 bits. */
    const int64_t blocks = cvp_max(cvp_min(resident, cvp_ceil_div(vectors, shape->threads)), (vectors >> 27) + 1);
    job.step_rows = blocks * shape->threads / job.row_vectors;
    job.step_vectors = blocks * shape->threads % job.row_vectors;
    cvp_launch_histogram(context->stream, &job, call->src.type, (int32_t)blocks, shape->threads);
    return cvp_ok();
}

cvp_status cvp_gpu_hist_even(cvp_gpu_context *context, const cvp_hist_even_args *args) {
    cvp_hist_even_args call;
    CVP_TRY(cvp_validate_hist_even(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
