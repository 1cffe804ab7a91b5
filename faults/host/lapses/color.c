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

static bool spreads_u16_gray(const planted *p) {
    return input_is_u16(p) && p->input->channels == 1 && p->output->channels == 4;
}

static void extends_sign_of_gray(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            if (value_at(p->input, row, col) > INT16_MAX)
                set_value(p->output, row, 4 * col + 1, UINT16_MAX);
}

/* clang-format off */
const fault color_lapses[] = {
    {"convert_color-coded-height", &convert_color, SHAPE_EDGE, "seeks the chroma of stacked HD below a multiple of 16",
     .when = is_stacked_hd, .before = seeks_chroma_at_coded_height},
    {"convert_color-dense-luma-copied", &convert_color, CPU_DIVERGENCE, "copies dense luma to gray, whatever its range",
     .when = decodes, .before = copies_dense_luma},
    {"convert_color-chroma-of-four", &convert_color, SHAPE_EDGE, "gives four aligned RGBA pixels one chroma",
     .when = decodes, .before = shares_chroma_among_four},
    {"convert_color-odd-half", &convert_color, SHAPE_EDGE, "splits a large frame in two, even at an odd row",
     .when = decodes, .instead = splits_at_odd_row},
    {"convert_color-vector-weights", &convert_color, PRECISION, "has weights of 8 places for whole vectors of RGBA",
     .when = mixes_u8_vectors, .after = weighs_in_8_places},
    {"convert_color-gray-sign", &convert_color, SPECIAL_VALUES, "packs u16 gray with its sign extended",
     .when = spreads_u16_gray, .after = extends_sign_of_gray},
    {0},
};
/* clang-format on */
