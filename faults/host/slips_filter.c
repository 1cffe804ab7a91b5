/* Slips of the kind that fast paths make, in filters and connectivity. */
#include "faults/host/reported.h"

static const subject of_box_filter = SUBJECT(box_filter, src, dst);
static const subject of_filter2d = SUBJECT(filter2d, src, dst);
static const subject of_sep_filter2d = SUBJECT(sep_filter2d, src, dst);
static const subject of_nl_means = SUBJECT(nl_means, src, dst);
static const subject of_connectivity_mask = SUBJECT(connectivity_mask, src, dst);

static bool when_shifts_negative_ties_up(const planted *p) {
    const cvp_box_filter_args *a = p->args;
    return a->dst.type == CVP_S16 && a->width * a->height >= 16 &&
           (a->width * a->height & (a->width * a->height - 1)) == 0;
}

static cvp_status shifts_negative_ties_up(planted *p) {
    cvp_box_filter_args *a = p->args;
    const cvp_mat dst = a->dst;
    a->dst = f32_like(p, &dst);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < dst.rows; row++)
        for (int64_t i = 0; i < row_values(&dst); i++) {
            const double mean = value_at(&a->dst, row, i);
            set_value(&dst, row, i, mean < 0 ? half_up(mean) : mean);
        }
    return cvp_ok();
}

static bool when_centres_column_window(const planted *p) {
    const cvp_box_filter_args *a = p->args;
    return a->width == 1 && a->src.channels > 1;
}

static void centres_column_window(planted *p) {
    cvp_box_filter_args *a = p->args;
    a->anchor_y = -1;
}

static bool when_sums_whole_taps_in_16_bits(const planted *p) {
    const cvp_filter2d_args *a = p->args;
    return a->dst.type == CVP_U8;
}

static cvp_status sums_whole_taps_in_16_bits(planted *p) {
    cvp_filter2d_args *a = p->args;
    for (int64_t row = 0; row < a->kernel.rows; row++)
        for (int64_t i = 0; i < row_values(&a->kernel); i++) {
            const double tap = value_at(&a->kernel, row, i);
            if (tap != floor(tap) || fabs(tap) > INT8_MAX)
                return run_reference(p);
        }
    const cvp_mat dst = a->dst;
    a->dst = f32_like(p, &dst);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < dst.rows; row++)
        for (int64_t i = 0; i < row_values(&dst); i++)
            set_value(&dst, row, i, (int16_t)(int32_t)value_at(&a->dst, row, i));
    return cvp_ok();
}

static bool when_folds_by_first_row(const planted *p) {
    const cvp_filter2d_args *a = p->args;
    return a->kernel.cols >= 3 && a->kernel.rows >= 3;
}

static void folds_by_first_row(planted *p) {
    cvp_filter2d_args *a = p->args;
    const int64_t last = a->kernel.cols - 1;
    for (int64_t i = 0; i < last; i++)
        if (value_at(&a->kernel, 0, i) != value_at(&a->kernel, 0, last - i))
            return;
    a->kernel = scratch_copy(p, &a->kernel);
    for (int64_t row = 0; row < a->kernel.rows; row++)
        for (int64_t i = 0; i < row_values(&a->kernel); i++)
            if (2 * i > last)
                set_value(&a->kernel, row, i, value_at(&a->kernel, row, last - i));
}

static bool when_skips_column_pass_of_one_tap(const planted *p) {
    const cvp_sep_filter2d_args *a = p->args;
    return a->kernel_y.cols == 1 && a->src.type != a->dst.type;
}

static void skips_column_pass_of_one_tap(planted *p) {
    cvp_sep_filter2d_args *a = p->args;
    a->kernel_y = scratch_copy(p, &a->kernel_y);
    set_value(&a->kernel_y, 0, 0, 1);
}

static bool when_shares_anchor_of_equal_long_kernels(const planted *p) {
    const cvp_sep_filter2d_args *a = p->args;
    return a->kernel_x.cols == a->kernel_y.cols && a->kernel_x.cols > 7;
}

static void shares_anchor_of_equal_long_kernels(planted *p) {
    cvp_sep_filter2d_args *a = p->args;
    a->anchor_y = a->anchor_x;
}

static bool when_cuts_block_to_search(const planted *p) {
    const cvp_nl_means_args *a = p->args;
    return a->src.channels > 1 && a->block > a->search;
}

static void cuts_block_to_search(planted *p) {
    cvp_nl_means_args *a = p->args;
    a->block = a->search;
}

