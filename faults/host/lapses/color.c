/* Lapses of convert_color. */
#include "core/contracts/color.h"
#include "faults/host/mishaps.h"

static const subject convert_color = SUBJECT(convert_color, src, dst);

static bool decodes(const planted *p) {
    return ((const cvp_convert_color_args *)p->args)->from == CVP_COLOR_NV12 && !cvp_is_empty(p->output);
}

/* Gives the call its two planes, however they came. */
static cvp_convert_color_args *planes(planted *p) {
    cvp_convert_color_args call;
    if (cvp_validate_convert_color(p->args, CVP_HOST, &call).code == CVP_OK)
        *(cvp_convert_color_args *)p->args = call;
    return p->args;
}

static bool is_stacked_hd(const planted *p) {
    return decodes(p) && p->input->rows > p->output->rows && p->output->rows >= 720 && p->output->rows % 16 != 0;
}

static void seeks_chroma_at_coded_height(planted *p) {
    cvp_convert_color_args *args = planes(p);
    const cvp_mat from = rows_of(&args->chroma, 16 - args->dst.rows % 16, args->chroma.rows);
    args->chroma = scratch_like(p, &args->chroma, CVP_U8);
    const cvp_mat to = rows_of(&args->chroma, 0, from.rows);
    copy_view(&to, &from);
}

static void guesses_bt709(planted *p) {
    cvp_convert_color_args *args = p->args;
    if (args->encoding == CVP_ENCODING_BT601_LIMITED && args->dst.cols >= 1280 && args->dst.rows >= 720)
        args->encoding = CVP_ENCODING_BT709_LIMITED;
}

static void copies_dense_luma(planted *p) {
    cvp_convert_color_args *args = p->args;
    if (args->to == CVP_COLOR_GRAY && is_dense(&args->src) && is_dense(&args->dst) && args->dst.cols % 16 == 0)
        args->encoding = CVP_ENCODING_BT601_FULL;
}

static void shares_chroma_among_four(planted *p) {
    cvp_convert_color_args *args = planes(p);
    if (args->to != CVP_COLOR_RGBA || args->dst.cols % 4 != 0 ||
        ((int64_t)(uintptr_t)args->dst.data | args->dst.pitch) % 16)
        return;
    args->chroma = scratch_copy(p, &args->chroma);
    uint8_t *bytes = args->chroma.data;
    for (int64_t i = 0; i < cvp_span_bytes(&args->chroma); i += 4)
        memcpy(bytes + i + 2, bytes + i, 2);
}

static void wraps_blue_in_s16(planted *p) {
    const cvp_convert_color_args *args = planes(p);
    if (args->encoding != CVP_ENCODING_BT709_LIMITED || args->to == CVP_COLOR_GRAY)
        return;
    for (int64_t row = 0; row < args->dst.rows; row++)
        for (int64_t col = 0; col < args->dst.cols; col++)
            if (75 * (value_at(&args->src, row, col) - 16) +
                    135 * (value_at(&args->chroma, row / 2, col / 2 * 2) - 128) >
                INT16_MAX)
                set_value(&args->dst, row, col * args->dst.channels + (cvp_is_blue_first(args->to) ? 0 : 2), 0);
}

static cvp_status splits_at_odd_row(planted *p) {
    cvp_convert_color_args *args = planes(p);
    CVP_TRY(run_reference(p));
    const int64_t rows = args->dst.rows, half = rows / 2;
    if (rows * args->dst.cols < 1 << 18)
        return cvp_ok();
    args->src = rows_of(&args->src, half, rows), args->dst = rows_of(&args->dst, half, rows);
    args->chroma = rows_of(&args->chroma, half / 2, half / 2 + (rows - half + 1) / 2);
    return run_reference(p);
}

static bool mixes(const planted *p) {
    return p->input->channels >= 3 && p->output->channels == 1;
}

