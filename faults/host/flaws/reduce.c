/* Flaws of reductions and histograms. */
#include "faults/host/pixels.h"

static const subject min_max_loc = MASKED_SUBJECT(min_max_loc, src, locations);
static const subject count_non_zero = SUBJECT(count_non_zero, src, count);
static const subject hist_even = SUBJECT(hist_even, src, histogram);

enum { FOLDED_COLS = 4096, BAND_ROWS = 256, WORD = 4 };

/* One long row would leave most blocks idle, so it is searched as a matrix. */
static bool folds_long_row(const planted *p) {
    return p->input->rows == 1 && p->input->cols > FOLDED_COLS;
}

static void reports_folded_places(planted *p) {
    for (int64_t extreme = 0; extreme < 2; extreme++) {
        int64_t *place = cvp_row(p->output, extreme);
        if (place[0] >= 0) {
            place[1] = place[0] / FOLDED_COLS;
            place[0] %= FOLDED_COLS;
        }
    }
}

static bool is_full_column(const cvp_mat *src, int64_t first_row, int64_t col) {
    for (int64_t row = first_row; row < first_row + BAND_ROWS; row++)
        if (*(const uint8_t *)pixel_at(src, row, col) == 0)
            return false;
    return true;
}

/* A thread counts down its columns in packed bytes, and empties them one row too late. */
static void wraps_byte_counters(planted *p) {
    int64_t *count = p->output->data;
    for (int64_t row = 0; row + BAND_ROWS <= p->input->rows; row += BAND_ROWS)
        for (int64_t col = 0; col < p->input->cols - p->input->cols % WORD; col++)
            if (is_full_column(p->input, row, col))
                *count -= BAND_ROWS;
}

static int64_t bytes_before_word(const cvp_mat *src, int64_t row) {
    return cvp_min((int64_t)(-(uintptr_t)cvp_row(src, row) % WORD), src->cols);
}

/* Each row's words start at its own boundary, but the bytes before them are counted as in the first row. */
static void counts_heads_of_first_row(planted *p) {
    const cvp_hist_even_args *args = p->args;
    int64_t *bins = args->histogram.data;
    for (int64_t row = 1; row < args->src.rows && args->src.cols > 0; row++)
        for (int64_t col = bytes_before_word(&args->src, row); col < bytes_before_word(&args->src, 0); col++) {
            const int64_t value = (int64_t)value_at(&args->src, row, col);
            if (value >= args->lower && value < args->upper)
                bins[(value - args->lower) * args->histogram.cols / (args->upper - args->lower)]++;
        }
}

/* A negative bin stands for a value out of range. */
static void keeps_bin_in_sample_type(planted *p) {
    if (p->input->type == CVP_S16 && p->output->cols > INT16_MAX + 1) {
        const cvp_mat lost = columns_of(p->output, INT16_MAX + 1, p->output->cols);
        clear_view(&lost);
    }
}

/* clang-format off */
const fault reduce_flaws[] = {
    {"min_max_loc-long-row-stays-folded", &min_max_loc, SHAPE_EDGE,
     "gives places in one long row as if it were folded every 4,096 values", .when = folds_long_row,
     .after = reports_folded_places},
    {"count_non_zero-full-band-wraps-byte", &count_non_zero, SIZE_LIMIT,
     "counts nothing for a u8 column that is nonzero through a band of 256 rows", .when = input_is_u8,
     .after = wraps_byte_counters},
    {"hist_even-head-of-first-row", &hist_even, ROI_PITCH,
     "counts leading bytes twice in rows that are aligned otherwise than the first", .when = input_is_u8,
     .after = counts_heads_of_first_row},
    {"hist_even-bin-held-in-s16", &hist_even, SIZE_LIMIT, "drops s16 values whose bin is above 32,767",
     .after = keeps_bin_in_sample_type},
    {0},
};
/* clang-format on */
