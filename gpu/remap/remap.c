/* The GPU remap and warp: choose a variant, and enqueue its kernel. */
#include "core/contracts/remap.h"
#include "gpu/remap/launch.h"
#include "gpu/runtime/context.h"

bool cvp_next_slab(cvp_sampling *call, const cvp_mat *dst, int64_t pitch) {
    enum { MOST_COLS = 1 << 24, TALLEST_GRID = 65535 };
    cvp_slab *slab = &call->slab;
    slab->col += slab->dst.cols;
    if (slab->col == dst->cols)
        slab->row += slab->dst.rows, slab->col = 0;
    if (cvp_is_empty(dst) || slab->row == dst->rows)
        return false;
    const int64_t most_rows = pitch > UINT32_MAX ? 1 : (int64_t)TALLEST_GRID * call->shape->down;
    slab->dst = *dst;
    slab->dst.data = (uint8_t *)cvp_row(dst, slab->row) + slab->col * dst->channels * cvp_type_size(dst->type);
    slab->dst.rows = cvp_min(dst->rows - slab->row, most_rows);
    slab->dst.cols = cvp_min(dst->cols - slab->col, MOST_COLS);
    return true;
}

static cvp_status enqueue_remap(cvp_gpu_context *context, const void *validated) {
    const cvp_remap_args *call = validated;
    const cvp_remap_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_remap_contract, call), (const void **)&shape));
    cvp_sampling part = {context->stream, shape, call->src, call->interpolation, call->border, call->border_value, {0}};
    const int64_t pitch = cvp_max(call->dst.pitch, cvp_max(call->map_x.pitch, call->map_y.pitch));
    while (!context->reserving && cvp_next_slab(&part, &call->dst, pitch))
        cvp_launch_remap(&part, &call->map_x, &call->map_y);
    return cvp_ok();
}

cvp_status cvp_gpu_remap(cvp_gpu_context *context, const cvp_remap_args *args) {
    cvp_remap_args call;
    CVP_TRY(cvp_validate_remap(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_remap, &call);
}

static cvp_status enqueue_warp(cvp_gpu_context *context, const void *validated) {
    const cvp_warp_args *call = validated;
    const cvp_remap_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_warp_contract, call), (const void **)&shape));
    cvp_sampling part = {context->stream, shape, call->src, call->interpolation, call->border, call->border_value, {0}};
    while (!context->reserving && cvp_next_slab(&part, &call->dst, call->dst.pitch))
        cvp_launch_warp(&part, &call->matrix, call->inverse != 0);
    return cvp_ok();
}

cvp_status cvp_gpu_warp(cvp_gpu_context *context, const cvp_warp_args *args) {
    cvp_warp_args call;
    CVP_TRY(cvp_validate_warp(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue_warp, &call);
}
