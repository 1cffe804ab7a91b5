/* Blunders of warp. */
#include "faults/host/frames.h"

static const subject warp = SUBJECT(warp, src, dst);

typedef struct place {
    double x, y, divisor;
} place;

static place source_of(const homography *h, int64_t row, int64_t col) {
    const projection at = projected(h, col, row);
    return (place){at.x / at.divisor, at.y / at.divisor, at.divisor};
}

/* Fills a square of the output with the sample at one position; NaN gives `border_value`. */
static void fill_square(const planted *p, int64_t row, int64_t col, int64_t side, double x, double y) {
    double constant[] = {0, 0, x, 0, 0, y};
    const cvp_mat rows = rows_of(p->output, row, row + side);
    cvp_warp_args args = *(const cvp_warp_args *)p->args;
    args.dst = columns_of(&rows, col, col + side);
    args.matrix = cvp_mat_view(constant, 2, 3, 1, CVP_F64, CVP_HOST), args.inverse = 1;
    (void)cvp_ref_warp(&args);
}

static bool is_affine(const homography *h) {
    return h->m[2][0] == 0 && h->m[2][1] == 0 && h->m[2][2] == 1;
}

static bool has_linear_part(const homography *h, double cosine, double sine) {
    return is_affine(h) && h->m[0][0] == cosine && h->m[1][1] == cosine && h->m[1][0] == sine && h->m[0][1] == -sine;
}

static void snaps_shifts(planted *p) {
    const double tolerance = 0.01;
    homography h = given_matrix(p);
    const double x = rint(h.m[0][2]), y = rint(h.m[1][2]);
    if (has_linear_part(&h, 1, 0) && fabs(h.m[0][2] - x) < tolerance && fabs(h.m[1][2] - y) < tolerance) {
        h.m[0][2] = x, h.m[1][2] = y;
        replace_matrix(p, h);
    }
}

static bool fills_transposed_size(const planted *p) {
    return must_invert(p) && p->output->rows == p->input->cols && p->output->cols == p->input->rows;
}

static void turns_without_shift(planted *p) {
    const homography h = given_matrix(p);
    if (has_linear_part(&h, 0, 1) && isfinite(h.m[0][2] + h.m[1][2]))
        replace_matrix(p, (homography){{{0, -1, (double)p->input->rows - 1}, {1, 0, 0}, {0, 0, 1}}});
}

static void skips_constant_divisor(planted *p) {
    const homography h = given_matrix(p);
    if (h.m[2][0] == 0 && h.m[2][1] == 0)
        ((cvp_warp_args *)p->args)->matrix.rows = 2;
}

static void drops_slight_perspective(planted *p) {
    const double slight = 1e-5;
    homography h = given_matrix(p);
    if (h.m[2][2] == 1 && fabs(h.m[2][0]) < slight && fabs(h.m[2][1]) < slight) {
        h.m[2][0] = h.m[2][1] = 0;
        replace_matrix(p, h);
    }
}

static void calls_small_determinant_singular(planted *p) {
    const double least = 1e-7;
    const homography h = given_matrix(p);
    if (fabs(determinant(&h)) < least)
        replace_matrix(p, (homography){0});
}

static void blanks_beyond_horizon(planted *p) {
    const homography h = backward_matrix(p);
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col++)
            if (source_of(&h, row, col).divisor < 0)
                fill_square(p, row, col, 1, (double)NAN, 0);
}

static bool wraps_given_positions(const planted *p) {
    const homography h = given_matrix(p);
    return !must_invert(p) && ((const cvp_warp_args *)p->args)->border == CVP_BORDER_WRAP && isfinite(determinant(&h));
}

static double within_s16(double position) {
    return fmin(fmax(position, INT16_MIN), INT16_MAX);
}

