#include "core/contracts/histogram.h"

#include <inttypes.h>

#include "core/base/types.h"

cvp_status cvp_validate_hist_even(const cvp_hist_even_args *args, cvp_memory memory, cvp_hist_even_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    const cvp_mat *src = &call->src;
    CVP_TRY(cvp_check_view("src", src, memory));
    if ((src->type != CVP_U8 && src->type != CVP_U16 && src->type != CVP_S16) || src->channels != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is %s of %d channels, and must be u8, u16 or s16 of one",
                        cvp_type_name(src->type), src->channels);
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
