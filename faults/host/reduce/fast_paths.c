/* Flaws in the specialised paths of reductions and histograms. */
#include "faults/host/fast_paths.h"

enum { BLOCK = 1024, LANES = 8, TILE = 256, BANDS = 8, SHARED_BINS = 4096, TWO_PASS_PIXELS = 2048 * BLOCK };

static const subject sum = MASKED_SUBJECT(sum, src, sum), abs_sum = MASKED_SUBJECT(abs_sum, src, sum),
                     sqr_sum = MASKED_SUBJECT(sqr_sum, src, sum), min_max = MASKED_SUBJECT(min_max, src, values),
                     min_max_loc = MASKED_SUBJECT(min_max_loc, src, values),
                     count = SUBJECT(count_non_zero, src, count), integral = SUBJECT(integral, src, dst),
                     hist = SUBJECT(hist_even, src, histogram);

static double flat_value(const cvp_mat *view, int64_t pixel) {
    return value_at(view, pixel / view->cols, pixel % view->cols);
}

static void add_to(const cvp_mat *view, int64_t index, double amount) {
    set_value(view, 0, index, value_at(view, 0, index) + amount);
}

static bool is_large_masked_rgb(const planted *p) {
    return p->input->channels == 3 && has_mask(p) && pixels_of(p->input) > TWO_PASS_PIXELS;
}

static void drops_late_partials(planted *p) {
    *p->mask = scratch_copy(p, p->mask);
    memset((uint8_t *)p->mask->data + TWO_PASS_PIXELS, 0, (size_t)(pixels_of(p->mask) - TWO_PASS_PIXELS));
}

static bool is_f32_quad_frame(const planted *p) {
    return has_format(p->input, CVP_F32, 4) && is_frame(p->input) && !has_mask(p) && is_aligned(p->input, VECTOR_BYTES);
}

static void sums_rows_in_f32(planted *p) {
    clear_view(p->output);
    for (int64_t row = 0; row < p->input->rows; row++) {
        float partial[4] = {0};
        for (int64_t i = 0; i < row_values(p->input); i++)
            partial[i % 4] += fabsf((float)value_at(p->input, row, i));
        for (int32_t channel = 0; channel < 4; channel++)
            add_to(p->output, channel, (double)partial[channel]);
    }
}

static bool is_unmasked_u8_rgb(const planted *p) {
    return has_format(p->input, CVP_U8, 3) && !has_mask(p) && p->input->cols >= BLOCK;
}

static void wraps_band_squares(planted *p) {
    enum { BAND_ROWS = 32 };
    clear_view(p->output);
    for (int64_t top = 0; top < p->input->rows; top += BAND_ROWS) {
        uint32_t partial[3] = {0};
        for (int64_t row = top; row < cvp_min(top + BAND_ROWS, p->input->rows); row++) {
            const uint8_t *values = cvp_row(p->input, row);
            for (int64_t i = 0; i < row_values(p->input); i++)
                partial[i % 3] += (uint32_t)(values[i] * values[i]);
        }
        for (int32_t channel = 0; channel < 3; channel++)
            add_to(p->output, channel, partial[channel]);
    }
}

static bool is_f32_frame(const planted *p) {
    return input_is_f32(p) && is_frame(p->input);
}

static bool is_masked_float_frame(const planted *p) {
    return holds_floats(p->input) && is_frame(p->input) && has_mask(p);
}

static void merges_empty_blocks(planted *p) {
    for (int64_t first = 0; first < pixels_of(p->mask); first += BLOCK) {
        bool selects = false;
        for (int64_t i = first; !selects && i < cvp_min(first + BLOCK, pixels_of(p->mask)); i++)
            selects = flat_value(p->mask, i) != 0;
        if (!selects && value_at(p->output, 0, 1) < 0)
            set_value(p->output, 0, 1, 0);
    }
}

static void loses_blocks_led_by_nan(planted *p) {
    keeps_input(p);
    float *values = p->input->data;
    for (int64_t i = 0; i < pixels_of(p->input); i++)
        if (isnan(values[i - i % BLOCK]))
            values[i] = NAN;
}

static bool is_unmasked_u16_frame(const planted *p) {
    return input_is_u16(p) && is_frame(p->input) && !has_mask(p);
}

static void prefers_left_tile(planted *p) {
    const cvp_min_max_loc_args *a = p->args;
    const int64_t top = (int64_t)value_at(&a->locations, 1, 1);
    const int64_t end = (int64_t)value_at(&a->locations, 1, 0) / TILE * TILE;
    for (int64_t row = top; row < cvp_min(cvp_round_up(top + 1, LANES), a->src.rows); row++) {
        for (int64_t col = 0; col < end; col++) {
            if (value_at(&a->src, row, col) != value_at(&a->values, 0, 1))
                continue;
            set_value(&a->locations, 1, 0, (double)col);
            set_value(&a->locations, 1, 1, (double)row);
            return;
        }
    }
}

static bool is_dense_16_bit(const planted *p) {
    return cvp_type_size(p->input->type) == 2 && is_dense(p->input);
}

static void wraps_full_lanes(planted *p) {
    const int64_t steps = UINT16_MAX + 1, span = steps * LANES;
    for (int64_t first = 0; first + span <= pixels_of(p->input); first += span) {
        for (int64_t lane = 0; lane < LANES; lane++) {
            int64_t step = 0;
            while (step < steps && flat_value(p->input, first + step * LANES + lane) != 0)
                step++;
            if (step == steps)
                add_to(p->output, 0, -(double)steps);
        }
    }
}

static bool is_tall_frame(const planted *p) {
    return p->input->rows > (int64_t)BANDS * TILE && is_frame(p->input);
}

