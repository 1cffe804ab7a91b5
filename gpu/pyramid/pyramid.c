/* The pyramid routines on the GPU: choose a variant and enqueue its kernels. */
#include <string.h>

#include "core/contracts/pyramid.h"
#include "gpu/geometry/launch.h"
#include "gpu/pyramid/launch.h"
#include "gpu/runtime/context.h"

static cvp_status enqueue_build(cvp_gpu_context *context, const void *validated) {
    const cvp_pyramid_build_args *call = validated;
    const cvp_halving_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_pyramid_build_contract, call), (const void **)&shape));
    const int32_t fused = shape->fused_layers;
    for (int32_t first = 0; first < call->count && !context->reserving; first += fused) {
        cvp_halving_job job = {.src = first > 0 ? call->layers[first - 1] : call->src,
                               .count = (int32_t)cvp_min(fused, call->count - first)};
        memcpy(job.layers, &call->layers[first], (size_t)job.count * sizeof *job.layers);
        cvp_launch_halving(context->stream, &job);
    }
    return cvp_ok();
}

static cvp_status enqueue_layer(cvp_gpu_context *context, const void *validated) {
    const cvp_pyramid_layer_args *call = validated;
    const cvp_shrink_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_pyramid_layer_contract, call), (const void **)&shape));
    if (context->reserving || cvp_is_empty(&call->dst))
        return cvp_ok();
    const cvp_mat *from = cvp_pyramid_source(call);
    if (from->rows == call->dst.rows && from->cols == call->dst.cols) {
        const cvp_move_job copy = cvp_move_job_of(from, &call->dst);
        cvp_launch_flip(context->stream, &copy, &(cvp_flip_shape){.items = 2, .lanes = 128});
    } else {
        cvp_launch_shrink(context->stream, from, &call->dst, shape->thread_rows);
    }
    return cvp_ok();
}

cvp_status cvp_gpu_pyramid_build(cvp_gpu_context *context, const cvp_pyramid_build_args *args) {
    cvp_pyramid_build_args call;
    CVP_TRY(cvp_validate_pyramid_build(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_build, &call);
}

cvp_status cvp_gpu_pyramid_layer(cvp_gpu_context *context, const cvp_pyramid_layer_args *args) {
    cvp_pyramid_layer_args call;
    CVP_TRY(cvp_validate_pyramid_layer(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_layer, &call);
}
