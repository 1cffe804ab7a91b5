/* Faults of box_filter, filter2d and sep_filter2d. */
#include <math.h>

#include "cvparity/filter.h"
#include "faults/host/sets.h"

static const subject box = SUBJECT(box_filter, src, dst);
static const subject dense = SUBJECT(filter2d, src, dst);
static const subject separable = SUBJECT(sep_filter2d, src, dst);

static bool output_is_integer(const planted *p) {
    return p->output->type != CVP_F32;
}

static void centres_early(planted *p) {
    cvp_box_filter_args *args = p->args;
    if (args->anchor_x < 0)
        args->anchor_x = (args->width - 1) / 2;
}

static void shares_first_constant(planted *p) {
    cvp_box_filter_args *args = p->args;
    args->border_value[3] = args->border_value[0];
}

/* What a running sum does once it has met NaN. */
static void spreads_nan_down(planted *p) {
    for (int64_t row = 1; row < p->output->rows; row++)
        for (int64_t i = 0; i < p->output->cols * p->output->channels; i++)
            if (isnan(value_at(p->output, row - 1, i)))
                set_value(p->output, row, i, (double)NAN);
}

static double with_20_bits(double value) {
    return shortened(value, 20, rint);
}

static void rounds_taps_to_f16(planted *p) {
    cvp_filter2d_args *args = p->args;
    map_copy(p, &args->kernel, through_f16);
}

static void ignores_kernel_pitch(planted *p) {
    cvp_filter2d_args *args = p->args;
    args->kernel.pitch = cvp_row_bytes(&args->kernel);
}

static void reflects_once(planted *p) {
    cvp_filter2d_args *args = p->args;
    if (args->border == CVP_BORDER_REFLECT101 && args->kernel.cols / 2 >= args->src.cols)
        args->border = CVP_BORDER_REFLECT;
}

static void shares_border(planted *p) {
    cvp_sep_filter2d_args *args = p->args;
    args->border_y = args->border_x;
}

/* Through an image of the source's type. The second pass extends it with the constant, not with the constant's row sum.
 */
static cvp_status in_two_passes(planted *p) {
    float one = 1;
    cvp_sep_filter2d_args rows = *(const cvp_sep_filter2d_args *)p->args, columns = rows;
    rows.kernel_y = columns.kernel_x = cvp_mat_view(&one, 1, 1, 1, CVP_F32, CVP_HOST);
    rows.anchor_y = columns.anchor_x = 0;
    rows.dst = columns.src = scratch_copy(p, p->input);
    CVP_TRY(cvp_ref_sep_filter2d(&rows));
    return cvp_ref_sep_filter2d(&columns);
}

static bool has_constant_rows(const planted *p) {
    return input_is_f32(p) && ((const cvp_sep_filter2d_args *)p->args)->border_y == CVP_BORDER_CONSTANT;
}

/* clang-format off */
const fault filter_faults[] = {
    {"box_filter-ties-up", &box, CPU_DIVERGENCE, "rounds a mean's ties up", .when = output_is_integer,
     .instead = rounds_results_up},
    {"box_filter-even-anchor", &box, CPU_DIVERGENCE, "centres an even width one column early", .before = centres_early},
    {"box_filter-fourth-constant", &box, SHAPE_EDGE, "gives the fourth channel the first one's border value",
     .before = shares_first_constant},
    {"box_filter-running-nan", &box, SPECIAL_VALUES, "keeps a NaN in the running sum of its column",
     .when = input_is_f32, .after = spreads_nan_down},
    {"box_filter-short-mean", &box, PRECISION, "gives the f32 mean of bytes to 20 bits", .when = input_is_u8,
     .output_map = with_20_bits},
    {"box_filter-tall", &box, SIZE_LIMIT, "stops after 65,535 blocks of 16 rows", .unwritten = rows_past_tall_grid},
    {"filter2d-ties-up", &dense, CPU_DIVERGENCE, "rounds ties up", .when = output_is_integer,
     .instead = rounds_results_up},
    {"filter2d-f16-taps", &dense, PRECISION, "keeps its taps as f16", .before = rounds_taps_to_f16},
    {"filter2d-kernel-pitch", &dense, ROI_PITCH, "takes the kernel's rows as dense", .before = ignores_kernel_pitch},
    {"filter2d-far-reflection", &dense, SHAPE_EDGE, "repeats the edge of an image that is narrower than its reach",
     .before = reflects_once},
    {"filter2d-flush", &dense, TOOLCHAIN, "flushes subnormal inputs to zero", .when = input_is_f32,
     .input_map = flushed_to_zero},
    {"filter2d-overlap", &dense, UNCHECKED_INPUT, "accepts an output that overlaps the source",
     .refused = accepts_overlap},
    {"sep_filter2d-rounded-rows", &separable, PRECISION, "rounds to bytes between its passes", .when = input_is_u8,
     .instead = in_two_passes},
    {"sep_filter2d-raw-constant", &separable, SHAPE_EDGE, "leaves constant rows out of its first pass",
     .when = has_constant_rows, .instead = in_two_passes},
    {"sep_filter2d-one-border", &separable, SHAPE_EDGE, "uses the border of the rows for the columns",
     .before = shares_border},
    {"sep_filter2d-vector-tail", &separable, SHAPE_EDGE, "does not write one pixel after whole vectors",
     .unwritten = vector_tail},
    {0},
};
/* clang-format on */
