/* Flaws of convert_color. */
#include "faults/host/flaws/flaws.h"

static const subject convert_color = SUBJECT(convert_color, src, dst);

enum { VECTOR_PIXELS = 16, CODED_ROWS = 16, SURFACE_PITCH = 64, NEUTRAL = 128 };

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

static bool decodes_whole_vectors(const planted *p) {
    return decodes_colour(p) && p->output->cols % VECTOR_PIXELS == 0;
}

/* Six binary places leave an s16 room for sums below 512, which only blue can exceed. */
static double wrapped_at_512(double blue, double cr) {
    (void)cr;
    return blue >= 512 ? blue - 1024 : blue;
}

static void sums_in_s16(planted *p) {
    change_blue(p, wrapped_at_512);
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

static bool looks_like_decoder_surface(const planted *p) {
    return decodes_colour(p) && !cvp_is_given(&args_of(p)->chroma) && p->input->pitch % SURFACE_PITCH == 0;
}

static void finds_chroma_after_coded_height(planted *p) {
    const int64_t skipped = cvp_round_up(p->output->rows, CODED_ROWS) - p->output->rows;
    const cvp_mat given = chroma_of(p), chroma = own_chroma(p);
    for (int64_t row = 0; row < chroma.rows; row++)
        memcpy(cvp_row(&chroma, row), cvp_row(&given, cvp_min(row + skipped, chroma.rows - 1)),
               (size_t)cvp_row_bytes(&chroma));
}

static bool stores_four_pixels_with_alpha(const planted *p) {
    return decodes_colour(p) && p->output->channels == 4 && p->output->cols % 4 == 0 &&
           (uintptr_t)p->output->data % 16 == 0 && p->output->pitch % 16 == 0;
}

static void reuses_left_cr(planted *p) {
    const cvp_mat chroma = own_chroma(p);
    for (int64_t row = 0; row < chroma.rows; row++)
        for (int64_t col = 1; col < chroma.cols; col += 2)
            set_value(&chroma, row, 2 * col + 1, value_at(&chroma, row, 2 * col - 1));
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

static bool weighs_u16_pairs(const planted *p) {
    return input_is_u16(p) && p->input->channels == 4 && args_of(p)->to == CVP_COLOR_GRAY;
}

/* With weights of 16 binary places the sum needs all 32 bits. */
static double through_signed_sum(double gray) {
    return gray > INT16_MAX ? 0 : gray;
}

static bool reorders_f32(const planted *p) {
    return input_is_f32(p) && p->input->channels == 3 && p->output->channels == 3 && args_of(p)->from != args_of(p)->to;
}

/* Zero times a neighbour that is not finite is NaN. */
static void multiplies_by_permutation(planted *p) {
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++) {
            float *pixel = pixel_at(p->output, row, col);
            const float moved[3] = {pixel[0], pixel[1], pixel[2]};
            for (int32_t i = 0; i < 3; i++)
                pixel[i] = moved[i] + 0 * moved[(i + 1) % 3] + 0 * moved[(i + 2) % 3];
        }
}

/* clang-format off */
const fault color_flaws[] = {
    {"convert_color-bright-blue-wraps-s16", &convert_color, SPECIAL_VALUES,
     "wraps the brightest blues to black in NV12 rows of whole vectors", .when = decodes_whole_vectors,
     .after = sums_in_s16},
    {"convert_color-cr-trace-in-blue", &convert_color, PRECISION, "adds a 256th of Cr to blue for full-range BT.709",
     .when = decodes_bt709_full, .after = leaks_cr_into_blue},
    {"convert_color-surface-height-assumed", &convert_color, ROI_PITCH,
     "looks for chroma after a multiple of 16 rows if the pitch is a decoder's", .when = looks_like_decoder_surface,
     .before = finds_chroma_after_coded_height},
    {"convert_color-right-block-left-cr", &convert_color, SHAPE_EDGE,
     "gives the right half of four aligned pixels with alpha the left half's Cr", .when = stores_four_pixels_with_alpha,
     .before = reuses_left_cr},
    {"convert_color-cropped-chroma-aligned-down", &convert_color, ROI_PITCH,
     "reads chroma a pair to the left if it starts in the middle of a word", .when = has_chroma_within_word,
     .before = aligns_chroma_down},
    {"convert_color-u16-alpha-gray-sum-signed", &convert_color, SPECIAL_VALUES,
     "overflows a signed sum for bright u16 pixels with alpha", .when = weighs_u16_pairs,
     .output_map = through_signed_sum},
    {"convert_color-f32-swap-by-matrix", &convert_color, SPECIAL_VALUES,
     "swaps three f32 channels by multiplying with a matrix", .when = reorders_f32, .after = multiplies_by_permutation},
    {0},
};
/* clang-format on */
