/* The GPU connectivity_mask: put the limits in the kernel's terms, choose a variant, and enqueue it. */
#include <math.h>

#include "core/base/types.h"
#include "core/contracts/connectivity.h"
#include "gpu/connectivity/launch.h"
#include "gpu/runtime/context.h"

static double float_at_most(double limit) {
    const float nearest = (float)limit;
    return (double)((double)nearest > limit ? nextafterf(nearest, -INFINITY) : nearest);
}

static cvp_connectivity_limits limits_of(const cvp_connectivity_mask_args *call) {
    const cvp_traits *traits = cvp_traits_of(call->src.type);
    cvp_connectivity_limits limits = {0};
    for (int32_t c = 0; c < call->src.channels; c++) {
        if (traits->is_float) {
            limits.least[c] = -float_at_most(call->lo[c]), limits.most[c] = float_at_most(call->hi[c]);
            continue;
        }
        const double unreached = traits->highest - traits->lowest + 1;
        const double least = fmax(ceil(-call->lo[c]), -unreached), most = fmin(floor(call->hi[c]), unreached);
        limits.least[c] = least <= most ? least : unreached, limits.most[c] = least <= most ? most : unreached;
    }
    return limits;
}

static cvp_status enqueue(cvp_gpu_context *context, const void *validated) {
    const cvp_connectivity_mask_args *call = validated;
    const cvp_connectivity_shape *shape = NULL;
    CVP_TRY(cvp_gpu_choose(context, cvp_features_of(&cvp_connectivity_mask_contract, call), (const void **)&shape));
    const cvp_connectivity_limits limits = limits_of(call);
    if (!context->reserving && !cvp_is_empty(&call->dst))
        cvp_launch_connectivity(context->stream, call, &limits, shape);
    return cvp_ok();
}

cvp_status cvp_gpu_connectivity_mask(cvp_gpu_context *context, const cvp_connectivity_mask_args *args) {
    cvp_connectivity_mask_args call;
    CVP_TRY(cvp_validate_connectivity_mask(args, CVP_DEVICE, &call));
    return cvp_gpu_enter(context, enqueue, &call);
}
