#include "harness/routines/remap/matrices.h"

#include <math.h>

#include "core/base/types.h"
#include "core/base/view.h"
#include "harness/base/random.h"
#include "harness/routines/remap/maps.h"

const char *const transform_names[] = {"turn",   "random", "identity", "shift",    "scale",      "mirror", "nudge",
                                       "copies", "far",    "horizon",  "singular", "not_finite", "moved",  "almost",
                                       "still",  "pivot",  "partial",  "halves",   "steep",      NULL};

/* From `dst` to `src`. */
typedef struct transform {
    double m[3][3];
} transform;

static double signed_unit(uint64_t key, uint64_t index) {
    return (double)(random_bits(key, index) >> 11) * 0x1p-52 - 1;
}

/* This much of a turn and a scale, about the centres of both images. */
static transform about_centres(const cvp_warp_args *call, double cosine, double sine, double shear) {
    transform t = {{{cosine, shear - sine, 0}, {sine, cosine, 0}, {0, 0, 1}}};
    const double x = (double)(call->dst.cols - 1) / 2, y = (double)(call->dst.rows - 1) / 2;
    t.m[0][2] = (double)(call->src.cols - 1) / 2 - t.m[0][0] * x - t.m[0][1] * y;
    t.m[1][2] = (double)(call->src.rows - 1) / 2 - t.m[1][0] * x - t.m[1][1] * y;
    return t;
}

/* A symmetry of a square has a bit for each axis that it reverses, and this one. */
enum { SWAPS_AXES = 4 };

static transform symmetric(const cvp_mat *src, int64_t symmetry) {
    const int64_t lengths[] = {src->cols, src->rows};
    transform t = {.m[2][2] = 1};
    for (int32_t axis = 0; axis < 2; axis++) {
        const bool is_reversed = symmetry >> axis & 1;
        t.m[axis][symmetry & SWAPS_AXES ? 1 - axis : axis] = is_reversed ? -1 : 1;
        t.m[axis][2] = is_reversed ? (double)(lengths[axis] - 1) : 0;
    }
    return t;
}

static transform mirrored(const cvp_mat *src, uint64_t key) {
    return symmetric(src, 1 + random_below(key, 0, 7));
}

static transform upright(transform_recipe recipe, uint64_t key) {
    static const double shifts[] = {1, -1, 3, -4, 0.5, -0.5, 2.5, 0.125}, steps[] = {0.5, 2, 0.25, 4, 1.5, 1.0 / 3};
    static const double distances[] = {33000.25, -40000, 70000.5, -0x1p20, 0x1p31, -0x1p32, 5e9, 1e20};
    transform t = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint64_t axis = 0; axis < 2; axis++) {
        if (recipe == TRANSFORM_SHIFT)
            t.m[axis][2] = shifts[random_below(key, axis, CVP_COUNT(shifts))];
        if (recipe == TRANSFORM_SCALE)
            t.m[axis][axis] = steps[random_below(key, axis, CVP_COUNT(steps))];
    }
    if (recipe == TRANSFORM_FAR)
        t.m[random_below(key, 0, 2)][2] = distances[random_below(key, 1, CVP_COUNT(distances))];
    return t;
}

/* A flip or a right angle, but not the one that fills `dst`. Where the sides are swapped, so are the axes. */
static transform moved(const cvp_warp_args *call, uint64_t key) {
    const bool swaps_sides = call->dst.rows == call->src.cols && call->dst.rows != call->src.rows;
    transform t = swaps_sides ? symmetric(&call->src, SWAPS_AXES + random_below(key, 0, 4)) : mirrored(&call->src, key);
    const transform shift = upright(TRANSFORM_SHIFT, random_key(key, "shift"));
    t.m[0][2] += shift.m[0][2], t.m[1][2] += shift.m[1][2];
    return t;
}

/* One for which libraries have a kernel that copies or scales. */
static transform special(const cvp_mat *src, uint64_t key) {
    const uint64_t own = random_key(key, "special");
    switch (random_below(key, 0, 4)) {
    case 0:
        return mirrored(src, own);
    case 1:
        return upright(TRANSFORM_SCALE, own);
    default:
        return (transform){
            {{1, 0, (double)random_below(own, 0, 3)}, {0, 1, -(double)random_below(own, 1, 3)}, {0, 0, 1}}};
    }
}

/* Changes the last row of a perspective matrix, and else the shift or the linear part, so that pixels move by up to
 * 2^-7 to 2^-11. A test for a special matrix may overlook that, but f32 does not. */
static void disturb(transform *t, const cvp_warp_args *call, uint64_t key) {
    const double side = (double)cvp_max(cvp_max(call->dst.rows, call->dst.cols), 1);
    const double reach = ldexp(1, -7 - (int32_t)random_below(key, 0, 5));
    const bool shifts = random_below(key, 1, 2);
    for (uint64_t axis = 0; axis < 2; axis++) {
        const double step = reach * signed_unit(key, 2 + axis);
        if (call->matrix.rows == 3)
            t->m[2][axis] += step / (side * side);
        else if (shifts)
            t->m[axis][2] += step;
        else
            t->m[axis][random_below(key, 4, 2) ? axis : 1 - axis] += step / side;
    }
}

/* Each entry is the identity's or not, so a test for a special matrix cannot leave one out. */
static transform partial(const cvp_warp_args *call, uint64_t key) {
    const double side = (double)cvp_max(cvp_max(call->dst.rows, call->dst.cols), 1);
    const double reach[3][3] = {{0.4, 0.4, 3}, {0.4, 0.4, 3}, {0.1 / side, 0.1 / side, 0.4}};
    transform t = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint64_t i = 0; i < 3 * (uint64_t)call->matrix.rows; i++)
        if (random_below(random_key(key, "changed"), i, 3) == 0)
            t.m[i / 3][i % 3] += reach[i / 3][i % 3] * signed_unit(key, i);
    return t;
}

