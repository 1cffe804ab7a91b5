#include "core/contracts/denoise.h"

#include <math.h>

static cvp_status check_side(const char *name, int32_t side, int32_t most) {
    if (side < 1 || side > most || side % 2 == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %d, and must be odd and from 1 to %d", name, side, most);
    return cvp_ok();
}

cvp_status cvp_validate_nl_means(const cvp_nl_means_args *args, cvp_memory memory, cvp_nl_means_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_source(&cvp_nl_means_contract, src, memory));
    CVP_TRY(cvp_check_like("dst", &call->dst, cvp_mat_view(NULL, src->rows, src->cols, src->channels, CVP_U8, memory)));
    if (!isfinite(call->h) || call->h <= 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "h: is %g, and must be finite and above 0", call->h);
    CVP_TRY(check_side("search", call->search, CVP_NL_MEANS_MAX_SEARCH));
    CVP_TRY(check_side("block", call->block, CVP_NL_MEANS_MAX_BLOCK));
    return cvp_check_apart("dst", &call->dst, "src", src);
}

#define DENOISED CVP_IMAGE(CVP_BIT(CVP_U8), CVP_BIT(1) | CVP_BIT(2) | CVP_BIT(3))

static void add_features(cvp_features *found, const cvp_nl_means_args *args) {
    cvp_add_image(found, &args->src);
    cvp_add_number(found, "block", args->block);
}

/* clang-format off */
CVP_CONTRACT(nl_means, CVP_NL_MEANS_DEFAULTS, cvp_nl_means_args, add_features(found, args),
    {CVP_DATA(nl_means, src), DENOISED},
    {CVP_OUTPUT(nl_means, dst), DENOISED},
    {CVP_SETTING(nl_means, h)},
    {CVP_SETTING(nl_means, search)},
    {CVP_SETTING(nl_means, block)});
/* clang-format on */
