#include "core/contracts/arithmetic.h"

#include "core/base/types.h"

static cvp_status check_destination(const cvp_contract *contract, const cvp_mat *dst, const cvp_mat *src,
                                    cvp_memory memory) {
    CVP_TRY(cvp_check_source(contract, src, memory));
    CVP_TRY(cvp_check_like("dst", dst, cvp_mat_view(NULL, src->rows, src->cols, src->channels, src->type, memory)));
    return cvp_check_apart_or_in_place("dst", dst, "src", src);
}

/* A further input of the size of `dst`. */
static cvp_status check_beside(const char *name, const cvp_mat *input, const cvp_mat *dst, int32_t channels,
                               cvp_type type, cvp_memory memory) {
    CVP_TRY(cvp_check_like(name, input, cvp_mat_view(NULL, dst->rows, dst->cols, channels, type, memory)));
    return cvp_check_apart_or_in_place("dst", dst, name, input);
}

cvp_status cvp_validate_min(const cvp_min_args *args, cvp_memory memory, cvp_min_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_destination(&cvp_min_contract, &call->dst, &call->src, memory));
    return check_beside("other", &call->other, &call->dst, call->src.channels, call->src.type, memory);
}

cvp_status cvp_validate_pow(const cvp_pow_args *args, cvp_memory memory, cvp_pow_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    return check_destination(&cvp_pow_contract, &call->dst, &call->src, memory);
}

cvp_status cvp_validate_lshift(const cvp_lshift_args *args, cvp_memory memory, cvp_lshift_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_destination(&cvp_lshift_contract, &call->dst, &call->src, memory));
    const cvp_type type = call->src.type;
    const int32_t width = 8 * cvp_type_size(type);
    for (int32_t channel = 0; channel < call->src.channels; channel++)
        if (call->count[channel] < 0 || call->count[channel] >= width)
            return cvp_fail(CVP_BAD_ARGUMENT, "count[%d]: is %d, and must be 0 to %d for %s", channel,
                            call->count[channel], width - 1, cvp_type_name(type));
    return cvp_ok();
}

cvp_status cvp_validate_blend_linear(const cvp_blend_linear_args *args, cvp_memory memory,
                                     cvp_blend_linear_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_destination(&cvp_blend_linear_contract, &call->dst, &call->src, memory));
    CVP_TRY(check_beside("other", &call->other, &call->dst, call->src.channels, call->src.type, memory));
    CVP_TRY(check_beside("src_weight", &call->src_weight, &call->dst, 1, CVP_F32, memory));
    return check_beside("other_weight", &call->other_weight, &call->dst, 1, CVP_F32, memory);
}

#define SHIFTED CVP_IMAGE(CVP_BIT(CVP_U8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_S32), CVP_ANY_CHANNELS)
#define BLENDED CVP_IMAGE(CVP_BIT(CVP_U8) | CVP_BIT(CVP_F32), CVP_ANY_CHANNELS)

/* clang-format off */
CVP_CONTRACT(min, CVP_MIN_DEFAULTS, cvp_min_args, cvp_add_image(found, &args->src),
    {CVP_DATA(min, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_DATA(min, other), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_OUTPUT(min, dst), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)});

CVP_CONTRACT(pow, CVP_POW_DEFAULTS, cvp_pow_args, cvp_add_image(found, &args->src),
    {CVP_DATA(pow, src), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_OUTPUT(pow, dst), CVP_IMAGE(CVP_DEPTHS, CVP_ANY_CHANNELS)},
    {CVP_SETTING(pow, power)});

CVP_CONTRACT(lshift, CVP_LSHIFT_DEFAULTS, cvp_lshift_args, cvp_add_image(found, &args->src),
    {CVP_DATA(lshift, src), SHIFTED},
    {CVP_OUTPUT(lshift, dst), SHIFTED},
    {CVP_SETTING(lshift, count)});

CVP_CONTRACT(blend_linear, CVP_BLEND_LINEAR_DEFAULTS, cvp_blend_linear_args, cvp_add_image(found, &args->src),
    {CVP_DATA(blend_linear, src), BLENDED},
    {CVP_DATA(blend_linear, other), BLENDED},
    {CVP_DATA(blend_linear, src_weight), CVP_PLANE(CVP_F32)},
    {CVP_DATA(blend_linear, other_weight), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(blend_linear, dst), BLENDED});
/* clang-format on */
