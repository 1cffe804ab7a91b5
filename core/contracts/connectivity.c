#include "core/contracts/connectivity.h"

#include <math.h>

#include "core/base/types.h"

static cvp_status check_source(const cvp_mat *src, cvp_memory memory) {
    CVP_TRY(cvp_check_source(&cvp_connectivity_mask_contract, src, memory));
    const bool is_narrow = src->type == CVP_U8 || src->type == CVP_U16;
    if (!is_narrow && src->channels != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: has %d channels, and for %s must have 1", src->channels,
                        cvp_type_name(src->type));
    return cvp_ok();
}

cvp_status cvp_validate_connectivity_mask(const cvp_connectivity_mask_args *args, cvp_memory memory,
                                          cvp_connectivity_mask_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_source(&call->src, memory));
    CVP_TRY(cvp_check_like("dst", &call->dst, cvp_mat_view(NULL, call->src.rows, call->src.cols, 1, CVP_U8, memory)));
    for (int32_t channel = 0; channel < call->src.channels; channel++)
        if (isnan(call->lo[channel]) || isnan(call->hi[channel]))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s[%d]: is NaN", isnan(call->lo[channel]) ? "lo" : "hi", channel);
    return cvp_check_apart("dst", &call->dst, "src", &call->src);
}

#define COMPARED_TYPES (CVP_BIT(CVP_U8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_S32) | CVP_BIT(CVP_F32))

/* clang-format off */
CVP_CONTRACT(connectivity_mask, CVP_CONNECTIVITY_MASK_DEFAULTS, cvp_connectivity_mask_args,
    cvp_add_image(found, &args->src),
    {CVP_DATA(connectivity_mask, src), CVP_IMAGE(COMPARED_TYPES, CVP_GREY_OR_COLOUR)},
    {CVP_OUTPUT(connectivity_mask, dst), CVP_PLANE(CVP_U8)},
    {CVP_SETTING(connectivity_mask, lo)},
    {CVP_SETTING(connectivity_mask, hi)});
/* clang-format on */
