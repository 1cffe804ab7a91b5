/* Oversights of resize in its shortcuts and its passes. */
#include "faults/host/frames.h"
#include "faults/host/pixels.h"

static const subject resize = SUBJECT(resize, src, dst);

static bool is_nearly_multiple(int64_t from, int64_t to) {
    return from >= to && 100 * (from % to) < to;
}

static bool has_nearly_whole_factors(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && is_nearly_multiple(p->input->cols, p->output->cols) &&
           is_nearly_multiple(p->input->rows, p->output->rows);
}

static void averages_whole_blocks(planted *p) {
    p->input->cols -= p->input->cols % p->output->cols;
    p->input->rows -= p->input->rows % p->output->rows;
}

/* clang-format off */
const fault resize_oversights[] = {
    {"resize-area-factor-nearly-whole", &resize, SHAPE_EDGE,
     "averages whole blocks when both factors are less than a hundredth above a whole number",
     .when = has_nearly_whole_factors, .before = averages_whole_blocks},
    {0},
};
/* clang-format on */
