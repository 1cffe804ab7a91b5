#include "core/contracts/resize.h"

#include "core/contracts/remap.h"

cvp_status cvp_validate_resize(const cvp_resize_args *args, cvp_memory memory, cvp_resize_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_source(&cvp_resize_contract, &call->src, memory));
    CVP_TRY(cvp_check_sides("src", &call->src));
    CVP_TRY(cvp_check_resampled(&call->src, &call->dst, memory));
    if (call->interpolation < CVP_INTERPOLATION_NEAREST || call->interpolation > CVP_INTERPOLATION_AREA)
        return cvp_fail(CVP_BAD_ARGUMENT, "interpolation: is %d, and must be nearest, linear, cubic or area",
                        (int32_t)call->interpolation);
    return cvp_ok();
}

/* clang-format off */
CVP_CONTRACT(resize, CVP_RESIZE_DEFAULTS, cvp_resize_args, cvp_add_image(found, &args->src),
    {CVP_DATA(resize, src), CVP_FRAME},
    {CVP_OUTPUT(resize, dst), CVP_FRAME},
    {CVP_NAMED("interp", SETTING, resize, interpolation)});
/* clang-format on */
