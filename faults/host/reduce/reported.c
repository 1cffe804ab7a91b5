/* Faults of reductions and histograms, modelled on public reports. */
#include "faults/host/reported.h"

enum { UNROLLED = 4, SCAN_TILE = 2048, MOST_WIDE_BINS = 4096 };

static const subject sum = MASKED_SUBJECT(sum, src, sum), abs_sum = MASKED_SUBJECT(abs_sum, src, sum),
                     sqr_sum = MASKED_SUBJECT(sqr_sum, src, sum), min_max = MASKED_SUBJECT(min_max, src, values),
                     min_max_loc = MASKED_SUBJECT(min_max_loc, src, locations),
                     count_non_zero = SUBJECT(count_non_zero, src, count), integral = SUBJECT(integral, src, dst),
                     hist_even = SUBJECT(hist_even, src, histogram);

static bool is_plain(const planted *p, cvp_type type) {
    return p->input->type == type && p->input->channels == 1 && !has_mask(p);
}

static bool is_plain_s32(const planted *p) {
    return is_plain(p, CVP_S32);
}

static bool is_plain_s16(const planted *p) {
    return is_plain(p, CVP_S16);
}

static void adds_fours_in_32_bits(planted *p) {
    *p->input = scratch_copy(p, p->input);
    for (int64_t row = 0; row < p->input->rows; row++) {
        for (int64_t first = 0; first < body_values(p->input, UNROLLED); first += UNROLLED) {
            double total = 0;
            for (int64_t i = first; i < first + UNROLLED; i++) {
                total += value_at(p->input, row, i);
                set_value(p->input, row, i, 0);
            }
            set_value(p->input, row, first, wrapped_s32(total));
        }
    }
}

static bool masks_floats(const planted *p) {
    return has_mask(p) && holds_floats(p->input);
}

static void multiplies_by_mask(planted *p) {
    const int32_t channels = p->input->channels;
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < row_values(p->input); i++)
            if (value_at(p->mask, row, i / channels) == 0 && !isfinite(value_at(p->input, row, i)))
                set_value(p->output, 0, i % channels, (double)NAN);
}

static bool packs_s16_channels(const planted *p) {
    return p->input->type == CVP_S16 && p->input->channels % 2 == 0 && is_aligned(p->input, WORD_BYTES);
}

static double with_s16_magnitude(double value) {
    return fmax(value, -INT16_MAX);
}

static void wraps_pairs_of_squares(planted *p) {
    double total = value_at(p->output, 0, 0);
    for (int64_t row = 0; row < p->input->rows; row++)
        for (int64_t i = 0; i < body_values(p->input, VECTOR_BYTES / 2); i += 2)
            if (value_at(p->input, row, i) == INT16_MIN && value_at(p->input, row, i + 1) == INT16_MIN)
                total -= 0x1p32;
    set_value(p->output, 0, 0, total);
}

static bool masks_dense_input(const planted *p) {
    return has_mask(p) && is_dense(p->input);
}

static void takes_mask_as_dense(planted *p) {
    p->mask->pitch = cvp_row_bytes(p->mask);
}

static bool selects_nothing(const planted *p) {
    for (int64_t row = 0; row < p->mask->rows; row++)
        for (int64_t col = 0; col < p->mask->cols; col++)
            if (value_at(p->mask, row, col) != 0)
                return false;
    return has_mask(p);
}

static void keeps_earlier_extremes(planted *p) {
    if (selects_nothing(p))
        memcpy(p->output->data, p->state->first_field, 2 * sizeof(double));
    else
        memcpy(p->state->first_field, p->output->data, 2 * sizeof(double));
}

static void takes_origin_for_none(planted *p) {
    for (int64_t row = 0; row < 2; row++) {
        int64_t *place = cvp_row(p->output, row);
        if (place[0] == 0 && place[1] == 0)
            place[0] = place[1] = -1;
    }
}

static void carries_index_in_f32(planted *p) {
    const int64_t cols = p->input->cols;
    for (int64_t row = 0; row < 2; row++) {
        int64_t *place = cvp_row(p->output, row);
        if (place[0] < 0)
            continue;
        const int64_t index = (int64_t)through_f32((double)(place[1] * cols + place[0]));
        place[0] = index % cols;
        place[1] = index / cols;
    }
}

