#include "core/contracts/histogram.h"

#include <inttypes.h>

cvp_status cvp_validate_hist_even(const cvp_hist_even_args *args, cvp_memory memory, cvp_hist_even_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_source(&cvp_hist_even_contract, src, memory));
    const int64_t bins = call->histogram.cols;
    if (bins < 1 || bins > CVP_HIST_MAX_BINS)
        return cvp_fail(CVP_BAD_ARGUMENT, "histogram: has %" PRId64 " bins, and must have 1 to %d", bins,
                        CVP_HIST_MAX_BINS);
    CVP_TRY(cvp_check_like("histogram", &call->histogram, cvp_mat_view(NULL, 1, bins, 1, CVP_S64, memory)));
    if (call->lower >= call->upper || call->lower < -CVP_HIST_MAX_LEVEL || call->upper > CVP_HIST_MAX_LEVEL)
        return cvp_fail(CVP_BAD_ARGUMENT, "lower, upper: are %d and %d, and must rise and lie within %d of 0",
                        call->lower, call->upper, CVP_HIST_MAX_LEVEL);
    return cvp_check_apart("histogram", &call->histogram, "src", src);
}

/* clang-format off */
CVP_CONTRACT(hist_even, CVP_HIST_EVEN_DEFAULTS, cvp_hist_even_args, cvp_add_image(found, &args->src),
    {CVP_DATA(hist_even, src), CVP_IMAGE(CVP_BIT(CVP_U8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_S16), CVP_ONE_CHANNEL)},
    {CVP_OUTPUT(hist_even, histogram), CVP_PLANE(CVP_S64)},
    {CVP_SETTING(hist_even, lower)},
    {CVP_SETTING(hist_even, upper)});
/* clang-format on */
