/* Faults of resize, warp and convert_color. Most are modelled on public reports. */
#include "faults/host/reported.h"

static const subject resize = SUBJECT(resize, src, dst), warp = SUBJECT(warp, src, dst),
                     color = SUBJECT(convert_color, src, dst);

static bool resizes_by(const planted *p, cvp_interpolation interpolation) {
    return ((const cvp_resize_args *)p->args)->interpolation == interpolation && !cvp_is_empty(p->output);
}

static bool is_nearest(const planted *p) {
    return resizes_by(p, CVP_INTERPOLATION_NEAREST);
}

static bool is_linear(const planted *p) {
    return resizes_by(p, CVP_INTERPOLATION_LINEAR);
}

static bool is_cubic(const planted *p) {
    return resizes_by(p, CVP_INTERPOLATION_CUBIC);
}

static bool is_area(const planted *p) {
    return resizes_by(p, CVP_INTERPOLATION_AREA);
}

static bool picks_sparse_quads(const planted *p) {
    return is_nearest(p) && p->output->cols % 4 == 0 && p->input->cols > 4 * p->output->cols;
}

static bool halves_rgb_bytes(const planted *p) {
    return is_linear(p) && input_is_u8(p) && p->input->channels == 3 && p->input->rows == 2 * p->output->rows &&
           p->input->cols == 2 * p->output->cols;
}

static bool averages_by_broken_factor(const planted *p) {
    return is_area(p) && p->input->cols > p->output->cols && p->input->cols % p->output->cols != 0;
}

static bool averages_many_shorts(const planted *p) {
    return is_area(p) && input_is_u16(p) &&
           p->input->rows / p->output->rows * (p->input->cols / p->output->cols) > 1 << 16;
}

/* Where a flawed kernel puts pixel `at` of `to`, in a source of `from`. */
typedef double (*placing)(int64_t at, int64_t from, int64_t to);

static double centred(int64_t at, int64_t from, int64_t to) {
    return ((double)at + 0.5) * (double)from / (double)to - 0.5;
}

static double from_the_corner(int64_t at, int64_t from, int64_t to) {
    return (double)(at * from) / (double)to;
}

static double by_f32_factor(int64_t at, int64_t from, int64_t to) {
    return (double)floorf((float)at * ((float)from / (float)to));
}

static double clear_of_the_edges(int64_t at, int64_t from, int64_t to) {
    return fmin(fmax(centred(at, from, to), 1), (double)(from - 2));
}

/* Only the pixels that `place` moves away from `right` are changed. */
static void resample(planted *p, placing place, placing right) {
    const cvp_mat *src = p->input, *dst = p->output;
    cvp_remap_args args = CVP_REMAP_DEFAULTS;
    args.src = *src, args.interpolation = ((cvp_resize_args *)p->args)->interpolation;
    args.border = CVP_BORDER_REPLICATE;
    float x = 0, y = 0;
    args.map_x = cvp_mat_view(&x, 1, 1, 1, CVP_F32, CVP_HOST);
    args.map_y = cvp_mat_view(&y, 1, 1, 1, CVP_F32, CVP_HOST);
    for (int64_t row = 0; row < dst->rows; row++) {
        const cvp_mat line = rows_of(dst, row, row + 1);
        y = (float)right(row, src->rows, dst->rows);
        for (int64_t col = 0; col < dst->cols; col++) {
            if (place(col, src->cols, dst->cols) == right(col, src->cols, dst->cols))
                continue;
            x = (float)place(col, src->cols, dst->cols);
            args.dst = columns_of(&line, col, col + 1);
            cvp_ref_remap(&args);
        }
    }
}

static double rounded_down(int64_t at, int64_t from, int64_t to) {
    const int64_t whole = at * from / to;
    return (double)whole;
}

/* Four pixels come from one run of 16. */
static double within_its_run(int64_t at, int64_t from, int64_t to) {
    return fmin(rounded_down(at, from, to), rounded_down(at / 4 * 4, from, to) + 15);
}

static void aligns_corners(planted *p) {
    resample(p, from_the_corner, centred);
}

static void moves_window_inside(planted *p) {
    resample(p, clear_of_the_edges, centred);
}

static void scales_in_f32(planted *p) {
    resample(p, by_f32_factor, rounded_down);
}

static void reads_short_runs(planted *p) {
    resample(p, within_its_run, rounded_down);
}

static void rounds_means_up(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t i = 0; i < row_values(p->output); i++) {
            const int64_t left = i / 3 * 6 + i % 3;
            double sum = 0;
            for (int64_t tap = 0; tap < 4; tap++)
                sum += value_at(p->input, 2 * row + tap / 2, left + tap % 2 * 3);
            set_value(p->output, row, i, half_up(sum / 4));
        }
}

