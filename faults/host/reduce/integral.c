/* Faults of integral. */
#include "cvparity/reduce.h"
#include "faults/host/sets.h"

static const subject integral = SUBJECT(integral, src, dst);

static cvp_mat last_of_whole_vectors(const cvp_mat *view) {
    return columns_of(view, view->cols - (view->cols % 16 == 0), view->cols);
}

static void loses_carry(planted *p) {
    enum { BLOCK = 1024 };
    for (int64_t row = 0; row < p->output->rows; row++) {
        uint32_t *sums = cvp_row(p->output, row);
        for (int64_t col = BLOCK + 1; col < p->output->cols; col++)
            sums[col] -= sums[BLOCK] - sums[BLOCK - 32];
    }
}

static void saturates(planted *p) {
    for (int64_t row = 1; row < p->output->rows; row++) {
        const uint32_t *above = cvp_row(p->output, row - 1);
        uint32_t *sums = cvp_row(p->output, row);
        for (int64_t col = p->output->cols - 1; col > 0 && sums[col] < above[col]; col--)
            sums[col] = UINT32_MAX;
    }
}

/* clang-format off */
const fault integral_faults[] = {
    {"integral-whole-vectors", &integral, SHAPE_EDGE, "misses the last column of a width that is a multiple of 16",
     .unread = last_of_whole_vectors},
    {"integral-zero-column", &integral, STALE_STATE, "does not write the zero column", .unwritten = first_column},
    {"integral-early-carry", &integral, WARP_SYNC, "reads a block's carry before its last warp has added to it",
     .after = loses_carry},
    {"integral-f32", &integral, PRECISION, "passes sums through f32", .output_map = through_f32},
    {"integral-saturates", &integral, SIZE_LIMIT, "saturates at 2^32 - 1", .after = saturates},
    {"integral-tall", &integral, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},
    {"integral-short-pitch", &integral, UNCHECKED_INPUT, "accepts a pitch that is shorter than a row",
     .refused = accepts_short_pitch},
    {0},
};
/* clang-format on */
