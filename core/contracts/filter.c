#include "core/contracts/filter.h"

#include <inttypes.h>
#include <string.h>

#include "core/contracts/border.h"

static cvp_status check_images(const cvp_contract *contract, const cvp_mat *src, const cvp_mat *dst,
                               cvp_memory memory) {
    CVP_TRY(cvp_check_source(contract, src, memory));
    CVP_TRY(cvp_check_view("dst", dst, memory));
    if (dst->type != src->type && dst->type != CVP_F32)
        return cvp_fail(CVP_BAD_ARGUMENT, "dst: is %s, and must be f32 or of the type of src, %s",
                        cvp_type_name(dst->type), cvp_type_name(src->type));
    CVP_TRY(cvp_check_like("dst", dst, cvp_mat_view(NULL, src->rows, src->cols, src->channels, dst->type, memory)));
    return cvp_check_apart("dst", dst, "src", src);
}

static cvp_status check_axis(const char *side_name, int64_t side, const char *anchor_name, int32_t anchor) {
    if (side < 1 || side > CVP_FILTER_MAX_SIDE)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: has a side of %" PRId64 ", not 1 to %d", side_name, side,
                        CVP_FILTER_MAX_SIDE);
    if (anchor < -1 || anchor >= side)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %d, and must be 0 to %" PRId64 ", or -1 for the centre", anchor_name,
                        anchor, side - 1);
    return cvp_ok();
}

static cvp_status check_kernel(const char *name, const cvp_mat *kernel, int64_t rows, const cvp_mat *dst,
                               cvp_memory memory) {
    CVP_TRY(cvp_check_view(name, kernel, memory)); /* before its sizes are multiplied */
    CVP_TRY(cvp_check_like(name, kernel, cvp_mat_view(NULL, rows, kernel->cols, 1, CVP_F32, memory)));
    return cvp_check_apart("dst", dst, name, kernel);
}

cvp_status cvp_validate_box_filter(const cvp_box_filter_args *args, cvp_memory memory, cvp_box_filter_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_images(&cvp_box_filter_contract, &call->src, &call->dst, memory));
    CVP_TRY(check_axis("width", call->width, "anchor_x", call->anchor_x));
    CVP_TRY(check_axis("height", call->height, "anchor_y", call->anchor_y));
    return cvp_check_border("border", call->border);
}

cvp_status cvp_validate_filter2d(const cvp_filter2d_args *args, cvp_memory memory, cvp_filter2d_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_images(&cvp_filter2d_contract, &call->src, &call->dst, memory));
    CVP_TRY(check_kernel("kernel", &call->kernel, call->kernel.rows, &call->dst, memory));
    CVP_TRY(check_axis("kernel", call->kernel.cols, "anchor_x", call->anchor_x));
    CVP_TRY(check_axis("kernel", call->kernel.rows, "anchor_y", call->anchor_y));
    return cvp_check_border("border", call->border);
}

static cvp_status check_line(const char *name, const cvp_mat *kernel, const char *anchor_name, int32_t anchor,
                             const cvp_mat *dst, cvp_memory memory) {
    CVP_TRY(check_kernel(name, kernel, 1, dst, memory));
    return check_axis(name, kernel->cols, anchor_name, anchor);
}

cvp_status cvp_validate_sep_filter2d(const cvp_sep_filter2d_args *args, cvp_memory memory,
                                     cvp_sep_filter2d_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_images(&cvp_sep_filter2d_contract, &call->src, &call->dst, memory));
    CVP_TRY(check_line("kernel_x", &call->kernel_x, "anchor_x", call->anchor_x, &call->dst, memory));
    CVP_TRY(check_line("kernel_y", &call->kernel_y, "anchor_y", call->anchor_y, &call->dst, memory));
    CVP_TRY(cvp_check_border("border_x", call->border_x));
    return cvp_check_border("border_y", call->border_y);
}

static cvp_filter_call completed(cvp_filter_call call, int32_t anchor_x, int32_t anchor_y, const double value[4]) {
    call.anchor_x = anchor_x < 0 ? call.width / 2 : anchor_x;
    call.anchor_y = anchor_y < 0 ? call.height / 2 : anchor_y;
    memcpy(call.border_value, value, sizeof call.border_value);
    cvp_convert_border_value(call.src.type, call.border_value);
    return call;
}

