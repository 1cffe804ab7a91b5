/* Lapses of warp. */
#include "faults/host/frames.h"

static const subject warp = SUBJECT(warp, src, dst);

static double term(const homography *t, int64_t axis, int64_t row, int64_t col) {
    return t->m[axis][0] * (double)col + t->m[axis][1] * (double)row + t->m[axis][2];
}

/* Neither empty nor near a matrix that gives only the border. */
static bool is_ordinary(const planted *p) {
    const homography t = given_matrix(p);
    double total = 0;
    for (int32_t i = 0; i < 9; i++)
        total += fabs(t.m[i / 3][i % 3]);
    return !cvp_is_empty(p->output) && total < 1e6 && fabs(determinant(&t)) > 1e-4;
}

static bool is_affine(const planted *p) {
    return ((const cvp_warp_args *)p->args)->matrix.rows == 2 && is_ordinary(p);
}

static void gives_border(planted *p) {
    replace_matrix(p, (homography){{{(double)NAN}}});
}

static void scales_like_resize(planted *p) {
    const homography t = given_matrix(p);
    if (t.m[0][1] == 0 && t.m[1][0] == 0 && t.m[0][2] == 0 && t.m[1][2] == 0 && t.m[0][0] > 1 && t.m[1][1] > 1)
        ((cvp_warp_args *)p->args)->border = CVP_BORDER_REPLICATE;
}

static bool has_zero_corner(const planted *p) {
    return given_matrix(p).m[2][2] == 0;
}

static void transposes_near_rotation(planted *p) {
    const homography t = given_matrix(p);
    const double a = t.m[0][0], b = t.m[0][1];
    if (!must_invert(p) || a != t.m[1][1] || b != -t.m[1][0] || fabs(a * a + b * b - 1) > 1e-2)
        return;
    replace_matrix(
        p, (homography){{{a, -b, b * t.m[1][2] - a * t.m[0][2]}, {b, a, -b * t.m[0][2] - a * t.m[1][2]}, {0, 0, 1}}});
    ((cvp_warp_args *)p->args)->inverse = 1;
}

static void fills_shift_by_memset(planted *p) {
    const homography t = given_matrix(p);
    double *value = ((cvp_warp_args *)p->args)->border_value;
    if (input_is_u8(p) && t.m[0][0] == 1 && t.m[1][1] == 1 && t.m[0][1] == 0 && t.m[1][0] == 0 &&
        t.m[0][2] == rint(t.m[0][2]) && t.m[1][2] == rint(t.m[1][2]))
        value[1] = value[2] = value[3] = value[0];
}

static void skips_near_identity(planted *p) {
    const homography t = given_matrix(p), identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int32_t i = 0; i < 6; i++)
        if (fabs(t.m[i / 3][i % 3] - identity.m[i / 3][i % 3]) > 1e-3)
            return;
    replace_matrix(p, identity);
}

static void saturates_rows_to_s16(planted *p) {
    *p->input = rows_of(p->input, 0, INT16_MAX + 1);
}

static cvp_status samples_affine(planted *p, bool is_stepped) {
    const cvp_warp_args *args = p->args;
    const homography t = backward_matrix(p);
    cvp_remap_args sample = CVP_REMAP_DEFAULTS;
    sample.src = args->src, sample.dst = args->dst;
    sample.interpolation = args->interpolation, sample.border = args->border;
    memcpy(sample.border_value, args->border_value, sizeof args->border_value);
    for (int64_t axis = 0; axis < 2; axis++) {
        const cvp_mat map = scratch_matrix(p, args->dst.rows, args->dst.cols, 1, CVP_F32);
        for (int64_t row = 0; row < map.rows; row++) {
            float *at = cvp_row(&map, row);
            for (int64_t col = 0; col < map.cols; col++) {
                const double exact = term(&t, axis, row, col);
                if (!is_stepped)
                    at[col] = (float)(rint(exact * 256) / 256);
                else
                    at[col] = col ? at[col - 1] + (float)t.m[axis][0] : (float)exact;
            }
        }
        *(axis ? &sample.map_y : &sample.map_x) = map;
    }
    return cvp_ref_remap(&sample);
}

static bool is_nearest_affine(const planted *p) {
    return is_affine(p) && ((const cvp_warp_args *)p->args)->interpolation == CVP_INTERPOLATION_NEAREST;
}

static cvp_status steps_along_row(planted *p) {
    return samples_affine(p, true);
}

static bool suits_texture(const planted *p) {
    const cvp_warp_args *args = p->args;
    return is_affine(p) && input_is_u8(p) && args->src.channels == 4 && args->src.pitch % 32 == 0 &&
           args->interpolation == CVP_INTERPOLATION_LINEAR && args->border == CVP_BORDER_REPLICATE;
}

static cvp_status samples_texture(planted *p) {
    return samples_affine(p, false);
}

static void reads_matrix_as_dense(planted *p) {
    cvp_mat *matrix = &((cvp_warp_args *)p->args)->matrix;
    if (matrix->type == CVP_F64)
        matrix->pitch = cvp_row_bytes(matrix);
}

/* clang-format off */
const fault warp_lapses[] = {
    {"warp-zoom-as-resize", &warp, SHAPE_EDGE, "repeats the edges for a pure enlargement, whatever the border",
     .when = is_affine, .before = scales_like_resize},
    {"warp-divided-by-corner", &warp, SPECIAL_VALUES, "divides the matrix by its last entry, even by 0",
     .when = has_zero_corner, .before = gives_border},
    {"warp-rotation-transposed", &warp, PRECISION, "inverts what is nearly a rotation by transposing it",
     .when = is_affine, .before = transposes_near_rotation},
    {"warp-shift-memset", &warp, SPECIAL_VALUES, "fills the border of a whole shift of u8 with one byte",
     .when = is_affine, .before = fills_shift_by_memset},
    {"warp-near-identity", &warp, PRECISION, "copies if the matrix is within 1e-3 of the identity",
     .when = is_affine, .before = skips_near_identity},
    {"warp-rows-in-s16", &warp, SIZE_LIMIT, "reaches only the first 32,768 rows of the source",
     .before = saturates_rows_to_s16},
    {"warp-nearest-stepped", &warp, PRECISION, "adds an f32 step along the row for the nearest pixel",
     .when = is_nearest_affine, .instead = steps_along_row},
    {"warp-rgba-texture", &warp, PRECISION, "samples aligned RGBA with a texture's fractions of 8 places",
     .when = suits_texture, .instead = samples_texture},
    {"warp-f64-matrix-dense", &warp, ROI_PITCH, "ignores the pitch of an f64 matrix", .before = reads_matrix_as_dense},
    {0},
};
/* clang-format on */
