/* Faults of hist_even. */
#include "cvparity/histogram.h"

#include "faults/host/sets.h"

static const subject hist_even = SUBJECT(hist_even, src, histogram);

static void reads_s16_as_u16(planted *p) {
    if (p->input->type == CVP_S16)
        p->input->type = CVP_U16;
}

static void counts_upper_too(planted *p) {
    const cvp_hist_even_args *args = p->args;
    for (int64_t row = 0; row < args->src.rows; row++)
        for (int64_t col = 0; col < args->src.cols; col++)
            ((int64_t *)p->output->data)[p->output->cols - 1] += value_at(&args->src, row, col) == args->upper;
}

/* clang-format off */
const fault histogram_faults[] = {
    {"hist_even-short-counters", &hist_even, SIZE_LIMIT, "counts in 16 bits", .output_map = low_16_bits},
    {"hist_even-f32-counters", &hist_even, PRECISION, "passes counts through f32", .output_map = through_f32},
    {"hist_even-unsigned", &hist_even, CPU_DIVERGENCE, "reads s16 as u16", .before = reads_s16_as_u16},
    {"hist_even-inclusive", &hist_even, CPU_DIVERGENCE, "counts the upper level in the last bin",
     .after = counts_upper_too},
    {"hist_even-misaligned", &hist_even, ROI_PITCH, "misreads the first column of a misaligned view",
     .when = input_is_misaligned, .unread = first_column},
    {"hist_even-empty", &hist_even, STALE_STATE, "leaves the old counts for an empty image",
     .when = input_is_empty, .unwritten = everything},
    {0},
};
/* clang-format on */
