/* Oversights of reductions and histograms. */
#include "faults/host/pixels.h"

static const subject min_max_loc = MASKED_SUBJECT(min_max_loc, src, locations);
static const subject integral = SUBJECT(integral, src, dst);
static const subject hist_even = SUBJECT(hist_even, src, histogram);

enum { VECTOR_BYTES = 16, SCAN_GROUP = 64 };

static bool input_is_f64(const planted *p) {
    return p->input->type == CVP_F64;
}

static cvp_status locates_in_f32(planted *p) {
    cvp_min_max_loc_args narrow = *(const cvp_min_max_loc_args *)p->args;
    narrow.src = f32_copy(p, p->input), narrow.values = scratch_like(p, &narrow.values, CVP_F64);
    CVP_TRY(run_reference(p));
    return cvp_ref_min_max_loc(&narrow);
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

/* clang-format off */
const fault reduce_oversights[] = {
    {"min_max_loc-f64-located-as-f32", &min_max_loc, PRECISION, "locates the extremes of f64 by comparing in f32",
     .when = input_is_f64, .instead = locates_in_f32},
    {"integral-short-last-group-uncarried", &integral, SHAPE_EDGE,
     "restarts the row's sum in a last group of fewer than four whole vectors",
     .when = scans_in_vectors, .after = loses_carry_into_short_group},
    {"hist_even-head-and-tail-overlap", &hist_even, ROI_PITCH, "counts a row twice if it lies inside one vector",
     .when = has_byte_rows, .after = counts_short_rows_twice},
    {0},
};
/* clang-format on */
