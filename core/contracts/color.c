#include "core/contracts/color.h"

#include <inttypes.h>

#include "core/base/types.h"

static cvp_status check_settings(const cvp_convert_color_args *call) {
    if (call->from < CVP_COLOR_GRAY || call->from > CVP_COLOR_NV12)
        return cvp_fail(CVP_BAD_ARGUMENT, "from: is %d, and must be gray, bgr, rgb, bgra, rgba or nv12",
                        (int32_t)call->from);
    if (call->to < CVP_COLOR_GRAY || call->to > CVP_COLOR_RGBA)
        return cvp_fail(CVP_BAD_ARGUMENT, "to: is %d, and must be gray, bgr, rgb, bgra or rgba", (int32_t)call->to);
    if (call->encoding < CVP_ENCODING_BT601_LIMITED || call->encoding > CVP_ENCODING_BT709_FULL)
        return cvp_fail(CVP_BAD_ARGUMENT, "encoding: is %d, and must be BT.601 or BT.709, in limited or full range",
                        (int32_t)call->encoding);
    if (call->encoding != CVP_ENCODING_BT601_LIMITED && call->from != CVP_COLOR_NV12)
        return cvp_fail(CVP_BAD_ARGUMENT, "encoding: is for nv12; gray from colour always has BT.601's weights");
    return cvp_ok();
}

static cvp_status split_planes(cvp_mat *luma, cvp_mat *chroma) {
    if (luma->rows % 3 != 0 || luma->cols % 2 != 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "src: is %" PRId64 " x %" PRId64 ", and NV12 without `chroma` needs an even width and a height "
                        "that 3 divides",
                        luma->rows, luma->cols);
    *chroma = *luma;
    chroma->rows /= 3, chroma->cols /= 2, chroma->channels = 2;
    luma->rows -= chroma->rows;
    if (!cvp_is_empty(luma))
        chroma->data = cvp_row(luma, luma->rows);
    return cvp_ok();
}

static cvp_status check_planes(cvp_convert_color_args *call, cvp_memory memory) {
    const cvp_mat *src = &call->src;
    if (src->channels != cvp_color_channels(call->from))
        return cvp_fail(CVP_BAD_ARGUMENT, "src: has %d channels, and the format in `from` has %d", src->channels,
                        cvp_color_channels(call->from));
    if (call->from != CVP_COLOR_NV12)
        return cvp_is_given(&call->chroma) ? cvp_fail(CVP_BAD_ARGUMENT, "chroma: is given, but `from` is not nv12")
                                           : cvp_ok();
    if (src->type != CVP_U8)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is %s, and NV12 is u8", cvp_type_name(src->type));
    if (!cvp_is_given(&call->chroma))
        return split_planes(&call->src, &call->chroma);
    return cvp_check_like(
        "chroma", &call->chroma,
        cvp_mat_view(NULL, cvp_ceil_div(src->rows, 2), cvp_ceil_div(src->cols, 2), 2, CVP_U8, memory));
}

cvp_status cvp_validate_convert_color(const cvp_convert_color_args *args, cvp_memory memory,
                                      cvp_convert_color_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_settings(call));
    CVP_TRY(cvp_check_source(&cvp_convert_color_contract, &call->src, memory));
    CVP_TRY(check_planes(call, memory));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_like("dst", &call->dst,
                           cvp_mat_view(NULL, src->rows, src->cols, cvp_color_channels(call->to), src->type, memory)));
    const cvp_argument arguments[] = {{"src", src, false}, {"chroma", &call->chroma, false}, {"dst", &call->dst, true}};
    return cvp_check_outputs_apart(arguments, CVP_COUNT(arguments));
}

static void add_frame(cvp_features *features, const cvp_mat *dst) {
    cvp_add_word(features, "type", cvp_type_name(dst->type));
    cvp_add_extent(features, dst->rows, dst->cols);
}

/* clang-format off */
CVP_CONTRACT(convert_color, CVP_CONVERT_COLOR_DEFAULTS, cvp_convert_color_args, add_frame(found, &args->dst),
    {CVP_DATA(convert_color, src), CVP_FRAME},
    {CVP_DATA(convert_color, chroma), .types = CVP_BIT(CVP_U8), .channels = CVP_BIT(2), .flags = CVP_OPTIONAL},
    {CVP_OUTPUT(convert_color, dst), CVP_FRAME},
    {CVP_SETTING(convert_color, from)},
    {CVP_SETTING(convert_color, to)},
    {CVP_SETTING(convert_color, encoding)});
/* clang-format on */
