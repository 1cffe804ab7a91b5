/* Flaws of convert_color. */
#include "faults/host/pixels.h"

static const subject convert_color = SUBJECT(convert_color, src, dst);

enum { NEUTRAL = 128 };

static const cvp_convert_color_args *args_of(const planted *p) {
    return p->args;
}

static bool decodes_colour(const planted *p) {
    return args_of(p)->from == CVP_COLOR_NV12 && args_of(p)->to != CVP_COLOR_GRAY && !cvp_is_empty(p->output);
}

static cvp_mat chroma_of(const planted *p) {
    if (cvp_is_given(&args_of(p)->chroma))
        return args_of(p)->chroma;
    cvp_mat chroma = rows_of(p->input, p->output->rows, p->input->rows);
    chroma.cols /= 2;
    chroma.channels = 2;
    return chroma;
}

/* Gives the call a chroma plane of its own, which the flaw may then change. */
static cvp_mat own_chroma(planted *p) {
    cvp_convert_color_args *args = p->args;
    const cvp_mat given = chroma_of(p);
    args->chroma = scratch_copy(p, &given);
    args->src.rows = args->dst.rows;
    return args->chroma;
}

static int64_t blue_channel(cvp_color format) {
    return format == CVP_COLOR_BGR || format == CVP_COLOR_BGRA ? 0 : 2;
}

/* `flawed` gets a pixel's unsaturated blue and its Cr. */
static void change_blue(const planted *p, double (*flawed)(double blue, double cr)) {
    const cvp_encoding encoding = args_of(p)->encoding;
    const bool is_full = encoding == CVP_ENCODING_BT601_FULL || encoding == CVP_ENCODING_BT709_FULL;
    const double kb = encoding == CVP_ENCODING_BT709_LIMITED || encoding == CVP_ENCODING_BT709_FULL ? 0.0722 : 0.114;
    const double gain = 2 * (1 - kb) * (is_full ? 1 : 255.0 / 224);
    const cvp_mat chroma = chroma_of(p);
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++) {
            const uint8_t *pair = pixel_at(&chroma, row / 2, col / 2);
            const double luma = value_at(p->input, row, col);
            const double blue = (is_full ? luma : 255 * (luma - 16) / 219) + gain * (pair[0] - NEUTRAL);
            const double wrong = flawed(blue, pair[1]);
            if (wrong != blue)
                set_value(p->output, row, col * p->output->channels + blue_channel(args_of(p)->to), wrong);
        }
}

static bool decodes_bt709_full(const planted *p) {
    return decodes_colour(p) && args_of(p)->encoding == CVP_ENCODING_BT709_FULL;
}

/* The table of factors in 256ths has 1 where 0 belongs. */
static double with_trace_of_cr(double blue, double cr) {
    return blue + (cr - NEUTRAL) / 256;
}

static void leaks_cr_into_blue(planted *p) {
    change_blue(p, with_trace_of_cr);
}

/* As in a crop that starts at an odd pair. */
static bool has_chroma_within_word(const planted *p) {
    return decodes_colour(p) && (uintptr_t)chroma_of(p).data % 4 == 2 && chroma_of(p).pitch % 4 == 0;
}

static void aligns_chroma_down(planted *p) {
    const cvp_mat chroma = own_chroma(p);
    for (int64_t row = 0; row < chroma.rows; row++)
        memmove(pixel_at(&chroma, row, 1), cvp_row(&chroma, row), (size_t)cvp_row_bytes(&chroma) - 2);
}

/* clang-format off */
const fault color_flaws[] = {
    {"convert_color-cr-trace-in-blue", &convert_color, PRECISION, "adds a 256th of Cr to blue for full-range BT.709",
     .when = decodes_bt709_full, .after = leaks_cr_into_blue},
    {"convert_color-cropped-chroma-aligned-down", &convert_color, ROI_PITCH,
     "reads chroma a pair to the left if it starts in the middle of a word", .when = has_chroma_within_word,
     .before = aligns_chroma_down},
    {0},
};
/* clang-format on */
