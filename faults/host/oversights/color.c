/* Oversights of convert_color. */
#include "faults/host/pixels.h"

static const subject convert_color = SUBJECT(convert_color, src, dst);

/* How NV12 is decoded. The oversights change one part each. */
typedef struct decoder {
    double kr, kb, black, luma_levels, chroma_levels;
    double greatest_factor; /* of Cb in blue */
    double wraps_from;      /* a result this high turns negative */
    bool stretches_chroma, mistypes_quad;
} decoder;

static cvp_convert_color_args *color_args(const planted *p) {
    return p->args;
}

static bool is_limited(const planted *p) {
    return color_args(p)->encoding == CVP_ENCODING_BT601_LIMITED ||
           color_args(p)->encoding == CVP_ENCODING_BT709_LIMITED;
}

static decoder true_decoder(const planted *p) {
    const bool is_709 = color_args(p)->encoding >= CVP_ENCODING_BT709_LIMITED, limited = is_limited(p);
    return (decoder){.kr = is_709 ? 0.2126 : 0.299,
                     .kb = is_709 ? 0.0722 : 0.114,
                     .black = limited ? 16 : 0,
                     .luma_levels = limited ? 219 : 255,
                     .chroma_levels = limited ? 224 : 255,
                     .greatest_factor = (double)INFINITY,
                     .wraps_from = (double)INFINITY};
}

static const uint8_t *chroma_for(const cvp_convert_color_args *args, const decoder *d, int64_t y, int64_t x) {
    int64_t row = y / 2, col = x / 2;
    if (d->mistypes_quad && y % 2 == 1 && x % 4 == 2)
        col--;
    if (!cvp_is_given(&args->chroma))
        return pixel_at(&args->src, args->dst.rows + row, 2 * col);
    if (d->stretches_chroma) {
        row = (2 * y + 1) * args->chroma.rows / (2 * args->dst.rows);
        col = (2 * x + 1) * args->chroma.cols / (2 * args->dst.cols);
    }
    return pixel_at(&args->chroma, row, col);
}

static cvp_status decode(const planted *p, decoder d) {
    const cvp_convert_color_args *args = p->args;
    const int32_t red_at = args->to == CVP_COLOR_RGB || args->to == CVP_COLOR_RGBA ? 0 : 2;
    const double red_factor = 2 * (1 - d.kr) * 255 / d.chroma_levels;
    const double blue_factor = 2 * (1 - d.kb) * 255 / d.chroma_levels;
    for (int64_t y = 0; y < args->dst.rows; y++)
        for (int64_t x = 0; x < args->dst.cols; x++) {
            const uint8_t *chroma = chroma_for(args, &d, y, x);
            const double gray = 255 * (*pixel_at(&args->src, y, x) - d.black) / d.luma_levels;
            const double cb = chroma[0] - 128, cr = chroma[1] - 128;
            const double blue = gray + fmin(blue_factor, d.greatest_factor) * cb;
            double pixel[4] = {[3] = UINT8_MAX};
            pixel[red_at] = gray + red_factor * cr;
            pixel[1] = gray - (d.kr * red_factor * cr + d.kb * blue_factor * cb) / (1 - d.kr - d.kb);
            pixel[2 - red_at] = blue < d.wraps_from ? blue : 0;
            fill_pixel(&args->dst, y, x, pixel);
        }
    return cvp_ok();
}

static bool decodes_colour(const planted *p) {
    return color_args(p)->from == CVP_COLOR_NV12 && color_args(p)->to != CVP_COLOR_GRAY;
}

static bool decodes_in_vectors(const planted *p) {
    return decodes_colour(p) && p->output->cols % 16 == 0;
}

static bool decodes_to_word_quads(const planted *p) {
    return decodes_colour(p) && p->output->channels == 4 && p->output->cols % 4 == 0 && has_aligned_rows(p->output, 16);
}

static bool decodes_limited_709(const planted *p) {
    return decodes_colour(p) && color_args(p)->encoding == CVP_ENCODING_BT709_LIMITED;
}

/* A signed byte with six binary places ends at -2. */
static cvp_status caps_blue_factor(planted *p) {
    decoder d = true_decoder(p);
    d.greatest_factor = 2;
    return decode(p, d);
}

static cvp_status samples_chroma_by_share(planted *p) {
    decoder d = true_decoder(p);
    d.stretches_chroma = true;
    return decode(p, d);
}

static cvp_status mistypes_unrolled_quad(planted *p) {
    decoder d = true_decoder(p);
    d.mistypes_quad = true;
    return decode(p, d);
}

static cvp_status scales_chroma_as_luma(planted *p) {
    decoder d = true_decoder(p);
    d.chroma_levels = d.luma_levels;
    return decode(p, d);
}

static bool reorders_floats(const planted *p) {
    return input_is_f32(p) && p->input->channels >= 3 && p->output->channels >= 3 &&
           color_args(p)->from != color_args(p)->to;
}

/* The other colours have a weight of 0, which does not silence infinity or NaN. */
static void reorders_by_matrix(planted *p) {
    const cvp_mat *dst = p->output;
    for (int64_t y = 0; y < dst->rows; y++)
        for (int64_t x = 0; x < dst->cols; x++) {
            float *pixel = (float *)cvp_row(dst, y) + x * dst->channels;
            const float moved[3] = {pixel[0], pixel[1], pixel[2]};
            for (int32_t c = 0; c < 3; c++)
                pixel[c] = moved[c] + 0 * moved[(c + 1) % 3] + 0 * moved[(c + 2) % 3];
        }
}

/* clang-format off */
const fault color_oversights[] = {
    {"convert_color-blue-factor-ends-at-two", &convert_color, PRECISION, "caps the factor of Cb in blue at 2",
     .when = decodes_in_vectors, .instead = caps_blue_factor},
    {"convert_color-odd-frame-stretches-chroma", &convert_color, SHAPE_EDGE,
     "reads chroma at normalised coordinates that drift in a frame with an odd side",
     .when = decodes_colour, .instead = samples_chroma_by_share},
    {"convert_color-unrolled-quad-mistyped", &convert_color, SHAPE_EDGE,
     "gives one pixel of each aligned 4 x 2 block its neighbour's chroma",
     .when = decodes_to_word_quads, .instead = mistypes_unrolled_quad},
    {"convert_color-709-chroma-of-219-levels", &convert_color, CPU_DIVERGENCE,
     "scales limited BT.709 chroma by the range of luma",
     .when = decodes_limited_709, .instead = scales_chroma_as_luma},
    {"convert_color-floats-moved-by-matrix", &convert_color, SPECIAL_VALUES,
     "reorders f32 colours by multiplying with zeros and ones", .when = reorders_floats, .after = reorders_by_matrix},
    {0},
};
/* clang-format on */
