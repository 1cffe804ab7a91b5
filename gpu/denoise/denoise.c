/* Non-local means on the GPU: choose a variant, lay out tiles and scratch memory, and enqueue the kernels. */
#include <math.h>

#include "core/contracts/denoise.h"
#include "gpu/denoise/job.h"
#include "gpu/runtime/context.h"

#define LOG2_E 1.4426950408889634

/* At this rate any difference has the weight 0 already, and 0 x rate is still 0. */
#define STEEPEST_RATE 256.0

static cvp_denoise_job lay_out(const cvp_nl_means_args *call, const cvp_denoise_shape *shape) {
    const cvp_mat *src = &call->src;
    const int32_t band_rows = CVP_DENOISE_BAND_ROWS(src->channels), samples = call->block * call->block * src->channels;
    cvp_denoise_job job = {.src = *src,
                           .dst = call->dst,
                           .radius = call->block / 2,
                           .reach = call->search / 2,
                           .leads = shape->leads,
                           .bands = shape->bands,
                           .tile_rows = shape->bands * band_rows,
                           .rate = (float)-fmin(LOG2_E / (call->h * call->h * samples), STEEPEST_RATE)};
    job.margin = (int32_t)cvp_round_up(job.reach, CVP_DENOISE_QUAD);
    job.groups = (job.margin + job.reach) / CVP_DENOISE_QUAD + 1;
    job.tile_cols = cvp_denoise_tile_cols(call->block);
    job.tiles_across = cvp_ceil_div(src->cols, job.tile_cols);
    job.tiles = job.tiles_across * cvp_ceil_div(src->rows, job.tile_rows);
    job.padded_rows = cvp_round_up(src->rows, band_rows) + call->search + call->block - 1;
    const int64_t lanes = ((job.tiles_across - 1) * job.tile_cols + CVP_DENOISE_SPAN) / CVP_DENOISE_LANE_COLS;
    job.half_row = lanes + (job.groups + 1) / 2;
    return job;
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_nl_means_args *call = validated;
    const cvp_denoise_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_nl_means_contract, call), (const void **)&shape));
    if (cvp_is_empty(&call->src))
        return cvp_ok();
    cvp_denoise_job job = lay_out(call, shape);
    const int64_t quads = job.padded_rows * 2 * job.half_row;
    if (quads > UINT32_MAX)
        return cvp_fail(CVP_OUT_OF_MEMORY, "src: would need over 128 GiB of scratch memory with its border");
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, 2 * quads * (int64_t)sizeof(uint4), &scratch));
    if (context->reserving)
        return cvp_ok();
    job.compared = scratch;
    job.averaged = job.compared + quads;
    cvp_launch_nl_means(context->stream, &job);
    return cvp_ok();
}

cvp_status cvp_gpu_nl_means(cvp_gpu_context *context, const cvp_nl_means_args *args) {
    cvp_nl_means_args call;
    CVP_TRY(cvp_validate_nl_means(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
