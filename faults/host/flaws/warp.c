/* Flaws of warp. Most sample some pixels again, at the position that the flawed kernel would find. */
#include "faults/host/frames.h"
#include "faults/host/pixels.h"

static const subject warp = SUBJECT(warp, src, dst);

enum { RUN = 1024 };

typedef struct position {
    double x, y;
} position;

/* A pixel of the result. */
typedef struct place {
    const cvp_mat *src;
    const homography *backward;
    int64_t col, row;
} place;

typedef position (*misplacement)(const place *at, position right);

static const cvp_warp_args *args_of(const planted *p) {
    return p->args;
}

static bool is_affine(const planted *p) {
    return args_of(p)->matrix.rows == 2 && is_regular(p);
}

static position source_of(const homography *h, int64_t col, int64_t row) {
    const projection at = projected(h, col, row);
    return (position){at.x / at.divisor, at.y / at.divisor};
}

/* Up to RUN pixels from `at` on. `sampled` has room for them. */
static cvp_status resample_run(const planted *p, place at, misplacement misplace, cvp_mat sampled) {
    float xs[RUN], ys[RUN];
    int64_t cols[RUN], moved = 0;
    for (const int64_t end = cvp_min(at.col + RUN, p->output->cols); at.col < end; at.col++) {
        const position right = source_of(at.backward, at.col, at.row), wrong = misplace(&at, right);
        if (isfinite(right.x + right.y) && (wrong.x != right.x || wrong.y != right.y)) {
            xs[moved] = (float)wrong.x;
            ys[moved] = (float)wrong.y;
            cols[moved++] = at.col;
        }
    }
    if (moved == 0)
        return cvp_ok();
    cvp_remap_args remap = CVP_REMAP_DEFAULTS;
    remap.interpolation = args_of(p)->interpolation;
    remap.border = args_of(p)->border;
    memcpy(remap.border_value, args_of(p)->border_value, sizeof remap.border_value);
    remap.src = *p->input;
    remap.map_x = cvp_mat_view(xs, 1, moved, 1, CVP_F32, CVP_HOST);
    remap.map_y = cvp_mat_view(ys, 1, moved, 1, CVP_F32, CVP_HOST);
    remap.dst = columns_of(&sampled, 0, moved);
    CVP_TRY(cvp_ref_remap(&remap));
    for (int64_t i = 0; i < moved; i++)
        memcpy(pixel_at(p->output, at.row, cols[i]), pixel_at(&sampled, 0, i), (size_t)pixel_bytes(&sampled));
    return cvp_ok();
}

static cvp_status warp_with(planted *p, misplacement misplace) {
    const homography backward = backward_matrix(p);
    const cvp_mat sampled = scratch_matrix(p, 1, RUN, p->output->channels, p->output->type);
    CVP_TRY(run_reference(p));
    for (int64_t row = 0; row < p->output->rows; row++)
        for (int64_t col = 0; col < p->output->cols; col += RUN)
            CVP_TRY(resample_run(p, (place){p->input, &backward, col, row}, misplace, sampled));
    return cvp_ok();
}

static bool wraps_nearest(const planted *p) {
    return args_of(p)->border == CVP_BORDER_WRAP && args_of(p)->interpolation == CVP_INTERPOLATION_NEAREST &&
           is_regular(p);
}

/* The branch for negative indices takes the last index for the period. */
static double wrapped_by_last_index(double value, int64_t side) {
    const double index = rint(value), last = (double)side - 1;
    return index < 0 && last > 0 ? last - fmod(-index, last) : value;
}

static position with_short_period(const place *at, position right) {
    return (position){wrapped_by_last_index(right.x, at->src->cols), wrapped_by_last_index(right.y, at->src->rows)};
}

static cvp_status wraps_negatives_short(planted *p) {
    return warp_with(p, with_short_period);
}

static bool takes_s16_library_path(const planted *p) {
    return p->input->type == CVP_S16 && p->input->channels > 1 && args_of(p)->inverse && is_affine(p);
}

static void forgets_direction(planted *p) {
    ((cvp_warp_args *)p->args)->inverse = 0;
}

static bool fills_one_row(const planted *p) {
    return p->output->rows == 1 && is_affine(p);
}

/* A grid from -1 to 1 with one step holds only -1, where the scaling back to pixels expects 0. */
static position from_row_above(const place *at, position right) {
    (void)right;
    return source_of(at->backward, at->col, -1);
}

static cvp_status starts_grid_too_early(planted *p) {
    return warp_with(p, from_row_above);
}

static bool copies_64_bit_pixels(const planted *p) {
    return args_of(p)->interpolation == CVP_INTERPOLATION_NEAREST && pixel_bytes(p->input) == 8 && is_affine(p);
}

static double up_from_half(double value) {
    return value - floor(value) == 0.5 ? ceil(value) : value;
}

static position with_halves_up(const place *at, position right) {
    (void)at;
    return (position){up_from_half(right.x), up_from_half(right.y)};
}

static cvp_status rounds_halves_up(planted *p) {
    return warp_with(p, with_halves_up);
}

/* clang-format off */
const fault warp_flaws[] = {
    {"warp-short-period-before-origin", &warp, SHAPE_EDGE, "wraps negative nearest positions by the side less one",
     .when = wraps_nearest, .instead = wraps_negatives_short},
    {"warp-s16-colour-direction-lost", &warp, CPU_DIVERGENCE,
     "inverts an inverse affine matrix for s16 with several channels", .when = takes_s16_library_path,
     .before = forgets_direction},
    {"warp-lone-row-sampled-above", &warp, SHAPE_EDGE, "samples an affine result of one row a row too high",
     .when = fills_one_row, .instead = starts_grid_too_early},
    {"warp-wide-pixel-halves-up", &warp, CPU_DIVERGENCE, "rounds halves up for nearest pixels of 64 bits",
     .when = copies_64_bit_pixels, .instead = rounds_halves_up},
    {0},
};
/* clang-format on */
