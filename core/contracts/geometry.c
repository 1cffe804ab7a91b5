#include "core/contracts/geometry.h"

cvp_status cvp_validate_transpose(const cvp_transpose_args *args, cvp_memory memory, cvp_transpose_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_depth("src", src, memory));
    const cvp_mat turned = {
        .rows = src->cols, .cols = src->rows, .channels = src->channels, .type = src->type, .memory = memory};
    CVP_TRY(cvp_check_like("dst", &call->dst, turned));
    return cvp_check_apart("dst", &call->dst, "src", src);
}

cvp_status cvp_validate_flip(const cvp_flip_args *args, cvp_memory memory, cvp_flip_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    if (call->axis < CVP_FLIP_X || call->axis > CVP_FLIP_BOTH)
        return cvp_fail(CVP_BAD_ARGUMENT, "axis: is %d, which is not a cvp_flip_axis", (int)call->axis);
    CVP_TRY(cvp_check_depth("src", &call->src, memory));
    CVP_TRY(cvp_check_like("dst", &call->dst, call->src));
    return cvp_check_apart_or_in_place("dst", &call->dst, "src", &call->src);
}

/* clang-format off */
CVP_CONTRACT(transpose, CVP_TRANSPOSE_DEFAULTS, cvp_transpose_args, cvp_add_image(found, &args->src),
    {CVP_DATA(transpose, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_OUTPUT(transpose, dst), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)});

CVP_CONTRACT(flip, CVP_FLIP_DEFAULTS, cvp_flip_args, cvp_add_image(found, &args->src),
    {CVP_DATA(flip, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_OUTPUT(flip, dst), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_SETTING(flip, axis)});
/* clang-format on */
