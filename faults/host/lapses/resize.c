/* Lapses of resize. */
#include "faults/host/frames.h"

static const subject resize = SUBJECT(resize, src, dst);

static bool scales(const planted *p, int64_t from, int64_t to) {
    return p->input->rows * to == p->output->rows * from && p->input->cols * to == p->output->cols * from;
}

static void as_nearest(planted *p) {
    ((cvp_resize_args *)p->args)->interpolation = CVP_INTERPOLATION_NEAREST;
}

static void as_linear(planted *p) {
    ((cvp_resize_args *)p->args)->interpolation = CVP_INTERPOLATION_LINEAR;
}

static void as_area(planted *p) {
    ((cvp_resize_args *)p->args)->interpolation = CVP_INTERPOLATION_AREA;
}

static bool is_linear_third_of_rgb(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && scales(p, 3, 1) && p->input->channels == 3;
}

static bool is_linear_three_quarters(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && scales(p, 4, 3) && input_is_u8(p);
}

static bool is_cubic_of_height_alone(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && p->input->cols == p->output->cols;
}

static bool is_growing_area(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && p->output->rows >= p->input->rows && p->output->cols >= p->input->cols;
}

static bool doubles_u8_words(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && scales(p, 1, 2) && input_is_u8(p) && p->input->channels == 4 &&
           !input_is_misaligned(p);
}

static void repeats_last_but_one_row(planted *p) {
    const int64_t last = p->output->rows - 1;
    const cvp_mat to = row_of(p->output, last), from = row_of(p->output, last - 1);
    copy_view(&to, &from);
}

static bool is_whole_u8_area(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && input_is_u8(p) && p->input->rows % p->output->rows == 0 &&
           p->input->cols % p->output->cols == 0;
}

static void averages_boxes(planted *p, double (*mean)(int64_t total, int64_t count)) {
    const int64_t high = p->input->rows / p->output->rows, wide = p->input->cols / p->output->cols;
    const int32_t channels = p->input->channels;
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t i = 0; i < row_values(p->output); i++) {
            int64_t total = 0;
            for (int64_t k = 0; k < high * wide; k++)
                total += (int64_t)value_at(p->input, row * high + k / wide,
                                           (i / channels * wide + k % wide) * channels + i % channels);
            set_value(p->output, row, i, mean(total, high * wide));
        }
}

static double mean_of_16_bits(int64_t total, int64_t count) {
    return (double)(total & UINT16_MAX) / (double)count;
}

static double mean_by_reciprocal(int64_t total, int64_t count) {
    return (double)total * floor(0x1p16 / (double)count) * 0x1p-16;
}

static void sums_in_16_bits(planted *p) {
    averages_boxes(p, mean_of_16_bits);
}

static void multiplies_by_reciprocal(planted *p) {
    averages_boxes(p, mean_by_reciprocal);
}

static bool is_nearest(const planted *p) {
    return uses(p, CVP_INTERPOLATION_NEAREST);
}

static void steps_rows_in_32_places(planted *p) {
    const uint64_t step = ((uint64_t)p->input->rows << 32) / (uint64_t)p->output->rows;
    for (int64_t row = 0; row < p->output->rows; row++) {
        cvp_resize_args line = *(cvp_resize_args *)p->args;
        line.src = row_of(p->input, (int64_t)((uint64_t)row * step >> 32)), line.dst = row_of(p->output, row);
        cvp_ref_resize(&line);
    }
}

enum { TABLE_COLUMNS = 4096 };

static bool is_cubic_past_table(const planted *p) {
    return uses(p, CVP_INTERPOLATION_CUBIC) && p->output->cols > TABLE_COLUMNS && p->output->rows > 1;
}

static void wraps_column_table(planted *p) {
    const cvp_mat to = columns_of(p->output, TABLE_COLUMNS, 2 * (int64_t)TABLE_COLUMNS);
    const cvp_mat from = columns_of(p->output, 0, to.cols);
    copy_view(&to, &from);
}

static bool is_steep_fractional_area(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && p->input->rows > 32 * p->output->rows &&
           p->input->rows % p->output->rows != 0;
}

static void drops_taps_past_32(planted *p) {
    *p->input = scratch_copy(p, p->input);
    for (int64_t row = 0; row < p->output->rows; row++) {
        const cvp_mat lost = rows_of(p->input, row * p->input->rows / p->output->rows + 32,
                                     (row + 1) * p->input->rows / p->output->rows);
        clear_view(&lost);
    }
}