static void wraps_band_totals(planted *p) {
    const int64_t band = cvp_ceil_div(p->input->rows, BANDS), cols = p->input->cols;
    uint32_t *totals = scratch(p, cols * WORD_BYTES), *lost = scratch(p, cols * WORD_BYTES);
    for (int64_t row = 0; row < p->input->rows; row++) {
        const uint8_t *from = cvp_row(p->input, row);
        uint32_t *to = cvp_row(p->output, row + 1), missing = 0;
        for (int64_t col = 0; col < cols; col++) {
            if (row % band == 0) {
                lost[col] += totals[col] - (uint16_t)totals[col];
                totals[col] = 0;
            }
            totals[col] += from[col];
            missing += lost[col];
            to[col + 1] -= missing;
        }
    }
}

static bool is_u16_frame(const planted *p) {
    return input_is_u16(p) && is_frame(p->input);
}

static void bins_by_f32_scale(planted *p) {
    const cvp_hist_even_args *a = p->args;
    const float scale = (float)a->histogram.cols / (float)(a->upper - a->lower);
    int64_t *bins = a->histogram.data;
    clear_view(p->output);
    for (int64_t i = 0; i < pixels_of(&a->src); i++) {
        const int32_t value = (int32_t)flat_value(&a->src, i);
        if (value >= a->lower && value < a->upper)
            bins[cvp_min((int64_t)((float)(value - a->lower) * scale), a->histogram.cols - 1)]++;
    }
}

static bool has_many_s16_bins(const planted *p) {
    return p->input->type == CVP_S16 && p->output->cols > SHARED_BINS;
}

static void counts_upper_level(planted *p) {
    const cvp_hist_even_args *a = p->args;
    for (int64_t i = 0; i < pixels_of(&a->src); i++)
        if (flat_value(&a->src, i) == a->upper)
            add_to(p->output, p->output->cols - 1, 1);
}

static bool is_whole_u8_histogram(const planted *p) {
    const cvp_hist_even_args *a = p->args;
    const bool is_whole = a->lower == 0 && a->upper == UINT8_MAX + 1 && a->histogram.cols == a->upper;
    return input_is_u8(p) && is_whole && is_frame(p->input) && is_aligned(p->input, VECTOR_BYTES);
}

static void wraps_runs(planted *p) {
    for (int64_t row = 0; row < p->input->rows; row++) {
        const uint8_t *values = cvp_row(p->input, row);
        int64_t run = 1;
        for (int64_t col = 1; col < p->input->cols; col++) {
            run = values[col] == values[col - 1] ? run + 1 : 1;
            if (run % (UINT8_MAX + 1) == 0)
                add_to(p->output, values[col], -(UINT8_MAX + 1));
        }
    }
}

const fault fast_path_reduce_faults[] = {
    {"sum-merges-1024-masked-rgb-partials", &sum, SIZE_LIMIT,
     "the second pass of a masked RGB sum reads only 1,024 blocks of 2,048 pixels", .when = is_large_masked_rgb,
     .before = drops_late_partials},
    /* https://github.com/LuminanceHDR/LuminanceHDR/issues/146 */
    {"abs_sum-adds-quad-rows-in-f32", &abs_sum, PRECISION,
     "the rows of an aligned f32 frame of four channels are summed in f32", .when = is_f32_quad_frame,
     .after = sums_rows_in_f32},
    /* https://github.com/opencv/opencv/issues/30002 */
    {"sqr_sum-wraps-bright-rgb-bands", &sqr_sum, SIZE_LIMIT, "32 rows of wide u8 RGB share a 32-bit sum of squares",
     .when = is_unmasked_u8_rgb, .after = wraps_band_squares},
    {"min_max-merges-zero-of-masked-out-block", &min_max, MASK_EMPTY,
     "a block of a float frame that selects nothing offers 0 as its maximum", .when = is_masked_float_frame,
     .after = merges_empty_blocks},
    /* https://github.com/pytorch/pytorch/issues/1810 */
    {"min_max-seeds-block-with-nan", &min_max, SPECIAL_VALUES,
     "a block of an f32 frame is lost if its first value is NaN", .when = is_f32_frame,
     .before = loses_blocks_led_by_nan},
    /* https://github.com/pytorch/pytorch/issues/10370 */
    {"min_max_loc-breaks-ties-by-tile", &min_max_loc, ORDER_DEPENDENCE,
     "equal maxima of a u16 frame are ranked by their tile of 256 x 8", .when = is_unmasked_u16_frame,
     .after = prefers_left_tile},
    /* https://github.com/opencv/opencv/issues/13706 */
    {"count_non_zero-empties-lanes-one-step-late", &count, SIZE_LIMIT,
     "a 16-bit lane that meets no zero in 65,536 steps wraps", .when = is_dense_16_bit, .after = wraps_full_lanes},
    /* https://github.com/opencv/opencv/pull/844 */
    {"integral-carries-band-columns-in-16-bits", &integral, SIZE_LIMIT,
     "a tall frame goes in eight bands, whose column totals have 16 bits", .when = is_tall_frame,
     .after = wraps_band_totals},
    {"hist_even-scales-u16-frames-in-f32", &hist, PRECISION,
     "u16 frames are binned by a product in f32, which misses edges", .when = is_u16_frame, .after = bins_by_f32_scale},
    {"hist_even-closes-last-of-many-s16-bins", &hist, SHAPE_EDGE,
     "with over 4,096 bins, an s16 value equal to upper is counted", .when = has_many_s16_bins,
     .after = counts_upper_level},
    {"hist_even-counts-runs-in-a-byte", &hist, SIZE_LIMIT,
     "runs of equal pixels in an aligned u8 frame are counted in 8 bits", .when = is_whole_u8_histogram,
     .after = wraps_runs},
    {0}};
