/* Faults of template matching and cascades, modelled on public reports. */
#include "faults/host/reported.h"

static const subject match_template = SUBJECT(match_template, src, dst), cascade = SUBJECT(cascade_detect, src, dst);

static bool correlates_bytes(const planted *p) {
    const cvp_match_template_args *args = p->args;
    return input_is_u8(p) && args->method == CVP_TEMPLATE_CCORR;
}

static bool has_flat_first_channel(const planted *p) {
    const cvp_match_template_args *args = p->args;
    if (args->method != CVP_TEMPLATE_CCOEFF_NORMED || input_is_empty(p))
        return false;
    for (int64_t row = 0; row < args->templ.rows; row++)
        for (int64_t i = 0; i < row_values(&args->templ); i += args->templ.channels)
            if (value_at(&args->templ, row, i) != value_at(&args->templ, 0, 0))
                return false;
    return true;
}

static double one_if_finite(double value) {
    return isfinite(value) ? 1 : value;
}

static bool normalises_floats(const planted *p) {
    const cvp_match_template_args *args = p->args;
    return input_is_f32(p) && args->method == CVP_TEMPLATE_CCORR_NORMED;
}

/* The root is the plain score over the normalised one. */
static cvp_status takes_small_root_for_zero(planted *p) {
    cvp_match_template_args plain = *(cvp_match_template_args *)p->args;
    plain.method = CVP_TEMPLATE_CCORR;
    plain.dst = f32_like(p, p->output);
    CVP_TRY(cvp_ref_match_template(&plain));
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < plain.dst.rows; row++)
        for (int64_t col = 0; col < plain.dst.cols; col++)
            if (fabs(value_at(&plain.dst, row, col)) < (double)FLT_EPSILON * fabs(value_at(p->output, row, col)))
                set_value(p->output, row, col, 0);
    return cvp_ok();
}

static void overflows_when_full(planted *p) {
    cvp_cascade_detect_args *args = p->args;
    if (args->max_grouped > 1)
        args->max_grouped--;
}

static void drops_third_tilted_rectangle(planted *p) {
    cvp_cascade *compiled = &((cvp_cascade_detect_args *)p->args)->cascade;
    compiled->words = scratch_copy(p, &compiled->words);
    cvp_cascade_stage *stages = (cvp_cascade_stage *)((cvp_cascade_shape *)compiled->words.data + 1);
    cvp_cascade_node *nodes = (cvp_cascade_node *)(stages + compiled->shape.stages);
    for (int32_t i = 0; i < compiled->shape.nodes; i++)
        if (nodes[i].tilted == 1 && fabsf(nodes[i].weights[2]) <= CVP_CASCADE_MAX_WEIGHT)
            nodes[i].weights[2] = 0;
}

const fault reported_detection_faults[] = {
    /* https://github.com/opencv/opencv/pull/20263 */
    {"match_template-wraps-u8-correlation", &match_template, PRECISION, "ccorr of u8 is summed in 32 unsigned bits",
     .when = correlates_bytes, .output_map = low_32_bits},
    /* https://github.com/opencv/opencv/issues/5688 */
    {"match_template-judges-flatness-by-first-channel", &match_template, SPECIAL_VALUES,
     "ccoeff_normed takes a template for flat if its first channel is", .when = has_flat_first_channel,
     .output_map = one_if_finite},
    /* https://github.com/opencv/opencv/pull/12916 */
    {"match_template-takes-small-root-for-zero", &match_template, PRECISION,
     "ccorr_normed of f32 is 0 where its root is below f32's epsilon", .when = normalises_floats,
     .instead = takes_small_root_for_zero},
    {"cascade_detect-overflows-when-just-full", &cascade, SIZE_LIMIT, "exactly `max_grouped` windows are too many",
     .before = overflows_when_full},
    /* https://github.com/opencv/opencv/issues/6693 */
    {"cascade_detect-drops-third-tilted-rectangle", &cascade, CPU_DIVERGENCE, "a tilted feature has two rectangles",
     .before = drops_third_tilted_rectangle},
    {0}};
