/* The GPU reductions: choose a variant, divide the work, and enqueue the kernels. */
#include "gpu/reduce/launch.h"
#include "gpu/reduce/plan.h"

static void (*const launchers[])(cudaStream_t, const cvp_reduce_job *) = {
    [CVP_REDUCE_SUM] = cvp_launch_sum,
    [CVP_REDUCE_ABS_SUM] = cvp_launch_abs_sum,
    [CVP_REDUCE_SQR_SUM] = cvp_launch_sqr_sum,
    [CVP_REDUCE_MIN_MAX] = cvp_launch_extremes,
    [CVP_REDUCE_MIN_MAX_LOC] = cvp_launch_extremes,
    [CVP_REDUCE_COUNT_NON_ZERO] = cvp_launch_count_non_zero,
};

typedef struct request {
    cvp_reduce_call call;
    cvp_features features;
} request;

/* At least one block. A grid that fills the device is a small whole number of waves. */
static int32_t blocks_for(const cvp_reduce_shape *shape, int64_t vectors, int32_t multiprocessors) {
    /* Every block leaves a partial result that a single block must read, so more waves lengthen the tail. */
    enum { MOST_WAVES = 4 };
    const int64_t wave = (int64_t)multiprocessors * CVP_REDUCE_RESIDENT_THREADS / shape->threads;
    const int64_t wanted = cvp_max(cvp_ceil_div(vectors, (int64_t)shape->threads * shape->items), 1);
    return (int32_t)(wanted < wave ? wanted : wave * cvp_min(wanted / wave, MOST_WAVES));
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const request *asked = validated;
    const cvp_reduce_call *call = &asked->call;
    cvp_reduce_job job = cvp_describe_reduction(call);
    const int64_t vectors = cvp_reduction_vectors(&job);
    job.overlaps = context->limits.overlaps_launches;
    const int32_t multiprocessors = context->limits.multiprocessors;
    const cvp_reduce_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, asked->features, (const void **)&shape));
    cvp_spread_reduction(&job, blocks_for(shape, vectors, multiprocessors), shape->threads);

    const int64_t scratch_bytes = (int64_t)job.blocks * CVP_REDUCE_MOST_OUTPUTS * CVP_REDUCE_PARTIAL_BYTES;
    CVP_TRY(cvp_gpu_scratch(context, scratch_bytes, &job.partials));
    if (!context->reserving)
        launchers[call->kind](context->stream, &job);
    return cvp_ok();
}

static cvp_status reduce(cvp_gpu_context *context, cvp_reduction kind, const cvp_contract *contract, const void *args) {
    request asked;
    CVP_TRY(cvp_validate_reduction(kind, args, CVP_DEVICE, &asked.call));
    asked.features = cvp_features_of(contract, args);
    return cvp_gpu_enter(context, enqueue, &asked);
}

cvp_status cvp_gpu_sum(cvp_gpu_context *context, const cvp_sum_args *args) {
    return reduce(context, CVP_REDUCE_SUM, &cvp_sum_contract, args);
}

cvp_status cvp_gpu_abs_sum(cvp_gpu_context *context, const cvp_abs_sum_args *args) {
    return reduce(context, CVP_REDUCE_ABS_SUM, &cvp_abs_sum_contract, args);
}

cvp_status cvp_gpu_sqr_sum(cvp_gpu_context *context, const cvp_sqr_sum_args *args) {
    return reduce(context, CVP_REDUCE_SQR_SUM, &cvp_sqr_sum_contract, args);
}

cvp_status cvp_gpu_min_max(cvp_gpu_context *context, const cvp_min_max_args *args) {
    return reduce(context, CVP_REDUCE_MIN_MAX, &cvp_min_max_contract, args);
}

cvp_status cvp_gpu_min_max_loc(cvp_gpu_context *context, const cvp_min_max_loc_args *args) {
    return reduce(context, CVP_REDUCE_MIN_MAX_LOC, &cvp_min_max_loc_contract, args);
}

cvp_status cvp_gpu_count_non_zero(cvp_gpu_context *context, const cvp_count_non_zero_args *args) {
    return reduce(context, CVP_REDUCE_COUNT_NON_ZERO, &cvp_count_non_zero_contract, args);
}