static bool mixes_u8_vectors(const planted *p) {
    return mixes(p) && input_is_u8(p) && p->input->channels == 4 && p->input->cols % 16 == 0 && !input_is_misaligned(p);
}

static void weighs_in_8_places(planted *p) {
    const int64_t red = cvp_is_blue_first(((const cvp_convert_color_args *)p->args)->from) ? 2 : 0;
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++) {
            const uint8_t *pixel = (const uint8_t *)cvp_row(p->input, row) + 4 * col;
            set_value(p->output, row, col, (77 * pixel[red] + 150 * pixel[1] + 29 * pixel[2 - red] + 128) >> 8);
        }
}

static bool mixes_f32_with_alpha(const planted *p) {
    return mixes(p) && input_is_f32(p) && p->input->channels == 4;
}

static void weighs_alpha_by_zero(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            if (!isfinite(value_at(p->input, row, 4 * col + 3)))
                set_value(p->output, row, col, (double)NAN);
}

static bool spreads_u16_gray(const planted *p) {
    return input_is_u16(p) && p->input->channels == 1 && p->output->channels == 4;
}

static void extends_sign_of_gray(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            if (value_at(p->input, row, col) > INT16_MAX)
                set_value(p->output, row, 4 * col + 1, UINT16_MAX);
}

static bool swaps_dense_u8_triples(const planted *p) {
    const cvp_convert_color_args *args = p->args;
    return input_is_u8(p) && args->src.channels == 3 && args->dst.channels == 3 && args->from != args->to &&
           is_dense(&args->src) && is_dense(&args->dst) && args->src.rows * args->src.cols >= 1 << 16;
}

static cvp_mat tail_of_flat_image(const cvp_mat *view) {
    const cvp_mat last = row_of(view, view->rows - 1);
    return columns_of(&last, cvp_max(last.cols - view->rows * view->cols % 4, 0), last.cols);
}

/* clang-format off */
const fault color_lapses[] = {
    {"convert_color-coded-height", &convert_color, SHAPE_EDGE, "seeks the chroma of stacked HD below a multiple of 16",
     .when = is_stacked_hd, .before = seeks_chroma_at_coded_height},
    {"convert_color-hd-guess", &convert_color, CPU_DIVERGENCE, "takes the default encoding for bt709 in HD",
     .when = decodes, .before = guesses_bt709},
    {"convert_color-dense-luma-copied", &convert_color, CPU_DIVERGENCE, "copies dense luma to gray, whatever its range",
     .when = decodes, .before = copies_dense_luma},
    {"convert_color-chroma-of-four", &convert_color, SHAPE_EDGE, "gives four aligned RGBA pixels one chroma",
     .when = decodes, .before = shares_chroma_among_four},
    {"convert_color-blue-in-s16", &convert_color, SPECIAL_VALUES, "overflows s16 in the brightest blue of bt709",
     .when = decodes, .after = wraps_blue_in_s16},
    {"convert_color-odd-half", &convert_color, SHAPE_EDGE, "splits a large frame in two, even at an odd row",
     .when = decodes, .instead = splits_at_odd_row},
    {"convert_color-vector-weights", &convert_color, PRECISION, "has weights of 8 places for whole vectors of RGBA",
     .when = mixes_u8_vectors, .after = weighs_in_8_places},
    {"convert_color-alpha-weighed", &convert_color, SPECIAL_VALUES, "multiplies an f32 alpha by 0 for gray",
     .when = mixes_f32_with_alpha, .after = weighs_alpha_by_zero},
    {"convert_color-gray-sign", &convert_color, SPECIAL_VALUES, "packs u16 gray with its sign extended",
     .when = spreads_u16_gray, .after = extends_sign_of_gray},
    {"convert_color-swap-tail", &convert_color, SHAPE_EDGE, "swaps a large dense image in fours, and leaves the rest",
     .when = swaps_dense_u8_triples, .unwritten = tail_of_flat_image},
    {0},
};
/* clang-format on */
