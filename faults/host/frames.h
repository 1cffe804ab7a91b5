/* What the faults of resize and warp read from a call. */
#ifndef FAULTS_HOST_FRAMES_H
#define FAULTS_HOST_FRAMES_H

#include "faults/host/mishaps.h"

static inline bool uses(const planted *p, cvp_interpolation interpolation) {
    return ((const cvp_resize_args *)p->args)->interpolation == interpolation && !cvp_is_empty(p->output);
}

typedef struct homography {
    double m[3][3];
} homography;

static inline homography given_matrix(const planted *p) {
    const cvp_mat *matrix = &((const cvp_warp_args *)p->args)->matrix;
    homography h = {.m[2][2] = 1};
    for (int64_t i = 0; i < 3 * matrix->rows; i++)
        h.m[i / 3][i % 3] = value_at(matrix, i / 3, i % 3);
    return h;
}

static inline void replace_matrix(planted *p, homography h) {
    const cvp_mat view = cvp_mat_view(h.m, 3, 3, 1, CVP_F64, CVP_HOST);
    ((cvp_warp_args *)p->args)->matrix = scratch_copy(p, &view);
}

static inline double cofactor(const homography *h, int32_t row, int32_t col) {
    const double *a = h->m[(row + 1) % 3], *b = h->m[(row + 2) % 3];
    return a[(col + 1) % 3] * b[(col + 2) % 3] - a[(col + 2) % 3] * b[(col + 1) % 3];
}

static inline double determinant(const homography *h) {
    return h->m[0][0] * cofactor(h, 0, 0) + h->m[0][1] * cofactor(h, 0, 1) + h->m[0][2] * cofactor(h, 0, 2);
}

/* Neither empty, nor anywhere near singular, nor with an entry that is not finite. */
static inline bool is_regular(const planted *p) {
    const homography h = given_matrix(p);
    double terms = 0;
    for (int32_t i = 0; i < 3; i++)
        terms += fabs(h.m[0][i]) *
                 (fabs(h.m[1][(i + 1) % 3] * h.m[2][(i + 2) % 3]) + fabs(h.m[1][(i + 2) % 3] * h.m[2][(i + 1) % 3]));
    return !cvp_is_empty(p->output) && isfinite(terms) && fabs(determinant(&h)) > 2 * CVP_SINGULAR_SHARE * terms;
}

static inline bool must_invert(const planted *p) {
    return !((const cvp_warp_args *)p->args)->inverse;
}

static inline homography backward_matrix(const planted *p) {
    const homography given = given_matrix(p);
    homography h = given;
    for (int32_t i = 0; must_invert(p) && i < 9; i++)
        h.m[i % 3][i / 3] = cofactor(&given, i / 3, i % 3) / determinant(&given);
    return h;
}

/* A place in the source, before the division. */
typedef struct projection {
    double x, y, divisor;
} projection;

static inline projection projected(const homography *h, int64_t col, int64_t row) {
    double sums[3];
    for (int32_t i = 0; i < 3; i++)
        sums[i] = h->m[i][0] * (double)col + h->m[i][1] * (double)row + h->m[i][2];
    return (projection){sums[0], sums[1], sums[2]};
}

#endif