static void saturates_positions(planted *p) {
    const homography h = backward_matrix(p);
    for (int64_t row = 0; row < p->output->rows; row++) {
        for (int64_t col = 0; col < p->output->cols; col++) {
            const place at = source_of(&h, row, col);
            if (isfinite(at.x + at.y) && (within_s16(at.x) != at.x || within_s16(at.y) != at.y))
                fill_square(p, row, col, 1, within_s16(at.x), within_s16(at.y));
        }
    }
}

static bool has_constant_border(const planted *p) {
    return ((const cvp_warp_args *)p->args)->border == CVP_BORDER_CONSTANT;
}

static bool misses_source(const planted *p, place at) {
    const double reach = 2;
    return at.x < -reach || at.y < -reach || at.x > (double)p->input->cols + reach ||
           at.y > (double)p->input->rows + reach;
}

static void culls_tiles_by_corners(planted *p) {
    enum { TILE = 16 };
    const homography h = backward_matrix(p);
    for (int64_t row = 0; row < p->output->rows; row += TILE) {
        for (int64_t col = 0; col < p->output->cols; col += TILE) {
            bool is_outside = true;
            for (int64_t corner = 0; corner < 4; corner++)
                is_outside &= misses_source(p, source_of(&h, row + corner / 2 * TILE, col + corner % 2 * TILE));
            if (is_outside)
                fill_square(p, row, col, TILE, (double)NAN, 0);
        }
    }
}

static bool moves_words(const planted *p) {
    return input_is_u8(p) && p->input->channels == 4 &&
           ((const cvp_warp_args *)p->args)->interpolation == CVP_INTERPOLATION_NEAREST;
}

static void packs_border_value(planted *p) {
    double *value = ((cvp_warp_args *)p->args)->border_value;
    for (int32_t channel = 0; channel < 4; channel++)
        if (fabs(value[channel]) < INT32_MAX)
            value[channel] = (uint8_t)lrint(value[channel]);
}

static bool filters_s16(const planted *p) {
    return p->input->type == CVP_S16 && p->input->channels != 3 &&
           ((const cvp_warp_args *)p->args)->interpolation == CVP_INTERPOLATION_LINEAR;
}

static double as_normalised_s16(double value) {
    return fmax(value, -INT16_MAX);
}

/* clang-format off */
const fault warp_blunders[] = {
    {"warp-snapped-shift", &warp, PRECISION, "copies if a pure shift is within 0.01 of whole pixels",
     .before = snaps_shifts},
    {"warp-turn-without-shift", &warp, CPU_DIVERGENCE, "ignores the shift of a quarter turn into the transposed size",
     .when = fills_transposed_size, .before = turns_without_shift},
    {"warp-constant-divisor", &warp, SPECIAL_VALUES, "takes a last row of (0, 0, w) as affine, whatever w is",
     .before = skips_constant_divisor},
    {"warp-slight-perspective", &warp, PRECISION, "takes perspective terms below 1e-5 as 0",
     .before = drops_slight_perspective},
    {"warp-determinant-epsilon", &warp, SPECIAL_VALUES, "calls a determinant below 1e-7 singular, at any scale",
     .when = must_invert, .before = calls_small_determinant_singular},
    {"warp-blank-past-horizon", &warp, CPU_DIVERGENCE, "gives the border's value where the divisor is negative",
     .after = blanks_beyond_horizon},
    {"warp-wraps-s16-positions", &warp, SIZE_LIMIT, "saturates an inverse map's positions to s16 before it wraps them",
     .when = wraps_given_positions, .after = saturates_positions},
    {"warp-culled-by-corners", &warp, SHAPE_EDGE, "blanks a tile whose four corners miss the source",
     .when = has_constant_border, .after = culls_tiles_by_corners},
    {"warp-packed-border-word", &warp, SPECIAL_VALUES, "packs the border's value of nearest u8 x 4 without saturating",
     .when = moves_words, .before = packs_border_value},
    {"warp-normalised-texture", &warp, SPECIAL_VALUES, "filters s16 in a normalised texture, so -32768 reads as -32767",
     .when = filters_s16, .input_map = as_normalised_s16},
    {0},
};
/* clang-format on */