static void rounds_factor_down(planted *p) {
    p->input->cols -= p->input->cols % p->output->cols;
}

static void sums_in_32_bits(planted *p) {
    const int64_t count = p->input->rows / p->output->rows * (p->input->cols / p->output->cols);
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t i = 0; i < row_values(p->output); i++)
            set_value(p->output, row, i, low_32_bits(value_at(p->output, row, i) * (double)count) / (double)count);
}

static cvp_warp_args *warp_of(const planted *p) {
    return p->args;
}

static bool is_affine(const planted *p) {
    return warp_of(p)->matrix.rows == 2;
}

static bool is_perspective(const planted *p) {
    return !is_affine(p);
}

static bool is_backward_affine(const planted *p) {
    return is_affine(p) && warp_of(p)->inverse;
}

static bool warps_rgb(const planted *p) {
    return p->input->channels == 3;
}

static const cvp_mat *own_matrix(planted *p) {
    warp_of(p)->matrix = scratch_copy(p, &warp_of(p)->matrix);
    return &warp_of(p)->matrix;
}

static void shares_matrix(planted *p) {
    const cvp_mat *matrix = own_matrix(p);
    pass_through_global(matrix->data, (size_t)cvp_span_bytes(matrix));
}

static double to_10_places(double entry) {
    return rint(entry * 0x1p10) * 0x1p-10;
}

static double within_16_bits(double entry) {
    return isfinite(entry) ? fmin(fmax(entry, INT16_MIN), INT16_MAX) : entry;
}

static void fixes_matrix(planted *p) {
    map_copy(p, &warp_of(p)->matrix, to_10_places);
}

static void saturates_shifts(planted *p) {
    map_copy(p, &warp_of(p)->matrix, within_16_bits);
}

static void takes_last_entry_as_one(planted *p) {
    set_value(own_matrix(p), 2, 2, 1);
}

static void ignores_direction(planted *p) {
    warp_of(p)->inverse = 0;
}

static void takes_matrix_as_dense(planted *p) {
    warp_of(p)->matrix.pitch = cvp_row_bytes(&warp_of(p)->matrix);
}

static void spreads_first_value(planted *p) {
    warp_of(p)->border_value[2] = warp_of(p)->border_value[1] = warp_of(p)->border_value[0];
}

static cvp_convert_color_args *color_of(const planted *p) {
    return p->args;
}

static bool has_two_planes(const planted *p) {
    return cvp_is_given(&color_of(p)->chroma) && !cvp_is_empty(p->output);
}

static bool has_wider_chroma(const planted *p) {
    return has_two_planes(p) && color_of(p)->chroma.pitch > p->input->pitch;
}

static bool decodes_odd_width(const planted *p) {
    return has_two_planes(p) && p->output->cols % 2 == 1;
}

static bool adds_wide_alpha(const planted *p) {
    return p->input->channels < 4 && p->output->channels == 4 && input_is_u16(p);
}

static bool mixes_bytes(const planted *p) {
    return p->input->channels > 1 && p->output->channels == 1 && input_is_u8(p);
}

static void uses_luma_pitch(planted *p) {
    color_of(p)->chroma.pitch = cvp_max(p->input->pitch, cvp_row_bytes(&color_of(p)->chroma));
}

static void reads_nv21(planted *p) {
    cvp_mat *chroma = &color_of(p)->chroma;
    *chroma = scratch_copy(p, chroma);
    uint8_t *pairs = chroma->data;
    for (int64_t i = 0; color_of(p)->to == CVP_COLOR_BGRA && i < cvp_span_bytes(chroma); i += 2) {
        const uint8_t cb = pairs[i];
        pairs[i] = pairs[i + 1], pairs[i + 1] = cb;
    }
}

static void ignores_full_range(planted *p) {
    if (color_of(p)->encoding == CVP_ENCODING_BT709_FULL)
        color_of(p)->encoding = CVP_ENCODING_BT709_LIMITED;
}

static void ignores_standard_for_bgr(planted *p) {
    if (color_of(p)->encoding == CVP_ENCODING_BT709_LIMITED && color_of(p)->to == CVP_COLOR_BGR)
        color_of(p)->encoding = CVP_ENCODING_BT601_LIMITED;
}

static void takes_rgba_as_bgra(planted *p) {
    if (color_of(p)->from == CVP_COLOR_RGBA && color_of(p)->to == CVP_COLOR_GRAY)
        color_of(p)->from = CVP_COLOR_BGRA;
}

static void writes_alpha_of_a_byte(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            set_value(p->output, row, 4 * col + 3, UINT8_MAX);
}

