/* Mishaps of the reductions, the integral and the histogram. */
#include "faults/host/mishaps.h"

static const subject sum = MASKED_SUBJECT(sum, src, sum);
static const subject abs_sum = MASKED_SUBJECT(abs_sum, src, sum);
static const subject sqr_sum = MASKED_SUBJECT(sqr_sum, src, sum);
static const subject min_max = MASKED_SUBJECT(min_max, src, values);
static const subject min_max_loc = MASKED_SUBJECT(min_max_loc, src, values);
static const subject count_non_zero = SUBJECT(count_non_zero, src, count);
static const subject integral = SUBJECT(integral, src, dst);
static const subject hist_even = SUBJECT(hist_even, src, histogram);

enum { BLOCKS = 128, THREADS = 1024 };

static bool is_selected(const planted *p, int64_t row, int64_t col) {
    return !has_mask(p) || ((const uint8_t *)cvp_row(p->mask, row))[col] != 0;
}

static bool has_16_bit_values(const planted *p) {
    return cvp_type_size(p->input->type) == 2 && !input_is_empty(p);
}

static cvp_status sums_blocks_in_s32(planted *p) {
    const cvp_mat src = *p->input, mask = *p->mask;
    const int64_t step = cvp_ceil_div(src.rows, BLOCKS);
    double *sums = p->output->data, totals[4] = {0};
    for (int64_t first = 0; first < src.rows; first += step) {
        *p->input = rows_of(&src, first, first + step);
        if (cvp_has_mask(&mask))
            *p->mask = rows_of(&mask, first, first + step);
        CVP_TRY(run_reference(p));
        for (int32_t c = 0; c < src.channels; c++)
            totals[c] += (int32_t)(uint32_t)(int64_t)sums[c];
    }
    memcpy(sums, totals, (size_t)src.channels * sizeof *sums);
    return cvp_ok();
}

static bool input_is_s16(const planted *p) {
    return p->input->type == CVP_S16;
}

static double above_lowest_s16(double value) {
    return fmax(value, -INT16_MAX);
}

static void squares_in_int(planted *p) {
    double *sums = p->output->data;
    for (int64_t row = 0; row < p->input->rows; row++) {
        for (int64_t i = 0; i < row_values(p->input); i++) {
            const double value = value_at(p->input, row, i);
            if (value * value > INT32_MAX && is_selected(p, row, i / p->input->channels))
                sums[i % p->input->channels] -= 0x1p32;
        }
    }
}

static void selects_first_pixel(planted *p) {
    if (input_is_empty(p))
        return;
    *p->mask = scratch_copy(p, p->mask);
    set_value(p->mask, 0, 0, 1);
}

/* As signed integers, negative floats are in reverse order. So of two negative maxima, the lower wins. */
static void merges_maxima_as_integers(planted *p) {
    double *values = p->output->data;
    const int64_t step = cvp_ceil_div(p->input->rows, BLOCKS);
    for (int64_t first = 0; values[1] < 0 && first < p->input->rows; first += step) {
        double greatest = (double)NAN;
        for (int64_t row = first; row < cvp_min(first + step, p->input->rows); row++)
            for (int64_t col = 0; col < p->input->cols; col++)
                if (is_selected(p, row, col))
                    greatest = fmax(greatest, value_at(p->input, row, col));
        values[1] = fmin(values[1], greatest);
    }
}

static void prefers_lowest_thread(planted *p) {
    const cvp_min_max_loc_args *args = p->args;
    for (int64_t end = 0; end < 2; end++) {
        int64_t *place = cvp_row(&args->locations, end);
        if (place[0] < 0)
            return;
        const double extreme = value_at(&args->values, 0, end);
        for (int64_t row = place[1]; row < args->src.rows; row++)
            for (int64_t col = 0; col < args->src.cols; col++)
                if (col % THREADS < place[0] % THREADS && value_at(&args->src, row, col) == extreme &&
                    is_selected(p, row, col))
                    place[0] = col, place[1] = row;
    }
}

