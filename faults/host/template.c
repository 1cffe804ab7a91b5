/* Faults of match_template. */
#include "cvparity/template.h"

#include <math.h>

#include "faults/host/sets.h"

static const subject match_template = SUBJECT(match_template, src, dst);

static const cvp_match_template_args *args_of(const planted *p) {
    return p->args;
}

static bool is_normed_coefficient(const planted *p) {
    return args_of(p)->method == CVP_TEMPLATE_CCOEFF_NORMED;
}

static bool is_byte_correlation(const planted *p) {
    return args_of(p)->method == CVP_TEMPLATE_CCORR && input_is_u8(p);
}

static bool is_float_correlation(const planted *p) {
    return args_of(p)->method == CVP_TEMPLATE_CCORR && input_is_f32(p);
}

static bool is_normed_difference(const planted *p) {
    return args_of(p)->method == CVP_TEMPLATE_SQDIFF_NORMED;
}

static double zero_as_nan(double value) {
    return value == 0 ? (double)NAN : value;
}

static double with_residue(double value) {
    return value + 0x1p-40;
}

static double past_the_cap(double value) {
    return value == 1 ? 1 + 0x1p-23 : value;
}

/* The window's variance as it is, over what is left of it when its sum of squares is rounded to f32. */
static double variance_ratio(const cvp_match_template_args *args, int64_t y, int64_t x) {
    const int32_t channels = args->src.channels;
    double squares = 0, mean_squares = 0;
    for (int32_t channel = 0; channel < channels; channel++) {
        double sum = 0;
        for (int64_t row = y; row < y + args->templ.rows; row++)
            for (int64_t col = x; col < x + args->templ.cols; col++) {
                const double value = value_at(&args->src, row, col * channels + channel);
                sum += value;
                squares += value * value;
            }
        mean_squares += sum * sum / (double)(args->templ.rows * args->templ.cols);
    }
    const double rounded = through_f32(squares) - mean_squares;
    return rounded > 0 && squares > mean_squares ? (squares - mean_squares) / rounded : 1;
}

static void rounds_squares(planted *p) {
    for (int64_t y = 0; y < p->output->rows; y++)
        for (int64_t x = 0; x < p->output->cols; x++) {
            const double score = value_at(p->output, y, x);
            if (fabs(score) < 0.5)
                set_value(p->output, y, x, score * sqrt(variance_ratio(args_of(p), y, x)));
        }
}

static void spreads_nan(planted *p) {
    for (int64_t y = 0; y < p->output->rows; y++)
        for (int64_t x = 1; x < p->output->cols; x++)
            if (isnan(value_at(p->output, y, x - 1)))
                set_value(p->output, y, x, NAN);
}

static void takes_template_as_dense(planted *p) {
    cvp_match_template_args *args = p->args;
    args->templ.pitch = cvp_row_bytes(&args->templ);
}

/* clang-format off */
const fault template_faults[] = {
    {"match_template-f32-squares", &match_template, PRECISION, "takes the variance from a sum of squares in f32",
     .when = is_normed_coefficient, .after = rounds_squares},
    {"match_template-residue", &match_template, PRECISION, "leaves a transform's rounding error where the sum is 0",
     .when = is_float_correlation, .output_map = with_residue},
    {"match_template-32-bit", &match_template, SIZE_LIMIT, "sums products of bytes modulo 2^32",
     .when = is_byte_correlation, .output_map = low_32_bits},
    {"match_template-flat", &match_template, SPECIAL_VALUES, "divides 0 by 0 on a flat window",
     .when = is_normed_coefficient, .output_map = zero_as_nan},
    {"match_template-running-nan", &match_template, SPECIAL_VALUES, "carries NaN along the row, as a running sum does",
     .after = spreads_nan},
    {"match_template-cap", &match_template, CPU_DIVERGENCE, "passes the cap of 1 by one rounding",
     .when = is_normed_difference, .output_map = past_the_cap},
    {"match_template-dense", &match_template, ROI_PITCH, "ignores the template's pitch",
     .before = takes_template_as_dense},
    {"match_template-tall", &match_template, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},
    {0},
};
/* clang-format on */