static void weighs_in_8_bits(planted *p) {
    const bool is_blue_first = color_of(p)->from == CVP_COLOR_BGR || color_of(p)->from == CVP_COLOR_BGRA;
    const double weights[] = {is_blue_first ? 29 : 77, 150, is_blue_first ? 77 : 29};
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++) {
            double sum = 0;
            for (int32_t channel = 0; channel < CVP_COUNT(weights); channel++)
                sum += weights[channel] * value_at(p->input, row, col * p->input->channels + channel);
            set_value(p->output, row, col, sum / 256);
        }
}

/* clang-format off */
const fault frame_faults[] = {
    {"resize-corners", &resize, CPU_DIVERGENCE, "aligns the first columns, and not the centres",
     .when = is_linear, .after = aligns_corners},
    {"resize-cubic-edges", &resize, SHAPE_EDGE, "moves the cubic's window inside, and does not repeat the edge",
     .when = is_cubic, .after = moves_window_inside},
    {"resize-f32-factor", &resize, PRECISION, "finds the nearest column with a factor in f32",
     .when = is_nearest, .after = scales_in_f32},
    {"resize-short-runs", &resize, SHAPE_EDGE, "takes four nearest pixels from one run of 16, at any factor",
     .when = picks_sparse_quads, .after = reads_short_runs},
    {"resize-rgb-half-up", &resize, CPU_DIVERGENCE, "rounds ties up when it halves three channels of u8",
     .when = halves_rgb_bytes, .after = rounds_means_up},
    {"resize-whole-areas", &resize, CPU_DIVERGENCE, "rounds an area's width down to whole pixels",
     .when = averages_by_broken_factor, .before = rounds_factor_down},
    {"resize-area-overflow", &resize, SIZE_LIMIT, "sums an area of u16 in 32 bits",
     .when = averages_many_shorts, .after = sums_in_32_bits},
    {"resize-dense", &resize, ROI_PITCH, "takes the source as dense", .when = is_area, .before = takes_input_as_dense},
    {"resize-tall", &resize, SIZE_LIMIT, "stops after 65,535 rows", .unwritten = rows_past_grid},

    {"warp-shared-matrix", &warp, SHARED_STATE, "passes the matrix through one global", .before = shares_matrix},
    {"warp-fixed-point", &warp, PRECISION, "keeps 10 binary places of an affine matrix",
     .when = is_backward_affine, .before = fixes_matrix},
    {"warp-short-positions", &warp, SIZE_LIMIT, "saturates a shift to 16 bits",
     .when = is_affine, .before = saturates_shifts},
    {"warp-unit-corner", &warp, SPECIAL_VALUES, "takes a homography's last entry as 1",
     .when = is_perspective, .before = takes_last_entry_as_one},
    {"warp-direction", &warp, CPU_DIVERGENCE, "inverts a homography that is the inverse already",
     .when = is_perspective, .before = ignores_direction},
    {"warp-dense-matrix", &warp, ROI_PITCH, "takes the matrix as dense", .before = takes_matrix_as_dense},
    {"warp-rgb-constant", &warp, SHAPE_EDGE, "gives three channels the first one's constant",
     .when = warps_rgb, .before = spreads_first_value},

    {"convert_color-chroma-pitch", &color, ROI_PITCH, "reads a wider chroma plane with the luma's pitch",
     .when = has_wider_chroma, .before = uses_luma_pitch},
    {"convert_color-nv21", &color, CPU_DIVERGENCE, "swaps Cb and Cr on the way to bgra",
     .when = has_two_planes, .before = reads_nv21},
    {"convert_color-range", &color, CPU_DIVERGENCE, "takes BT.709's full range as limited", .before = ignores_full_range},
    {"convert_color-standard", &color, CPU_DIVERGENCE, "decodes BT.709 to bgr as BT.601",
     .before = ignores_standard_for_bgr},
    {"convert_color-odd-width", &color, SHAPE_EDGE, "decodes only whole pairs of pixels",
     .when = decodes_odd_width, .unwritten = last_column},
    {"convert_color-rgba-order", &color, CPU_DIVERGENCE, "weighs rgba as bgra", .before = takes_rgba_as_bgra},
    {"convert_color-byte-alpha", &color, SPECIAL_VALUES, "adds an alpha of 255 to u16",
     .when = adds_wide_alpha, .after = writes_alpha_of_a_byte},
    {"convert_color-byte-weights", &color, PRECISION, "mixes grey with weights of 8 bits",
     .when = mixes_bytes, .after = weighs_in_8_bits},
    {"convert_color-whole-words", &color, ROI_PITCH, "writes whole words at a row's end", .after = writes_whole_words},
    {0},
};
/* clang-format on */