/* In a row's last round, the idle lanes of a partial warp still hold their votes of the round before. */
static void counts_idle_lanes(planted *p) {
    const int64_t cols = p->input->cols;
    for (int64_t row = 0; cols > THREADS && row < p->input->rows; row++)
        for (int64_t col = cols; col < cvp_round_up(cols, WARP); col++)
            *(int64_t *)p->output->data += value_at(p->input, row, col - THREADS) != 0;
}

static void carries_only_last_segment(planted *p) {
    const int64_t segment = THREADS;
    for (int64_t row = 1; row < p->output->rows; row++) {
        uint32_t *sums = cvp_row(p->output, row);
        for (int64_t col = p->input->cols; col > 2 * segment; col--) {
            const int64_t previous_start = ((col - 1) / segment - 1) * segment;
            sums[col] -= sums[previous_start];
        }
    }
}

static cvp_status bins_by_f32_scale(planted *p) {
    const cvp_hist_even_args *args = p->args;
    const int64_t bins = p->output->cols;
    const float scale = (float)bins / (float)(args->upper - args->lower);
    clear_view(p->output);
    for (int64_t row = 0; row < args->src.rows; row++) {
        for (int64_t col = 0; col < args->src.cols; col++) {
            const double value = value_at(&args->src, row, col);
            if (value < args->lower || value >= args->upper)
                continue;
            const int64_t bin = (int64_t)((float)(value - args->lower) * scale);
            ((int64_t *)p->output->data)[cvp_min(bin, bins - 1)]++;
        }
    }
    return cvp_ok();
}

static bool outgrows_shared_memory(const planted *p) {
    enum { SHARED_BINS = 12288 };
    return p->output->cols > SHARED_BINS;
}

/* The counters are the backend's own, and are zero only when new. */
static cvp_status adds_to_earlier_counts(planted *p) {
    CVP_TRY(run_reference(p));
    if (has_copy_like(p, p->output))
        for (int64_t bin = 0; bin < p->output->cols; bin++)
            ((int64_t *)p->output->data)[bin] += ((const int64_t *)p->state->cache.data)[bin];
    return keep_copy(p, p->output);
}

/* clang-format off */
const fault reduce_mishaps[] = {
    {"sum-block-partials-s32", &sum, SIZE_LIMIT, "keeps each of 128 blocks' sums of 16-bit values in s32",
     .when = has_16_bit_values, .instead = sums_blocks_in_s32},
    {"abs_sum-packed-abs", &abs_sum, SPECIAL_VALUES, "takes magnitudes of s16 with saturation",
     .when = input_is_s16, .input_map = above_lowest_s16},
    {"sqr_sum-promoted-to-int", &sqr_sum, TOOLCHAIN, "squares u16 in a signed int",
     .when = input_is_u16, .after = squares_in_int},
    {"min_max-unmasked-seed", &min_max, MASK_EMPTY, "starts from the first pixel, selected or not",
     .when = has_mask, .before = selects_first_pixel},
    {"min_max-atomic-on-bits", &min_max, SPECIAL_VALUES, "merges blocks' f32 maxima with an integer atomic",
     .when = input_is_f32, .after = merges_maxima_as_integers},
    {"min_max_loc-lowest-thread", &min_max_loc, ORDER_DEPENDENCE, "gives a tie to the lowest thread",
     .after = prefers_lowest_thread},
    {"count_non_zero-idle-votes", &count_non_zero, WARP_SYNC, "counts the old votes of idle lanes at a long row's end",
     .after = counts_idle_lanes},
    {"integral-carry-replaced", &integral, SIZE_LIMIT, "carries only the previous 1,024 pixels' total along a row",
     .after = carries_only_last_segment},
    {"hist_even-scale-in-f32", &hist_even, PRECISION, "finds the bin by an f32 scale", .instead = bins_by_f32_scale},
    {"hist_even-global-counters", &hist_even, STALE_STATE, "never clears the counters that serve for many bins",
     .when = outgrows_shared_memory, .instead = adds_to_earlier_counts},
    {0},
};
/* clang-format on */
