/* The GPU integral: choose a variant, lay out the scratch memory, and enqueue the kernels. */
#include "gpu/reduce/integral.h"

#include "core/contracts/reduce.h"
#include "gpu/runtime/context.h"

/* An empty image still has a tile, which writes the zeros. */
static cvp_integral_job lay_out(const cvp_mat *src, const cvp_mat *dst, const cvp_integral_shape *shape,
                                cvp_arena *scratch) {
    cvp_integral_job job = {.src = *src,
                            .dst = *dst,
                            .tile_rows = shape->tile_rows,
                            .threads = shape->threads,
                            .bands = cvp_max(cvp_ceil_div(src->rows, shape->tile_rows), 1),
                            .strips = cvp_max(cvp_ceil_div(src->cols, CVP_INTEGRAL_TILE_COLS), 1)};
    job.above = cvp_take(scratch, job.bands * job.strips * CVP_INTEGRAL_TILE_COLS, sizeof(uint32_t));
    job.left = cvp_take(scratch, job.bands * job.strips * job.tile_rows, sizeof(uint32_t));
    return job;
}

cvp_integral_job cvp_scratch_integral(const cvp_mat *src, bool counts, cvp_arena *scratch) {
    cvp_mat dst = cvp_mat_view(NULL, src->rows + 1, src->cols + 1, 1, CVP_U32, CVP_DEVICE);
    dst.data = cvp_take(scratch, dst.rows, dst.pitch);
    cvp_integral_job job = lay_out(src, &dst, cvp_integral_default(src->rows * src->cols), scratch);
    job.counts = counts;
    return job;
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_integral_args *call = validated;
    const cvp_integral_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_integral_contract, call), (const void **)&shape));
    cvp_arena measured = {NULL, 0};
    lay_out(&call->src, &call->dst, shape, &measured);
    void *scratch = NULL;
    CVP_TRY(cvp_gpu_scratch(context, measured.used, &scratch));
    const cvp_integral_job job = lay_out(&call->src, &call->dst, shape, &(cvp_arena){scratch, 0});
    if (!context->reserving)
        cvp_launch_integral(context->stream, &job);
    return cvp_ok();
}

cvp_status cvp_gpu_integral(cvp_gpu_context *context, const cvp_integral_args *args) {
    cvp_integral_args call;
    CVP_TRY(cvp_validate_integral(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