static transform affine_part(const cvp_warp_args *call, transform_recipe recipe, uint64_t key) {
    switch (recipe) {
    case TRANSFORM_TURN:
    case TRANSFORM_HORIZON:
    case TRANSFORM_NOT_FINITE:
        return about_centres(call, TURN_COSINE, TURN_SINE, 0);
    case TRANSFORM_RANDOM:
    case TRANSFORM_PIVOT:
        return about_centres(call, 1.5 * signed_unit(key, 0), signed_unit(key, 1), signed_unit(key, 2) / 4);
    case TRANSFORM_NUDGE:
        return about_centres(call, 1 + signed_unit(key, 0) / 1024, signed_unit(key, 1) / 1024, 0);
    case TRANSFORM_COPIES:
        return about_centres(call, 9 * TURN_COSINE, 9 * TURN_SINE, signed_unit(key, 0));
    case TRANSFORM_MIRROR:
        return mirrored(&call->src, key);
    case TRANSFORM_MOVED:
        return moved(call, key);
    case TRANSFORM_ALMOST:
        return special(&call->src, key);
    case TRANSFORM_PARTIAL:
        return partial(call, key);
    case TRANSFORM_HALVES:
        return (transform){{{0.5, 0, -2}, {0, 0.5, -2}, {0, 0, 1}}};
    case TRANSFORM_STEEP: /* in perspective, x = 8 / (column - 7.5) - 4 */
        return (transform){{{-4, 0, 38}, {0, 0.25, 1}, {1, 0, -7.5}}};
    case TRANSFORM_SINGULAR:
        return (transform){{{0.1, 0.7, 1}, {0.3, 2.1, 3}, {0, 0, 1}}};
    default:
        return upright(recipe, key);
    }
}

/* The divisor changes over `dst` by up to a fifth for each axis, or passes through 0. Straight recipes stay straight.
 * The whole matrix may then have any scale. */
static void add_perspective(transform *t, const cvp_mat *dst, transform_recipe recipe, uint64_t key) {
    static const double scales[] = {1, 1, -1, 0.25, 1e-3, 700, 1e-8, 1e8};
    const bool is_straight = (recipe >= TRANSFORM_IDENTITY && recipe <= TRANSFORM_MIRROR) || recipe == TRANSFORM_HALVES;
    const double tilt = recipe == TRANSFORM_HORIZON ? -1.7 : 0.2;
    for (uint64_t axis = 0; axis < 2 && !is_straight; axis++) {
        const double share = recipe == TRANSFORM_TURN || recipe == TRANSFORM_HORIZON ? 0.5 : signed_unit(key, axis);
        t->m[2][axis] = tilt * share / (double)cvp_max(axis == 0 ? dst->cols : dst->rows, 1);
    }
    const double scale = recipe == TRANSFORM_TURN ? 1 : scales[random_below(key, 2, CVP_COUNT(scales))];
    for (int32_t i = 0; i < 9; i++)
        t->m[i / 3][i % 3] *= scale;
}

/* By columns: each row of the inverse is the cross product of the other two, over the determinant. */
static transform inverse_of(const transform *t) {
    transform inverse;
    for (int32_t i = 0; i < 9; i++) {
        const int32_t a = (i / 3 + 1) % 3, b = (i / 3 + 2) % 3, p = (i + 1) % 3, q = (i + 2) % 3;
        inverse.m[i / 3][i % 3] = t->m[p][a] * t->m[q][b] - t->m[q][a] * t->m[p][b];
    }
    const double determinant =
        inverse.m[0][0] * t->m[0][0] + inverse.m[0][1] * t->m[1][0] + inverse.m[0][2] * t->m[2][0];
    for (int32_t i = 0; i < 9; i++)
        inverse.m[i / 3][i % 3] /= determinant;
    return inverse;
}

void fill_transform(const cvp_warp_args *call, transform_recipe recipe, uint64_t key) {
    const cvp_mat *matrix = &call->matrix;
    const bool is_disturbed = recipe == TRANSFORM_ALMOST || recipe == TRANSFORM_STILL;
    transform t = affine_part(call, recipe, key);
    const bool has_last_row = recipe == TRANSFORM_MOVED || recipe == TRANSFORM_PARTIAL || recipe == TRANSFORM_STEEP;
    if (matrix->rows == 2)
        t.m[2][0] = t.m[2][1] = 0, t.m[2][2] = 1;
    else if (!has_last_row && !is_disturbed)
        add_perspective(&t, &call->dst, recipe, random_key(key, "perspective"));
    if (!call->inverse && recipe != TRANSFORM_SINGULAR)
        t = inverse_of(&t);
    if (is_disturbed)
        disturb(&t, call, random_key(key, "disturbance"));
    if (recipe == TRANSFORM_PIVOT) { /* elimination divides by these, and normalising by the last */
        const int64_t place = random_below(random_key(key, "pivot"), 0, matrix->rows);
        t.m[place][place] = 0;
    }
    if (recipe == TRANSFORM_NOT_FINITE)
        t.m[random_below(key, 0, matrix->rows)][random_below(key, 1, 3)] =
            random_below(key, 2, 2) ? HUGE_VAL : (double)NAN;
    for (int64_t row = 0; row < matrix->rows; row++)
        cvp_traits_of(matrix->type)->store(t.m[row], 3, cvp_row(matrix, row));
}
