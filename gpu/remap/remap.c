/* The GPU remap: choose a variant, and enqueue its kernel. */
#include "core/contracts/remap.h"
#include "gpu/remap/launch.h"
#include "gpu/runtime/context.h"

static cvp_mat slab_of(cvp_mat view, int64_t row, int64_t col, int64_t rows) {
    view.data = (uint8_t *)cvp_row(&view, row) + col * view.channels * cvp_type_size(view.type);
    view.rows = cvp_min(view.rows - row, rows), view.cols = cvp_min(view.cols - col, CVP_REMAP_MOST_COLS);
    return view;
}

/* All but extremely long maps are one slab. */
static void launch_slabs(cudaStream_t stream, const cvp_remap_args *call, const cvp_remap_shape *shape) {
    const int64_t pitch = cvp_max(call->dst.pitch, cvp_max(call->map_x.pitch, call->map_y.pitch));
    const int64_t rows = pitch > UINT32_MAX ? 1 : (int64_t)CVP_REMAP_TALLEST_GRID * shape->down;
    cvp_remap_args slab = *call;
    for (int64_t row = 0; row < call->dst.rows; row += rows)
        for (int64_t col = 0; col < call->dst.cols; col += CVP_REMAP_MOST_COLS) {
            slab.map_x = slab_of(call->map_x, row, col, rows);
            slab.map_y = slab_of(call->map_y, row, col, rows);
            slab.dst = slab_of(call->dst, row, col, rows);
            cvp_launch_remap(stream, &slab, shape);
        }
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_remap_args *call = validated;
    const cvp_remap_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_remap_contract, call), (const void **)&shape));
    if (!context->reserving && !cvp_is_empty(&call->dst))
        launch_slabs(context->stream, call, shape);
    return cvp_ok();
}

cvp_status cvp_gpu_remap(cvp_gpu_context *context, const cvp_remap_args *args) {
    cvp_remap_args call;
    CVP_TRY(cvp_validate_remap(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
