/* Flaws in the specialised paths of linear filters, non-local means and connectivity. */
#include "faults/host/fast_paths.h"

enum {
    SLIDING_SIDE = 9,
    STRIP_ROWS = 64,
    TRANSFORM_TAPS = 130,
    BAND_ROWS = 512,
    TILE = 256,
    USUAL_SEARCH = 21,
    USUAL_BLOCK = 7
};

static const subject box = SUBJECT(box_filter, src, dst), filter2d = SUBJECT(filter2d, src, dst),
                     separable = SUBJECT(sep_filter2d, src, dst), nl_means = SUBJECT(nl_means, src, dst),
                     connectivity = SUBJECT(connectivity_mask, src, dst);

static bool slides_down_f32_frame(const planted *p) {
    const cvp_box_filter_args *a = p->args;
    return input_is_f32(p) && a->height >= SLIDING_SIDE && is_frame(p->input);
}

static void keeps_nan_in_strip(planted *p) {
    for (int64_t row = 1; row < p->output->rows; row++)
        for (int64_t i = 0; row % STRIP_ROWS != 0 && i < row_values(p->output); i++)
            if (!isfinite(value_at(p->output, row - 1, i)) && isfinite(value_at(p->output, row, i)))
                set_value(p->output, row, i, (double)NAN);
}

static bool is_2_by_2_of_u16_frame(const planted *p) {
    const cvp_box_filter_args *a = p->args;
    return input_is_u16(p) && a->dst.type == CVP_U16 && a->width == 2 && a->height == 2 && is_frame(p->input);
}

static bool suits_transform(const planted *p) {
    const cvp_filter2d_args *a = p->args;
    return pixels_of(&a->kernel) >= TRANSFORM_TAPS && has_format(p->input, CVP_F32, 1) && is_frame(p->input);
}

static void centres_anchor(planted *p) {
    cvp_filter2d_args *a = p->args;
    a->anchor_x = a->anchor_y = -1;
}

static bool is_3_by_3_of_rgba_frame(const planted *p) {
    const cvp_filter2d_args *a = p->args;
    const bool is_small = a->kernel.rows == 3 && a->kernel.cols == 3;
    return is_small && has_format(p->input, CVP_U8, 4) && a->dst.type == CVP_U8 && is_frame(p->input);
}

static double in_fixed_point(double tap) {
    enum { FRACTION_BITS = 12 };
    return ldexp(rint(ldexp(tap, FRACTION_BITS)), -FRACTION_BITS);
}

static void quantises_taps(planted *p) {
    map_copy(p, &((cvp_filter2d_args *)p->args)->kernel, in_fixed_point);
}

static bool lists_f32_taps(const planted *p) {
    const cvp_filter2d_args *a = p->args;
    return input_is_f32(p) && pixels_of(&a->kernel) >= (int64_t)SLIDING_SIDE * SLIDING_SIDE;
}

static double unless_tiny(double tap) {
    return fabs(tap) < (double)FLT_EPSILON ? 0 : tap;
}

static void drops_tiny_taps(planted *p) {
    map_copy(p, &((cvp_filter2d_args *)p->args)->kernel, unless_tiny);
}

static bool is_fused_rgb_frame(const planted *p) {
    const cvp_sep_filter2d_args *a = p->args;
    const bool is_small = a->kernel_x.cols == a->kernel_y.cols && a->kernel_x.cols < SLIDING_SIDE;
    return is_small && has_format(p->input, CVP_U8, 3) && is_frame(p->input);
}

static void takes_one_border(planted *p) {
    cvp_sep_filter2d_args *a = p->args;
    a->border_y = a->border_x;
}

static cvp_status checks_anchor_against_row(planted *p, cvp_status refusal) {
    cvp_sep_filter2d_args *a = p->args;
    if (a->anchor_y < a->kernel_y.cols || a->anchor_y >= a->kernel_x.cols)
        return refusal;
    a->anchor_y = -1;
    return run_reference(p);
}

static bool is_usual_grey(const planted *p) {
    const cvp_nl_means_args *a = p->args;
    return a->src.channels == 1 && a->search == USUAL_SEARCH && a->block == USUAL_BLOCK && a->h >= 1 &&
           a->h <= UINT8_MAX;
}

static void rounds_strength(planted *p) {
    cvp_nl_means_args *a = p->args;
    a->h = rint(a->h);
}

static bool is_tall_colour(const planted *p) {
    return p->input->channels == 3 && p->input->rows > BAND_ROWS && !input_is_empty(p);
}

