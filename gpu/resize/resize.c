/* The GPU resize: choose a variant, and enqueue the kernel for the call's factor and interpolation. */
#include "core/contracts/remap.h"
#include "gpu/resize/launch.h"
#include "gpu/runtime/context.h"

__extension__ typedef unsigned __int128 long_fixed;

static cvp_half_step half_step_of(int64_t from, int64_t to) {
    const long_fixed halves = 2 * (long_fixed)to, step = (((long_fixed)from << 64) + halves - 1) / halves;
    return (cvp_half_step){(uint64_t)(step >> 32), (uint32_t)step};
}

static bool halves(const cvp_resize_args *call) {
    const bool is_mean =
        call->interpolation == CVP_INTERPOLATION_LINEAR || call->interpolation == CVP_INTERPOLATION_AREA;
    return is_mean && call->src.rows == 2 * call->dst.rows && call->src.cols == 2 * call->dst.cols;
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_resize_args *call = validated;
    const cvp_remap_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_resize_contract, call), (const void **)&shape));
    if (context->reserving || cvp_is_empty(&call->dst))
        return cvp_ok();
    const cvp_scale scale = {half_step_of(call->src.cols, call->dst.cols),
                             half_step_of(call->src.rows, call->dst.rows)};
    if (halves(call)) {
        cvp_launch_halved(context->stream, call, shape->across * shape->down);
    } else if (call->interpolation == CVP_INTERPOLATION_AREA) {
        cvp_launch_areas(context->stream, call, scale);
    } else {
        cvp_sampling part = {context->stream, shape, call->src, call->interpolation, CVP_BORDER_REPLICATE, NULL, {0}};
        while (cvp_next_slab(&part, &call->dst, call->dst.pitch))
            cvp_launch_interpolated(&part, scale);
    }
    return cvp_ok();
}

cvp_status cvp_gpu_resize(cvp_gpu_context *context, const cvp_resize_args *args) {
    cvp_resize_args call;
    CVP_TRY(cvp_validate_resize(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