static bool input_is_f64(const planted *p) {
    return p->input->type == CVP_F64;
}

static double zero_if_high_word_is(double value) {
    return fabs(value) < 0x1p32 * DBL_TRUE_MIN ? 0 : value;
}

/* From the right, so that each tile still finds the true sums to its left. */
static void carries_one_tile(planted *p) {
    for (int64_t row = 1; row < p->output->rows; row++) {
        uint32_t *sums = cvp_row(p->output, row);
        for (int64_t col = p->input->cols; col > 2 * (int64_t)SCAN_TILE; col--)
            sums[col] -= sums[((col - 1) / SCAN_TILE - 1) * SCAN_TILE];
    }
}

static cvp_status bins_in_32_bits(planted *p) {
    const cvp_hist_even_args *args = p->args;
    const uint32_t range = (uint32_t)(args->upper - args->lower);
    int64_t *counts = args->histogram.data;
    clear_view(&args->histogram);
    for (int64_t row = 0; row < args->src.rows; row++) {
        for (int64_t col = 0; col < args->src.cols; col++) {
            const uint32_t offset = (uint32_t)((int32_t)value_at(&args->src, row, col) - args->lower);
            if (offset < range)
                counts[offset * (uint32_t)args->histogram.cols / range]++;
        }
    }
    return cvp_ok();
}

static bool has_many_bins(const planted *p) {
    return p->output->cols > MOST_WIDE_BINS;
}

const fault reported_reduce_faults[] = {
    /* https://github.com/opencv/opencv/issues/30002 */
    {"sum-adds-four-s32-in-32-bits", &sum, PRECISION, "one unmasked channel of s32 wraps within each four values",
     .when = is_plain_s32, .before = adds_fours_in_32_bits},
    {"sum-multiplies-floats-by-mask", &sum, MASK_EMPTY, "an unselected NaN or infinity makes the sum NaN",
     .when = masks_floats, .after = multiplies_by_mask},
    /* https://github.com/opencv/opencv_contrib/issues/4212 */
    {"abs_sum-saturates-packed-s16", &abs_sum, SPECIAL_VALUES, "in aligned pairs of channels, -32,768 counts as 32,767",
     .when = packs_s16_channels, .input_map = with_s16_magnitude},
    {"sqr_sum-wraps-pair-of-lowest-s16", &sqr_sum, SPECIAL_VALUES,
     "a multiply-add of two neighbouring -32,768 wraps at 32 bits", .when = is_plain_s16,
     .after = wraps_pairs_of_squares},
    /* https://github.com/opencv/opencv/pull/25669 */
    {"min_max-flattens-mask-with-source", &min_max, ROI_PITCH, "the mask of a dense source is taken to be dense too",
     .when = masks_dense_input, .before = takes_mask_as_dense},
    {"min_max-repeats-result-for-zero-mask", &min_max, STALE_STATE,
     "a mask that selects nothing gives the extremes of the call before", .after = keeps_earlier_extremes},
    /* https://github.com/opencv/opencv/pull/9208 */
    {"min_max_loc-takes-masked-origin-for-none", &min_max_loc, MASK_EMPTY,
     "with a mask, an extreme in the first pixel is located at -1", .when = has_mask, .after = takes_origin_for_none},
    {"min_max_loc-pairs-f32-value-with-f32-index", &min_max_loc, SIZE_LIMIT,
     "the index of an f32 travels beside it as a float, so is rounded past 2^24", .when = input_is_f32,
     .after = carries_index_in_f32},
    {"count_non_zero-tests-high-word-of-f64", &count_non_zero, SPECIAL_VALUES,
     "an f64 with bits in its low word alone is zero", .when = input_is_f64, .input_map = zero_if_high_word_is},
    {"integral-carries-one-tile-only", &integral, SIZE_LIMIT,
     "a tile of 2,048 columns gets the total of the one before, but of no earlier one", .after = carries_one_tile},
    /* https://github.com/NVIDIA/cub/pull/632 */
    {"hist_even-wraps-offset-times-bins", &hist_even, PRECISION, "the product for a value's bin has 32 bits",
     .instead = bins_in_32_bits},
    {"hist_even-halves-counters-for-many-bins", &hist_even, SIZE_LIMIT,
     "over 4,096 bins get 16-bit counters, to fit shared memory", .when = has_many_bins, .output_map = low_16_bits},
    {0}};
