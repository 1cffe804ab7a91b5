#include "core/contracts/cascade.h"

#include <inttypes.h>

static cvp_status check_range(const char *name, int64_t value, int32_t lowest, int32_t highest) {
    if (value < lowest || value > highest)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: is %" PRId64 ", and must be %d to %d", name, value, lowest, highest);
    return cvp_ok();
}

static cvp_status check_cascade(const cvp_cascade *cascade, cvp_memory memory) {
    const cvp_cascade_shape *shape = &cascade->shape;
    CVP_TRY(check_range("cascade.shape.width", shape->width, CVP_CASCADE_MIN_WINDOW, CVP_CASCADE_MAX_WINDOW));
    CVP_TRY(check_range("cascade.shape.height", shape->height, CVP_CASCADE_MIN_WINDOW, CVP_CASCADE_MAX_WINDOW));
    CVP_TRY(check_range("cascade.shape.tilted", shape->tilted, 0, 1));
    CVP_TRY(check_range("cascade.shape.stages", shape->stages, 1, CVP_CASCADE_MAX_STAGES));
    CVP_TRY(check_range("cascade.shape.nodes", shape->nodes, 1, CVP_CASCADE_MAX_NODES));
    return cvp_check_like("cascade.words", &cascade->words,
                          cvp_mat_view(NULL, 1, cvp_cascade_word_count(shape), 1, CVP_S32, memory));
}

static cvp_status check_settings(const cvp_cascade_detect_args *call) {
    const double factor = call->scale_factor;
    if (!(factor >= CVP_CASCADE_MIN_SCALE_FACTOR && factor <= CVP_CASCADE_MAX_SCALE_FACTOR))
        return cvp_fail(CVP_BAD_ARGUMENT, "scale_factor: is %g, and must be %g to %g", factor,
                        CVP_CASCADE_MIN_SCALE_FACTOR, CVP_CASCADE_MAX_SCALE_FACTOR);
    /* The sum of the levels' areas bounds the windows, which must fit the count with room for rounding. */
    const double all_pixels = (double)(call->src.rows * call->src.cols) / (1 - 1 / (factor * factor));
    if (all_pixels > 0x1p30)
        return cvp_fail(CVP_BAD_ARGUMENT, "src: at a scale factor of %g its levels have %.3g pixels, more than 2^30",
                        factor, all_pixels);
    CVP_TRY(check_range("min_neighbours", call->min_neighbours, 0, CVP_CASCADE_MAX_GROUPED));
    CVP_TRY(check_range("min_width", call->min_width, 0, CVP_CASCADE_MAX_SIDE));
    CVP_TRY(check_range("min_height", call->min_height, 0, CVP_CASCADE_MAX_SIDE));
    CVP_TRY(check_range("largest_only", call->largest_only, 0, 1));
    return check_range("max_grouped", call->max_grouped, 1, CVP_CASCADE_MAX_GROUPED);
}

cvp_status cvp_validate_cascade_detect(const cvp_cascade_detect_args *args, cvp_memory memory,
                                       cvp_cascade_detect_args *call) {
    CVP_TRY(CVP_LOAD_ARGS(call, args));
    CVP_TRY(check_range("src.rows", call->src.rows, 0, CVP_CASCADE_MAX_SIDE));
    CVP_TRY(check_range("src.cols", call->src.cols, 0, CVP_CASCADE_MAX_SIDE));
    CVP_TRY(cvp_check_like("src", &call->src, cvp_mat_view(NULL, call->src.rows, call->src.cols, 1, CVP_U8, memory)));
    CVP_TRY(check_cascade(&call->cascade, memory));
    CVP_TRY(check_settings(call));
    CVP_TRY(cvp_check_like("dst", &call->dst,
                           cvp_mat_view(NULL, call->dst.rows, CVP_CASCADE_OBJECT_COLUMNS, 1, CVP_S32, memory)));
    CVP_TRY(cvp_check_like("count", &call->count, cvp_mat_view(NULL, 1, 1, 1, CVP_S32, memory)));
    const cvp_argument arguments[] = {{"src", &call->src, false},
                                      {"cascade.words", &call->cascade.words, false},
                                      {"dst", &call->dst, true},
                                      {"count", &call->count, true}};
    return cvp_check_outputs_apart(arguments, CVP_COUNT(arguments));
}

/* clang-format off */
CVP_CONTRACT(cascade_detect, CVP_CASCADE_DETECT_DEFAULTS, cvp_cascade_detect_args,
    cvp_add_extent(found, args->src.rows, args->src.cols),
    {CVP_DATA(cascade_detect, src), CVP_PLANE(CVP_U8)},
    {CVP_NAMED("cascade", SETTING, cascade_detect, cascade.words), CVP_PLANE(CVP_S32)},
    {CVP_SETTING(cascade_detect, scale_factor)},
    {CVP_SETTING(cascade_detect, min_neighbours)},
    {CVP_SETTING(cascade_detect, min_width)},
    {CVP_SETTING(cascade_detect, min_height)},
    {CVP_SETTING(cascade_detect, largest_only)},
    {CVP_SETTING(cascade_detect, max_grouped)},
    {CVP_OUTPUT(cascade_detect, dst), CVP_PLANE(CVP_S32)},
    {CVP_OUTPUT(cascade_detect, count), CVP_PLANE(CVP_S32)});
/* clang-format on */