cvp_filter_call cvp_box_filter_call(const cvp_box_filter_args *args) {
    const cvp_filter_call call = {.kind = CVP_FILTER_BOX,
                                  .src = args->src,
                                  .dst = args->dst,
                                  .width = args->width,
                                  .height = args->height,
                                  .border_x = args->border,
                                  .border_y = args->border};
    return completed(call, args->anchor_x, args->anchor_y, args->border_value);
}

cvp_filter_call cvp_filter2d_call(const cvp_filter2d_args *args) {
    const cvp_filter_call call = {.kind = CVP_FILTER_DENSE,
                                  .src = args->src,
                                  .dst = args->dst,
                                  .kernel = args->kernel,
                                  .width = (int32_t)args->kernel.cols,
                                  .height = (int32_t)args->kernel.rows,
                                  .border_x = args->border,
                                  .border_y = args->border};
    return completed(call, args->anchor_x, args->anchor_y, args->border_value);
}

cvp_filter_call cvp_sep_filter2d_call(const cvp_sep_filter2d_args *args) {
    const cvp_filter_call call = {.kind = CVP_FILTER_SEPARABLE,
                                  .src = args->src,
                                  .dst = args->dst,
                                  .kernel = args->kernel_x,
                                  .kernel_y = args->kernel_y,
                                  .width = (int32_t)args->kernel_x.cols,
                                  .height = (int32_t)args->kernel_y.cols,
                                  .border_x = args->border_x,
                                  .border_y = args->border_y};
    return completed(call, args->anchor_x, args->anchor_y, args->border_value);
}

/* clang-format off */
CVP_CONTRACT(box_filter, CVP_BOX_FILTER_DEFAULTS, cvp_box_filter_args,
    cvp_add_window(found, &args->src, args->height, args->width),
    {CVP_DATA(box_filter, src), CVP_FILTERABLE},
    {CVP_OUTPUT(box_filter, dst), CVP_FILTERABLE},
    {CVP_SETTING(box_filter, border)},
    {CVP_SETTING(box_filter, width)},
    {CVP_SETTING(box_filter, height)},
    {CVP_SETTING(box_filter, anchor_x)},
    {CVP_SETTING(box_filter, anchor_y)},
    {CVP_SETTING(box_filter, border_value)});

CVP_CONTRACT(filter2d, CVP_FILTER2D_DEFAULTS, cvp_filter2d_args,
    cvp_add_window(found, &args->src, args->kernel.rows, args->kernel.cols),
    {CVP_DATA(filter2d, src), CVP_FILTERABLE},
    {CVP_OUTPUT(filter2d, dst), CVP_FILTERABLE},
    {CVP_SETTING(filter2d, kernel), CVP_PLANE(CVP_F32)},
    {CVP_SETTING(filter2d, border)},
    {CVP_SETTING(filter2d, anchor_x)},
    {CVP_SETTING(filter2d, anchor_y)},
    {CVP_SETTING(filter2d, border_value)});

CVP_CONTRACT(sep_filter2d, CVP_SEP_FILTER2D_DEFAULTS, cvp_sep_filter2d_args,
    cvp_add_window(found, &args->src, args->kernel_y.cols, args->kernel_x.cols),
    {CVP_DATA(sep_filter2d, src), CVP_FILTERABLE},
    {CVP_OUTPUT(sep_filter2d, dst), CVP_FILTERABLE},
    {CVP_SETTING(sep_filter2d, kernel_x), CVP_PLANE(CVP_F32)},
    {CVP_SETTING(sep_filter2d, kernel_y), CVP_PLANE(CVP_F32)},
    {CVP_NAMED("border", SETTING, sep_filter2d, border_x)},
    {CVP_SETTING(sep_filter2d, border_y)},
    {CVP_SETTING(sep_filter2d, anchor_x)},
    {CVP_SETTING(sep_filter2d, anchor_y)},
    {CVP_SETTING(sep_filter2d, border_value)});
/* clang-format on */
