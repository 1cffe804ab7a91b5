/* Oversights of reductions and histograms. */
#include "faults/host/oversights/oversights.h"

static const subject sum = MASKED_SUBJECT(sum, src, sum);
static const subject sqr_sum = MASKED_SUBJECT(sqr_sum, src, sum);
static const subject min_max_loc = MASKED_SUBJECT(min_max_loc, src, locations);
static const subject count_non_zero = SUBJECT(count_non_zero, src, count);
static const subject integral = SUBJECT(integral, src, dst);
static const subject hist_even = SUBJECT(hist_even, src, histogram);

enum { VECTOR_BYTES = 16, SCAN_GROUP = 64, SHARED_WORDS = 12288 };

static bool input_is_f64(const planted *p) {
    return p->input->type == CVP_F64;
}

static bool sums_several_doubles(const planted *p) {
    return input_is_f64(p) && p->input->rows * p->input->cols > 1;
}

/* The correction term is infinity less infinity. */
static double spoilt_by_compensation(double value) {
    return isinf(value) ? (double)NAN : value;
}

static bool squares_short_pairs(const planted *p) {
    return p->input->type == CVP_S16 && p->input->channels == 1 && cvp_is_empty(p->mask) &&
           has_aligned_rows(p->input, 4);
}

static void adds_pairs_in_s32(planted *p) {
    int64_t wraps = 0;
    for (int64_t y = 0; y < p->input->rows; y++) {
        const int16_t *row = cvp_row(p->input, y);
        for (int64_t x = 0; x + 1 < p->input->cols; x += 2)
            wraps += row[x] == INT16_MIN && row[x + 1] == INT16_MIN;
    }
    set_value(p->output, 0, 0, value_at(p->output, 0, 0) - 0x1p32 * (double)wraps);
}

static cvp_status locates_in_f32(planted *p) {
    cvp_min_max_loc_args narrow = *(const cvp_min_max_loc_args *)p->args;
    narrow.src = f32_copy(p, p->input), narrow.values = scratch_like(p, &narrow.values, CVP_F64);
    CVP_TRY(run_reference(p));
    return cvp_ref_min_max_loc(&narrow);
}

static bool reads_bytes_in_words(const planted *p) {
    return input_is_u8(p) && has_aligned_rows(p->input, 4);
}

/* The test tells whether a word has a zero byte, but its borrow also marks a 1 that follows one. */
static void counts_zero_marks(planted *p) {
    int64_t false_zeros = 0;
    for (int64_t y = 0; y < p->input->rows; y++)
        for (int64_t x = 0; x + 4 <= p->input->cols; x += 4) {
            const uint8_t *word = pixel_at(p->input, y, x);
            bool borrows = false;
            for (int32_t i = 0; i < 4; i++) {
                false_zeros += borrows && word[i] == 1;
                borrows = word[i] <= borrows;
            }
        }
    *(int64_t *)p->output->data -= false_zeros;
}

static bool scans_in_vectors(const planted *p) {
    return p->input->cols % VECTOR_BYTES == 0 && !cvp_is_empty(p->input);
}

static void loses_carry_into_short_group(planted *p) {
    const int64_t start = p->input->cols / SCAN_GROUP * SCAN_GROUP;
    for (int64_t y = 0; y < p->output->rows; y++) {
        uint32_t *row = cvp_row(p->output, y);
        for (int64_t x = start + 1; x < p->output->cols; x++)
            row[x] -= row[start];
    }
}

static bool has_byte_rows(const planted *p) {
    return input_is_u8(p) && !cvp_is_empty(p->input);
}

/* A row that reaches no vector's boundary is all head, and all tail too. */
static void counts_short_rows_twice(planted *p) {
    const cvp_hist_even_args *args = p->args;
    int64_t *bins = args->histogram.data;
    for (int64_t y = 0; y < args->src.rows; y++) {
        const uint8_t *row = cvp_row(&args->src, y);
        const int64_t offset = (int64_t)((uintptr_t)row % VECTOR_BYTES);
        for (int64_t x = 0; offset > 0 && offset + args->src.cols < VECTOR_BYTES && x < args->src.cols; x++)
            if (row[x] >= args->lower && row[x] < args->upper)
                bins[(row[x] - args->lower) * args->histogram.cols / (args->upper - args->lower)]++;
    }
}

static bool outgrows_shared_words(const planted *p) {
    return p->output->cols > SHARED_WORDS;
}

static void packs_two_bins_a_word(planted *p) {
    int64_t *bins = p->output->data;
    for (int64_t i = 0; i < p->output->cols; i++) {
        if (i % 2 == 0 && i + 1 < p->output->cols)
            bins[i + 1] += bins[i] >> 16;
        bins[i] &= UINT16_MAX;
    }
}

/* clang-format off */
const fault reduce_oversights[] = {
    {"sum-compensation-spoils-infinity", &sum, SPECIAL_VALUES, "gives NaN for an infinite sum of f64",
     .when = sums_several_doubles, .output_map = spoilt_by_compensation},
    {"sqr_sum-s16-pair-wraps", &sqr_sum, SPECIAL_VALUES, "adds the squares of two neighbouring s16 in 32 signed bits",
     .when = squares_short_pairs, .after = adds_pairs_in_s32},
    {"min_max_loc-f64-located-as-f32", &min_max_loc, PRECISION, "locates the extremes of f64 by comparing in f32",
     .when = input_is_f64, .instead = locates_in_f32},
    {"count_non_zero-borrow-hides-ones", &count_non_zero, SPECIAL_VALUES,
     "takes a 1 after a zero byte of the same word for zero", .when = reads_bytes_in_words, .after = counts_zero_marks},
    {"integral-short-last-group-uncarried", &integral, SHAPE_EDGE,
     "restarts the row's sum in a last group of fewer than four whole vectors",
     .when = scans_in_vectors, .after = loses_carry_into_short_group},
    {"hist_even-head-and-tail-overlap", &hist_even, ROI_PITCH, "counts a row twice if it lies inside one vector",
     .when = has_byte_rows, .after = counts_short_rows_twice},
    {"hist_even-many-bins-share-words", &hist_even, SIZE_LIMIT,
     "packs two counters into a word when the bins outgrow shared memory",
     .when = outgrows_shared_words, .after = packs_two_bins_a_word},
    {0},
};
/* clang-format on */
