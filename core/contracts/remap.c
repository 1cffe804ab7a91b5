#include "core/contracts/remap.h"

#include "core/contracts/border.h"

static cvp_status check_views(const cvp_remap_args *call, cvp_memory memory) {
    CVP_TRY(cvp_check_source(&cvp_remap_contract, &call->src, memory));
    CVP_TRY(cvp_check_view("map_x", &call->map_x, memory));
    const cvp_mat map = cvp_mat_view(NULL, call->map_x.rows, call->map_x.cols, 1, CVP_F32, memory);
    CVP_TRY(cvp_check_like("map_x", &call->map_x, map));
    CVP_TRY(cvp_check_like("map_y", &call->map_y, map));
    if (cvp_is_empty(&call->src) && !cvp_is_empty(&map))
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is empty, but the maps are not");
    const cvp_type type = call->dst.type == CVP_F32 ? CVP_F32 : call->src.type;
    CVP_TRY(
        cvp_check_like("dst", &call->dst, cvp_mat_view(NULL, map.rows, map.cols, call->src.channels, type, memory)));
    const cvp_argument arguments[] = {{"src", &call->src, false},
                                      {"map_x", &call->map_x, false},
                                      {"map_y", &call->map_y, false},
                                      {"dst", &call->dst, true}};
    return cvp_check_outputs_apart(arguments, CVP_COUNT(arguments));
}

cvp_status cvp_validate_remap(const cvp_remap_args *args, cvp_memory memory, cvp_remap_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_views(call, memory));
    if (call->interpolation < CVP_INTERPOLATION_NEAREST || call->interpolation > CVP_INTERPOLATION_CUBIC)
        return cvp_fail(CVP_BAD_ARGUMENT, "interpolation: is %d, and must be nearest, linear or cubic",
                        (int32_t)call->interpolation);
    CVP_TRY(cvp_check_border("border", call->border));
    cvp_convert_border_value(call->src.type, call->border_value);
    return cvp_ok();
}

/* clang-format off */
CVP_CONTRACT(remap, CVP_REMAP_DEFAULTS, cvp_remap_args, cvp_add_image(found, &args->src),
    {CVP_DATA(remap, src), CVP_FILTERABLE},
    {CVP_DATA(remap, map_x), CVP_PLANE(CVP_F32)},
    {CVP_DATA(remap, map_y), CVP_PLANE(CVP_F32)},
    {CVP_OUTPUT(remap, dst), CVP_FILTERABLE},
    {CVP_NAMED("interp", SETTING, remap, interpolation)},
    {CVP_SETTING(remap, border)},
    {CVP_SETTING(remap, border_value)});
/* clang-format on */
