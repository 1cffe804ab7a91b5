#include "core/contracts/connectivity.h"

#include <math.h>

#include "core/base/types.h"

static cvp_status check_source(const cvp_mat *src, cvp_memory memory) {
    CVP_TRY(cvp_check_view("src", src, memory));
    const bool is_narrow = src->type == CVP_U8 || src->type == CVP_U16;
    if (!is_narrow && src->type != CVP_S32 && src->type != CVP_F32)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is %s, and must be u8, u16, s32 or f32", cvp_type_name(src->type));
    if (is_narrow ? src->channels == 2 : src->channels != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: has %d channels, and for %s must have %s", src->channels,
                        cvp_type_name(src->type), is_narrow ? "1, 3 or 4" : "1");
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