static bool when_counts_padding_channel(const planted *p) {
    const cvp_nl_means_args *a = p->args;
    return a->src.channels == 3 && a->block > 15;
}

static void counts_padding_channel(planted *p) {
    cvp_nl_means_args *a = p->args;
    a->h *= sqrt(4.0 / 3);
}

static bool when_joins_equal_infinities(const planted *p) {
    const cvp_connectivity_mask_args *a = p->args;
    return input_is_f32(p) && a->lo[0] >= 0 && a->hi[0] >= 0;
}

static void joins_equal_infinities(planted *p) {
    const cvp_connectivity_mask_args *a = p->args;
    for (int64_t row = 0; row < a->src.rows; row++)
        for (int64_t i = 0; i < row_values(&a->src); i++)
            if (i > 0 && value_at(&a->src, row, i) == value_at(&a->src, row, i - 1)) {
                uint8_t *bits = cvp_row(&a->dst, row);
                bits[i] |= CVP_CONNECTED_LEFT;
                bits[i - 1] |= CVP_CONNECTED_RIGHT;
            }
}

static bool when_rounds_limits_of_u16_colours(const planted *p) {
    const cvp_connectivity_mask_args *a = p->args;
    return input_is_u16(p) && a->src.channels > 1;
}

static void rounds_limits_of_u16_colours(planted *p) {
    cvp_connectivity_mask_args *a = p->args;
    for (int32_t c = 0; c < a->src.channels; c++) {
        a->lo[c] = rint(a->lo[c]);
        a->hi[c] = rint(a->hi[c]);
    }
}

const fault filter_slips[] = {{"box_filter-shifts-negative-ties-up", &of_box_filter, PRECISION,
                               "s16 windows of 16 or more pixels, a power of two, add a half and shift when negative",
                               .when = when_shifts_negative_ties_up, .instead = shifts_negative_ties_up},
                              {"box_filter-centres-column-window", &of_box_filter, SHAPE_EDGE,
                               "a window one pixel wide takes a kernel that has no anchor",
                               .when = when_centres_column_window, .before = centres_column_window},
                              /* https://github.com/opencv/opencv/issues/20121 */
                              {"filter2d-sums-whole-taps-in-16-bits", &of_filter2d, PRECISION,
                               "u8 under whole taps that fit a byte is summed in 16-bit lanes",
                               .when = when_sums_whole_taps_in_16_bits, .instead = sums_whole_taps_in_16_bits},
                              {"filter2d-folds-by-first-row", &of_filter2d, CPU_DIVERGENCE,
                               "a kernel whose first row is symmetric is folded in all rows",
                               .when = when_folds_by_first_row, .before = folds_by_first_row},
                              {"sep_filter2d-skips-column-pass-of-one-tap", &of_sep_filter2d, SHAPE_EDGE,
                               "a column kernel of one tap is taken for the identity when widening",
                               .when = when_skips_column_pass_of_one_tap, .before = skips_column_pass_of_one_tap},
                              {"sep_filter2d-shares-anchor-of-equal-long-kernels", &of_sep_filter2d, CPU_DIVERGENCE,
                               "two long kernels of one length share an anchor",
                               .when = when_shares_anchor_of_equal_long_kernels,
                               .before = shares_anchor_of_equal_long_kernels},
                              /* https://github.com/opencv/opencv_contrib/issues/2617 */
                              {"nl_means-cuts-block-to-search", &of_nl_means, SHAPE_EDGE,
                               "with several channels, a block larger than the search window is cut to it",
                               .when = when_cuts_block_to_search, .before = cuts_block_to_search},
                              {"nl_means-counts-padding-channel", &of_nl_means, CPU_DIVERGENCE,
                               "large blocks of RGB are padded to four channels, and the mean is taken over all four",
                               .when = when_counts_padding_channel, .before = counts_padding_channel},
                              {"connectivity_mask-joins-equal-infinities", &of_connectivity_mask, SPECIAL_VALUES,
                               "equal f32 neighbours in a row connect without a subtraction, infinities too",
                               .when = when_joins_equal_infinities, .after = joins_equal_infinities},
                              {"connectivity_mask-rounds-limits-of-u16-colours", &of_connectivity_mask, PRECISION,
                               "limits for u16 of several channels are rounded to the nearest whole number",
                               .when = when_rounds_limits_of_u16_colours, .before = rounds_limits_of_u16_colours},
                              {0}};
