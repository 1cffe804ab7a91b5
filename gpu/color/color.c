/* The GPU convert_color: choose a variant, and enqueue its kernel. */
#include "core/contracts/color.h"
#include "gpu/color/launch.h"
#include "gpu/runtime/context.h"

static bool is_dense(const cvp_mat *view) {
    return view->pitch == cvp_row_bytes(view);
}

static void join_rows(cvp_mat *view) {
    *view = cvp_mat_view(view->data, 1, view->rows * view->cols, view->channels, view->type, view->memory);
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    cvp_convert_color_args call = *(const cvp_convert_color_args *)validated;
    const cvp_color_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_convert_color_contract, &call), (const void **)&shape));
    if (context->reserving || cvp_is_empty(&call.dst))
        return cvp_ok();
    /* As one row, dense images of any width are aligned throughout. */
    if (call.from != CVP_COLOR_NV12 && is_dense(&call.src) && is_dense(&call.dst)) {
        join_rows(&call.src);
        join_rows(&call.dst);
    }
    cvp_launch_color(context->stream, &call, cvp_is_blue_first(call.from), cvp_is_blue_first(call.to), shape);
    return cvp_ok();
}

cvp_status cvp_gpu_convert_color(cvp_gpu_context *context, const cvp_convert_color_args *args) {
    cvp_convert_color_args call;
    CVP_TRY(cvp_validate_convert_color(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
