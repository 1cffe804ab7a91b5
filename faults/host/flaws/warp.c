/* Flaws of warp. Most sample some pixels again, at the position that the flawed kernel would find. */
#include "faults/host/flaws/flaws.h"
#include "faults/host/frames.h"

static const subject warp = SUBJECT(warp, src, dst);

enum { RUN = 1024, TILE_COLS = 32, TILE_ROWS = 8, QUAD = 4 };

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

/* Matrices that are anywhere near singular, or not finite, are left to the reference. */
static bool samples(const planted *p) {
    const homography h = given_matrix(p);
    double terms = 0;
    for (int32_t i = 0; i < 3; i++)
        terms += fabs(h.m[0][i]) *
                 (fabs(h.m[1][(i + 1) % 3] * h.m[2][(i + 2) % 3]) + fabs(h.m[1][(i + 2) % 3] * h.m[2][(i + 1) % 3]));
    return !cvp_is_empty(p->output) && isfinite(terms) && fabs(determinant(&h)) > 2 * CVP_SINGULAR_SHARE * terms;
}

static bool is_affine(const planted *p) {
    return args_of(p)->matrix.rows == 2 && samples(p);
}

static bool is_perspective(const planted *p) {
    return args_of(p)->matrix.rows == 3 && samples(p);
}

static position source_of(const homography *h, int64_t col, int64_t row) {
    double sums[3];
    for (int32_t i = 0; i < 3; i++)
        sums[i] = h->m[i][0] * (double)col + h->m[i][1] * (double)row + h->m[i][2];
    return (position){sums[0] / sums[2], sums[1] / sums[2]};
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

static bool tiles_the_plane(const planted *p) {
    return args_of(p)->border == CVP_BORDER_WRAP && is_affine(p);
}

static position within_s16(const place *at, position right) {
    (void)at;
    return (position){clamped(right.x, INT16_MIN, INT16_MAX), clamped(right.y, INT16_MIN, INT16_MAX)};
}

static cvp_status saturates_before_wrapping(planted *p) {
    return warp_with(p, within_s16);
}

static bool wraps_nearest(const planted *p) {
    return args_of(p)->border == CVP_BORDER_WRAP && args_of(p)->interpolation == CVP_INTERPOLATION_NEAREST &&
           samples(p);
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

static bool replicates_for_cubic(const planted *p) {
    return args_of(p)->border == CVP_BORDER_REPLICATE && args_of(p)->interpolation == CVP_INTERPOLATION_CUBIC &&
           samples(p);
}

static position within_source(const place *at, position right) {
    return (position){clamped(right.x, 0, (double)at->src->cols - 1), clamped(right.y, 0, (double)at->src->rows - 1)};
}

static cvp_status clamps_position(planted *p) {
    return warp_with(p, within_source);
}

static bool may_cull_tiles(const planted *p) {
    return args_of(p)->border == CVP_BORDER_CONSTANT && is_affine(p);
}

static bool has_tap_inside(const cvp_mat *src, position at) {
    return at.x > -2 && at.y > -2 && at.x < (double)src->cols + 1 && at.y < (double)src->rows + 1;
}

/* A corner of the source can reach into a tile between the tile's own corners. NaN samples the constant. */
static position nowhere_if_corners_miss(const place *at, position right) {
    for (int64_t corner = 0; corner < 4; corner++) {
        const int64_t col = at->col - at->col % TILE_COLS + corner % 2 * (TILE_COLS - 1);
        const int64_t row = at->row - at->row % TILE_ROWS + corner / 2 * (TILE_ROWS - 1);
        if (has_tap_inside(at->src, source_of(at->backward, col, row)))
            return right;
    }
    return has_tap_inside(at->src, right) ? (position){(double)NAN, (double)NAN} : right;
}

static cvp_status culls_by_corners(planted *p) {
    return warp_with(p, nowhere_if_corners_miss);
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

static bool looks_axis_aligned(const planted *p) {
    const homography h = given_matrix(p);
    return h.m[0][1] == 0 && h.m[1][0] != 0 && is_affine(p);
}

static void drops_vertical_shear(planted *p) {
    homography backward = backward_matrix(p);
    backward.m[1][0] = 0;
    replace_matrix(p, backward);
    ((cvp_warp_args *)p->args)->inverse = 1;
}

static bool stores_perspective_quads(const planted *p) {
    return input_is_u8(p) && p->input->channels == 1 && p->output->cols % QUAD == 0 && is_perspective(p) &&
           given_matrix(p).m[2][0] != 0;
}

static position between_quad_ends(const place *at, position right) {
    const int64_t lane = at->col % QUAD;
    if (lane == 0)
        return right;
    const position first = source_of(at->backward, at->col - lane, at->row);
    const position next = source_of(at->backward, at->col - lane + QUAD, at->row);
    const double share = (double)lane / QUAD;
    return (position){first.x + share * (next.x - first.x), first.y + share * (next.y - first.y)};
}

static cvp_status divides_once_per_quad(planted *p) {
    return warp_with(p, between_quad_ends);
}

/* clang-format off */
const fault warp_flaws[] = {
    {"warp-wrap-stalls-at-s16", &warp, SIZE_LIMIT, "saturates affine positions to s16 before it wraps them",
     .when = tiles_the_plane, .instead = saturates_before_wrapping},
    {"warp-short-period-before-origin", &warp, SHAPE_EDGE, "wraps negative nearest positions by the side less one",
     .when = wraps_nearest, .instead = wraps_negatives_short},
    {"warp-s16-colour-direction-lost", &warp, CPU_DIVERGENCE,
     "inverts an inverse affine matrix for s16 with several channels", .when = takes_s16_library_path,
     .before = forgets_direction},
    {"warp-cubic-position-clamped-to-edge", &warp, SHAPE_EDGE,
     "replicates the border for a cubic by clamping the position", .when = replicates_for_cubic,
     .instead = clamps_position},
    {"warp-tile-blank-if-corners-miss", &warp, SHAPE_EDGE,
     "fills a tile with the constant if its four corners miss the source", .when = may_cull_tiles,
     .instead = culls_by_corners},
    {"warp-lone-row-sampled-above", &warp, SHAPE_EDGE, "samples an affine result of one row a row too high",
     .when = fills_one_row, .instead = starts_grid_too_early},
    {"warp-wide-pixel-halves-up", &warp, CPU_DIVERGENCE, "rounds halves up for nearest pixels of 64 bits",
     .when = copies_64_bit_pixels, .instead = rounds_halves_up},
    {"warp-axis-test-misses-shear", &warp, SPECIAL_VALUES, "takes a vertical shear for an axis-aligned scaling",
     .when = looks_axis_aligned, .before = drops_vertical_shear},
    {"warp-one-division-per-quad", &warp, PRECISION,
     "interpolates perspective positions between every fourth grey u8 pixel", .when = stores_perspective_quads,
     .instead = divides_once_per_quad},
    {0},
};
/* clang-format on */
