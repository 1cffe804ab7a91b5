/* Oversights of warp. */
#include "faults/host/frames.h"
#include "faults/host/pixels.h"

static const subject warp = SUBJECT(warp, src, dst);

enum { SPAN = 8 };

typedef struct place {
    double x, y;
} place;

typedef place (*locator)(const homography *backward, int64_t x, int64_t y);

static cvp_warp_args *warp_args(const planted *p) {
    return p->args;
}

static bool is_affine(const planted *p) {
    return warp_args(p)->matrix.rows == 2 && is_regular(p);
}

static bool is_perspective(const planted *p) {
    return warp_args(p)->matrix.rows == 3 && is_regular(p);
}

static place project(const homography *h, int64_t x, int64_t y, double guard) {
    const projection at = projected(h, x, y);
    return (place){at.x / (at.divisor + guard), at.y / (at.divisor + guard)};
}

static cvp_status sample_by(planted *p, locator locate) {
    const cvp_warp_args *args = p->args;
    const homography backward = backward_matrix(p);
    cvp_remap_args remap = CVP_REMAP_DEFAULTS;
    remap.src = args->src, remap.interpolation = args->interpolation, remap.border = args->border;
    memcpy(remap.border_value, args->border_value, sizeof remap.border_value);
    remap.map_x = scratch_matrix(p, 1, args->dst.cols, 1, CVP_F32);
    remap.map_y = scratch_like(p, &remap.map_x, CVP_F32);
    for (int64_t y = 0; y < args->dst.rows; y++) {
        for (int64_t x = 0; x < args->dst.cols; x++) {
            const place at = locate(&backward, x, y);
            set_value(&remap.map_x, 0, x, at.x);
            set_value(&remap.map_y, 0, x, at.y);
        }
        remap.dst = row_of(&args->dst, y);
        CVP_TRY(cvp_ref_remap(&remap));
    }
    return cvp_ok();
}

static place locate_with_guard(const homography *h, int64_t x, int64_t y) {
    return project(h, x, y, 1e-8);
}

static cvp_status guards_divisor(planted *p) {
    return sample_by(p, locate_with_guard);
}

static place locate_along_chord(const homography *h, int64_t x, int64_t y) {
    const place from = project(h, x - x % SPAN, y, 0), to = project(h, x - x % SPAN + SPAN, y, 0);
    const place middle = project(h, x - x % SPAN + SPAN / 2, y, 0);
    const double sag = hypot((from.x + to.x) / 2 - middle.x, (from.y + to.y) / 2 - middle.y);
    const double share = (double)(x % SPAN) / SPAN;
    if (sag < 0.125)
        return (place){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
    return project(h, x, y, 0);
}

static cvp_status divides_once_a_span(planted *p) {
    return sample_by(p, locate_along_chord);
}

static bool is_within(const cvp_mat *src, place at, double margin) {
    return at.x >= -margin && at.x <= (double)(src->cols - 1) + margin && at.y >= -margin &&
           at.y <= (double)(src->rows - 1) + margin;
}

static bool is_cubic_with_border(const planted *p) {
    return warp_args(p)->interpolation == CVP_INTERPOLATION_CUBIC && warp_args(p)->border != CVP_BORDER_REPLICATE &&
           is_regular(p);
}

static cvp_status clamps_taps_of_inner_places(planted *p) {
    const homography backward = backward_matrix(p);
    cvp_warp_args clamped = *warp_args(p);
    clamped.border = CVP_BORDER_REPLICATE, clamped.dst = scratch_like(p, p->output, p->output->type);
    CVP_TRY(cvp_ref_warp(&clamped));
    CVP_TRY(run_reference(p));
    for (int64_t y = 0; y < p->output->rows; y++)
        for (int64_t x = 0; x < p->output->cols; x++)
            if (is_within(p->input, project(&backward, x, y, 0), 0))
                memcpy(pixel_at(p->output, y, x), pixel_at(&clamped.dst, y, x), (size_t)pixel_bytes(p->output));
    return cvp_ok();
}

static bool inverts_unit_determinant(const planted *p) {
    const homography h = given_matrix(p);
    return is_affine(p) && must_invert(p) && fabs(determinant(&h) - 1) < 1e-12;
}

static void inverts_by_transposing(planted *p) {
    const homography given = given_matrix(p);
    homography back = {.m[2][2] = 1};
    for (int32_t i = 0; i < 2; i++) {
        back.m[i][0] = given.m[0][i], back.m[i][1] = given.m[1][i];
        back.m[i][2] = -(back.m[i][0] * given.m[0][2] + back.m[i][1] * given.m[1][2]);
    }
    replace_matrix(p, back);
    warp_args(p)->inverse = 1;
}

/* For a rotation, either entry off the diagonal tells the same. */
static bool looks_axis_aligned(const planted *p) {
    return is_affine(p) && given_matrix(p).m[0][1] == 0;
}

static void scales_axes_apart(planted *p) {
    homography h = given_matrix(p);
    h.m[1][0] = 0;
    replace_matrix(p, h);
}

static cvp_status keeps_inverse_by_address(planted *p) {
    cvp_mat *matrix = &warp_args(p)->matrix;
    const int64_t address = (int64_t)(intptr_t)matrix->data;
    if (p->state->kept != address || !has_copy_like(p, matrix))
        CVP_TRY(keep_copy(p, matrix));
    p->state->kept = address;
    *matrix = p->state->cache;
    return run_reference(p);
}

/* clang-format off */
const fault warp_oversights[] = {
    {"warp-guard-added-to-divisor", &warp, PRECISION, "adds 1e-8 to the divisor whatever the matrix's scale",
     .when = is_perspective, .instead = guards_divisor},
    {"warp-perspective-along-chords", &warp, PRECISION,
     "interpolates positions across eight pixels where that errs by under an eighth of one",
     .when = is_perspective, .instead = divides_once_a_span},
    {"warp-inner-cubic-clamps-outer-taps", &warp, SHAPE_EDGE,
     "skips the border rule for a cubic whose position lies within the source",
     .when = is_cubic_with_border, .instead = clamps_taps_of_inner_places},
    {"warp-unit-determinant-transposed", &warp, SPECIAL_VALUES, "inverts any matrix of determinant 1 as a rotation",
     .when = inverts_unit_determinant, .before = inverts_by_transposing},
    {"warp-axis-path-loses-vertical-shear", &warp, SPECIAL_VALUES,
     "scales each axis alone after testing only the upper entry off the diagonal",
     .when = looks_axis_aligned, .before = scales_axes_apart},
    {"warp-inverse-kept-for-address", &warp, STALE_STATE, "inverts the matrix again only when its address changes",
     .when = must_invert, .instead = keeps_inverse_by_address},
    {0},
};
/* clang-format on */
