#include "core/contracts/denoise.h"

#include <math.h>

#include "core/base/types.h"

static cvp_status check_side(const char *name, int32_t side, int32_t most) {
    if (side < 1 || side > most || side % 2 == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %d, and must be odd and from 1 to %d", name, side, most);
    return cvp_ok();
}

cvp_status cvp_validate_nl_means(const cvp_nl_means_args *args, cvp_memory memory, cvp_nl_means_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_view("src", src, memory));
    if (src->type != CVP_U8)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is %s, and must be u8", cvp_type_name(src->type));
    if (src->channels > 3)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: has %d channels, and must have 1 to 3", src->channels);
    CVP_TRY(cvp_check_like("dst", &call->dst, cvp_mat_view(NULL, src->rows, src->cols, src->channels, CVP_U8, memory)));
    if (!isfinite(call->h) || call->h <= 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "h: is %g, and must be finite and above 0", call->h);
    CVP_TRY(check_side("search", call->search, CVP_NL_MEANS_MAX_SEARCH));
    CVP_TRY(check_side("block", call->block, CVP_NL_MEANS_MAX_BLOCK));
    return cvp_check_apart("dst", &call->dst, "src", src);
}
