/* Slips of the kind that fast paths make, in template matching and cascades. */
#include "faults/host/reported.h"

static const subject of_match_template = SUBJECT(match_template, src, dst);
static const subject of_cascade_detect = SUBJECT(cascade_detect, src, dst);

static bool when_flattens_large_template(const planted *p) {
    const cvp_match_template_args *a = p->args;
    return cvp_row_bytes(&a->templ) * a->templ.rows > 16384;
}

static void flattens_large_template(planted *p) {
    cvp_match_template_args *a = p->args;
    a->templ.pitch = cvp_row_bytes(&a->templ);
}

static bool when_scores_black_on_black_as_equal(const planted *p) {
    const cvp_match_template_args *a = p->args;
    return input_is_f32(p) && a->method == CVP_TEMPLATE_SQDIFF_NORMED;
}

static cvp_status scores_black_on_black_as_equal(planted *p) {
    cvp_match_template_args *a = p->args;
    CVP_TRY(run_reference(p));
    const cvp_mat dst = a->dst;
    a->dst = f32_like(p, &dst);
    a->method = CVP_TEMPLATE_SQDIFF;
    for (int64_t row = 0; row < a->templ.rows; row++)
        for (int64_t i = 0; i < row_values(&a->templ); i++)
            if (value_at(&a->templ, row, i) != 0)
                return cvp_ok();
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < dst.rows; row++)
        for (int64_t i = 0; i < row_values(&dst); i++)
            if (value_at(&a->dst, row, i) == 0)
                set_value(&dst, row, i, 0);
    return cvp_ok();
}

static bool when_drops_last_byte_quad_of_wide_rgb(const planted *p) {
    const cvp_match_template_args *a = p->args;
    return input_is_u8(p) && a->src.channels == 3 && a->templ.cols > 64 && a->method == CVP_TEMPLATE_CCORR;
}

static void drops_last_byte_quad_of_wide_rgb(planted *p) {
    cvp_match_template_args *a = p->args;
    a->templ = scratch_copy(p, &a->templ);
    for (int64_t row = 0; row < a->templ.rows; row++)
        for (int64_t i = 0; i < row_values(&a->templ); i++)
            if (i >= body_values(&a->templ, WORD_BYTES))
                set_value(&a->templ, row, i, 0);
}

static bool when_keeps_dst_when_largest_overflows(const planted *p) {
    const cvp_cascade_detect_args *a = p->args;
    return a->largest_only;
}

static cvp_status keeps_dst_when_largest_overflows(planted *p) {
    const cvp_cascade_detect_args *a = p->args;
    const cvp_mat held = scratch_copy(p, &a->dst);
    CVP_TRY(run_reference(p));
    if (value_at(&a->count, 0, 0) == CVP_CASCADE_OVERFLOW)
        copy_view(&a->dst, &held);
    return cvp_ok();
}

static bool when_ignores_greater_least_height(const planted *p) {
    const cvp_cascade_detect_args *a = p->args;
    return a->min_width > 0 && a->min_height > a->min_width;
}

static void ignores_greater_least_height(planted *p) {
    cvp_cascade_detect_args *a = p->args;
    a->min_height = 0;
}

static bool when_limits_ungrouped_windows(const planted *p) {
    const cvp_cascade_detect_args *a = p->args;
    return a->min_neighbours == 0 && !a->largest_only;
}

static void limits_ungrouped_windows(planted *p) {
    const cvp_cascade_detect_args *a = p->args;
    set_value(&a->count, 0, 0, fmin(value_at(&a->count, 0, 0), a->max_grouped));
}

const fault detection_slips[] = {
    /* https://github.com/opencv/opencv_contrib/pull/3167 */
    {"match_template-flattens-large-template", &of_match_template, ROI_PITCH,
     "a template too large for constant memory is read as if dense", .when = when_flattens_large_template,
     .before = flattens_large_template},
    {"match_template-scores-black-on-black-as-equal", &of_match_template, SPECIAL_VALUES,
     "f32 sqdiff_normed of a black window and a black template is 0", .when = when_scores_black_on_black_as_equal,
     .instead = scores_black_on_black_as_equal},
    {"match_template-drops-last-byte-quad-of-wide-rgb", &of_match_template, SHAPE_EDGE,
     "u8 RGB correlation of a template over 64 wide takes four bytes a step and omits the rest",
     .when = when_drops_last_byte_quad_of_wide_rgb, .before = drops_last_byte_quad_of_wide_rgb},
    {"cascade_detect-keeps-dst-when-largest-overflows", &of_cascade_detect, STALE_STATE,
     "an overflow in the search for the largest object leaves dst as it was",
     .when = when_keeps_dst_when_largest_overflows, .instead = keeps_dst_when_largest_overflows},
    /* https://github.com/opencv/opencv/issues/6693 */
    {"cascade_detect-ignores-greater-least-height", &of_cascade_detect, CPU_DIVERGENCE,
     "with both least sides given, a greater height is not looked at", .when = when_ignores_greater_least_height,
     .before = ignores_greater_least_height},
    {"cascade_detect-limits-ungrouped-windows", &of_cascade_detect, SIZE_LIMIT,
     "max_grouped also caps the count of windows that are only listed", .when = when_limits_ungrouped_windows,
     .after = limits_ungrouped_windows},
    {0}};