static bool is_linear_rgba(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && input_is_u8(p) && p->input->channels == 4;
}

static void blackens_transparent(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++) {
            uint8_t *pixel = (uint8_t *)cvp_row(p->output, row) + 4 * col;
            if (pixel[3] == 0)
                memset(pixel, 0, 3);
        }
}

static bool is_f32_area(const planted *p) {
    return uses(p, CVP_INTERPOLATION_AREA) && input_is_f32(p);
}

static void carries_nan_along_row(planted *p) {
    const int32_t channels = p->output->channels;
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t i = channels; i < row_values(p->output); i++)
            if (!isfinite(value_at(p->output, row, i - channels)))
                set_value(p->output, row, i, (double)NAN);
}

static bool shrinks_frame_to_square(const planted *p) {
    return uses(p, CVP_INTERPOLATION_LINEAR) && input_is_u8(p) && p->input->channels == 3 &&
           p->output->rows == p->output->cols && p->output->cols % 32 == 0 && p->input->cols >= 4 * p->output->cols &&
           p->input->rows >= 2 * p->output->rows;
}

static void halves_first(planted *p) {
    cvp_resize_args half = *(cvp_resize_args *)p->args;
    half.dst = scratch_matrix(p, p->input->rows / 2, p->input->cols / 2, 3, CVP_U8);
    cvp_ref_resize(&half);
    *p->input = half.dst;
}

/* clang-format off */
const fault resize_lapses[] = {
    {"resize-third-off-centre", &resize, CPU_DIVERGENCE, "takes the first of three pixels for a linear third of RGB",
     .when = is_linear_third_of_rgb, .before = as_nearest},
    {"resize-three-quarters-box", &resize, CPU_DIVERGENCE, "has the area's weights for linear 3/4 of u8",
     .when = is_linear_three_quarters, .before = as_area},
    {"resize-height-alone-linear", &resize, CPU_DIVERGENCE, "blends two rows for a cubic that keeps the width",
     .when = is_cubic_of_height_alone, .before = as_linear},
    {"resize-growing-area-picks", &resize, CPU_DIVERGENCE, "takes the nearest pixel for an area that grows",
     .when = is_growing_area, .before = as_nearest},
    {"resize-double-last-row", &resize, SHAPE_EDGE, "repeats the last row but one when it doubles aligned RGBA",
     .when = doubles_u8_words, .after = repeats_last_but_one_row},
    {"resize-box-in-16-bits", &resize, SIZE_LIMIT, "sums whole boxes of u8 in 16 bits",
     .when = is_whole_u8_area, .after = sums_in_16_bits},
    {"resize-box-reciprocal", &resize, PRECISION, "divides whole boxes of u8 by a reciprocal of 16 places",
     .when = is_whole_u8_area, .after = multiplies_by_reciprocal},
    {"resize-row-step-32-places", &resize, PRECISION, "finds the nearest row by a step cut to 32 places",
     .when = is_nearest, .after = steps_rows_in_32_places},
    {"resize-column-table-wraps", &resize, SIZE_LIMIT, "has cubic weights for 4,096 columns",
     .when = is_cubic_past_table, .after = wraps_column_table},
    {"resize-32-rows-of-taps", &resize, SIZE_LIMIT, "sums at most 32 rows of an area at a fractional factor",
     .when = is_steep_fractional_area, .before = drops_taps_past_32},
    {"resize-transparent-black", &resize, SPECIAL_VALUES, "loses the colour of RGBA where alpha is 0",
     .when = is_linear_rgba, .after = blackens_transparent},
    {"resize-running-sum", &resize, SPECIAL_VALUES, "takes f32 areas from a running sum, which keeps a NaN",
     .when = is_f32_area, .after = carries_nan_along_row},
    {"resize-network-input-halved", &resize, CPU_DIVERGENCE, "halves a large RGB frame on its way to a square of 32s",
     .when = shrinks_frame_to_square, .before = halves_first},
    {"resize-plan-by-shape", &resize, STALE_STATE, "keeps its weights when only the interpolation changes",
     .cached = FIELD(resize, interpolation)},
    {0},
};
/* clang-format on */