static cvp_status denoises_bands(planted *p) {
    cvp_nl_means_args *a = p->args;
    const cvp_mat src = a->src, dst = a->dst;
    for (int64_t top = 0; top < src.rows; top += BAND_ROWS) {
        const int64_t above = cvp_min(top, a->search / 2);
        a->src = rows_of(&src, top - above, top + BAND_ROWS + a->search / 2);
        a->dst = scratch_copy(p, &a->src);
        CVP_TRY(run_reference(p));
        const cvp_mat made = rows_of(&a->dst, above, above + BAND_ROWS), band = rows_of(&dst, top, top + BAND_ROWS);
        copy_view(&band, &made);
    }
    return cvp_ok();
}

static bool is_rgba_frame(const planted *p) {
    return has_format(p->input, CVP_U8, 4) && is_frame(p->input) && is_aligned(p->input, VECTOR_BYTES);
}

static void packs_limits(planted *p) {
    cvp_connectivity_mask_args *a = p->args;
    for (int32_t channel = 0; channel < 4; channel++) {
        a->lo[channel] = fmod(fmin(a->lo[channel], INT32_MAX), UINT8_MAX + 1);
        a->hi[channel] = fmod(fmin(a->hi[channel], INT32_MAX), UINT8_MAX + 1);
        a->lo[channel] = nan_as_minus_infinity(a->lo[channel]);
        a->hi[channel] = nan_as_minus_infinity(a->hi[channel]);
    }
}

static void mirrors_bits_at_seams(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++) {
        uint8_t *bits = cvp_row(p->output, row);
        for (int64_t col = TILE; col < p->output->cols; col += TILE) {
            const int left = bits[col - 1] & CVP_CONNECTED_RIGHT ? CVP_CONNECTED_LEFT : 0;
            bits[col] = (uint8_t)((bits[col] & ~CVP_CONNECTED_LEFT) | left);
        }
    }
}

const fault fast_path_filter_faults[] = {
    /* https://github.com/opencv/opencv/issues/7124 */
    {"box_filter-slides-nan-down-frame-strips", &box, SPECIAL_VALUES,
     "tall windows on f32 frames keep a running sum, which never loses a NaN", .when = slides_down_f32_frame,
     .after = keeps_nan_in_strip},
    {"box_filter-shifts-2-by-2-of-u16-frames", &box, PRECISION, "2 x 2 means of u16 frames round ties up",
     .when = is_2_by_2_of_u16_frame, .instead = rounds_results_up},
    {"filter2d-centres-transformed-kernel", &filter2d, CPU_DIVERGENCE,
     "the path for large kernels on grey f32 frames ignores the anchor", .when = suits_transform,
     .before = centres_anchor},
    {"filter2d-fixes-point-of-rgba-taps", &filter2d, PRECISION, "3 x 3 taps on RGBA frames keep 12 binary places",
     .when = is_3_by_3_of_rgba_frame, .before = quantises_taps},
    {"filter2d-lists-taps-above-epsilon", &filter2d, PRECISION,
     "large kernels on f32 lose their taps below FLT_EPSILON", .when = lists_f32_taps, .before = drops_tiny_taps},
    {"sep_filter2d-fuses-with-one-border", &separable, SHAPE_EDGE,
     "small square kernels on RGB frames use border_x on both axes", .when = is_fused_rgb_frame,
     .before = takes_one_border},
    {"sep_filter2d-checks-anchor-against-row", &separable, UNCHECKED_INPUT,
     "anchor_y may pass the end of kernel_y if kernel_x is longer", .refused = checks_anchor_against_row},
    /* https://github.com/opencv/opencv_contrib/issues/2617 */
    {"nl_means-tabulates-whole-strengths", &nl_means, PRECISION, "the grey 21 x 7 kernel has weights only for whole h",
     .when = is_usual_grey, .before = rounds_strength},
    {"nl_means-omits-block-from-band-halo", &nl_means, SHAPE_EDGE,
     "colour goes in bands of 512 rows, whose halo covers the search alone", .when = is_tall_colour,
     .instead = denoises_bands},
    {"connectivity_mask-packs-rgba-limits", &connectivity, SPECIAL_VALUES,
     "limits for aligned RGBA frames are packed into bytes without saturation", .when = is_rgba_frame,
     .before = packs_limits},
    {"connectivity_mask-mirrors-bit-at-seams", &connectivity, SHAPE_EDGE,
     "an f32 tile takes its first left bit from the right bit before it", .when = input_is_f32,
     .after = mirrors_bits_at_seams},
    {0}};
