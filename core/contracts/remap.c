#include "core/contracts/remap.h"

#include <inttypes.h>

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

static cvp_status check_sampling(cvp_interpolation interpolation, cvp_border border, cvp_type type, double value[4]) {
    if (interpolation < CVP_INTERPOLATION_NEAREST || interpolation > CVP_INTERPOLATION_CUBIC)
        return cvp_fail(CVP_BAD_ARGUMENT, "interpolation: is %d, and must be nearest, linear or cubic",
                        (int32_t)interpolation);
    CVP_TRY(cvp_check_border("border", border));
    cvp_convert_border_value(type, value);
    return cvp_ok();
}

cvp_status cvp_validate_remap(const cvp_remap_args *args, cvp_memory memory, cvp_remap_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_views(call, memory));
    return check_sampling(call->interpolation, call->border, call->src.type, call->border_value);
}

static cvp_status check_sides(const char *name, const cvp_mat *view) {
    if (view->rows > INT32_MAX || view->cols > INT32_MAX)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %" PRId64 " x %" PRId64 ", and a side must be below 2^31", name,
                        view->rows, view->cols);
    return cvp_ok();
}

/* `src` is checked already. */
static cvp_status check_resampled(const cvp_mat *src, const cvp_mat *dst, cvp_memory memory) {
    CVP_TRY(cvp_check_view("dst", dst, memory));
    CVP_TRY(check_sides("dst", dst));
    CVP_TRY(cvp_check_like("dst", dst, cvp_mat_view(NULL, dst->rows, dst->cols, src->channels, src->type, memory)));
    if (cvp_is_empty(src) && !cvp_is_empty(dst))
        return cvp_fail(CVP_BAD_ARGUMENT, "src: is empty, but dst is not");
    return cvp_check_apart("dst", dst, "src", src);
}

static cvp_status check_matrix(const cvp_mat *matrix, cvp_memory memory) {
    CVP_TRY(cvp_check_view("matrix", matrix, memory));
    CVP_TRY(cvp_check_format(cvp_operand_named(&cvp_warp_contract, "matrix"), matrix));
    if ((matrix->rows != 2 && matrix->rows != 3) || matrix->cols != 3)
        return cvp_fail(CVP_BAD_ARGUMENT, "matrix: is %" PRId64 " x %" PRId64 ", and must be 2 x 3 or 3 x 3",
                        matrix->rows, matrix->cols);
    return cvp_ok();
}

cvp_status cvp_validate_warp(const cvp_warp_args *args, cvp_memory memory, cvp_warp_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_source(&cvp_warp_contract, &call->src, memory));
    CVP_TRY(check_matrix(&call->matrix, memory));
    CVP_TRY(check_resampled(&call->src, &call->dst, memory));
    CVP_TRY(cvp_check_apart("dst", &call->dst, "matrix", &call->matrix));
    if (call->inverse != 0 && call->inverse != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "inverse: is %d, and must be 0 or 1", call->inverse);
    return check_sampling(call->interpolation, call->border, call->src.type, call->border_value);
}

cvp_status cvp_validate_resize(const cvp_resize_args *args, cvp_memory memory, cvp_resize_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(cvp_check_source(&cvp_resize_contract, &call->src, memory));
    CVP_TRY(check_sides("src", &call->src));
    CVP_TRY(check_resampled(&call->src, &call->dst, memory));
    if (call->interpolation < CVP_INTERPOLATION_NEAREST || call->interpolation > CVP_INTERPOLATION_AREA)
        return cvp_fail(CVP_BAD_ARGUMENT, "interpolation: is %d, and must be nearest, linear, cubic or area",
                        (int32_t)call->interpolation);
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

CVP_CONTRACT(warp, CVP_WARP_DEFAULTS, cvp_warp_args, cvp_add_image(found, &args->src),
    {CVP_DATA(warp, src), CVP_FILTERABLE},
    {CVP_SETTING(warp, matrix), .types = CVP_BIT(CVP_F32) | CVP_BIT(CVP_F64), .channels = CVP_ONE_CHANNEL},
    {CVP_OUTPUT(warp, dst), CVP_FILTERABLE},
    {CVP_NAMED("interp", SETTING, warp, interpolation)},
    {CVP_SETTING(warp, inverse)},
    {CVP_SETTING(warp, border)},
    {CVP_SETTING(warp, border_value)});

CVP_CONTRACT(resize, CVP_RESIZE_DEFAULTS, cvp_resize_args, cvp_add_image(found, &args->src),
    {CVP_DATA(resize, src), CVP_FRAME},
    {CVP_OUTPUT(resize, dst), CVP_FRAME},
    {CVP_NAMED("interp", SETTING, resize, interpolation)});
/* clang-format on */
