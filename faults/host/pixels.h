/* Pixels and copies of views, for the faults. */
#ifndef FAULTS_HOST_PIXELS_H
#define FAULTS_HOST_PIXELS_H

#include "faults/host/mishaps.h"

static inline int64_t pixel_bytes(const cvp_mat *view) {
    return (int64_t)view->channels * cvp_type_size(view->type);
}

static inline uint8_t *pixel_at(const cvp_mat *view, int64_t row, int64_t col) {
    return (uint8_t *)cvp_row(view, row) + col * pixel_bytes(view);
}

static inline cvp_mat column_of(const cvp_mat *view, int64_t col) {
    return columns_of(view, col, col + 1);
}

static inline double clamped(double value, double lowest, double highest) {
    return fmin(fmax(value, lowest), highest);
}

static inline bool has_aligned_rows(const cvp_mat *view, int64_t bytes) {
    return !cvp_is_empty(view) && (uintptr_t)view->data % (uintptr_t)bytes == 0 && view->pitch % bytes == 0;
}

/* Between views of one shape and any types. */
static inline void copy_values(const cvp_mat *to, const cvp_mat *from) {
    for (int64_t y = 0; y < from->rows; y++)
        for (int64_t i = 0; i < row_values(from); i++)
            set_value(to, y, i, value_at(from, y, i));
}

static inline cvp_mat f32_copy(planted *p, const cvp_mat *view) {
    const cvp_mat copy = scratch_like(p, view, CVP_F32);
    copy_values(&copy, view);
    return copy;
}

static inline void fill_pixel(const cvp_mat *view, int64_t row, int64_t col, const double *values) {
    for (int32_t c = 0; c < view->channels; c++)
        set_value(view, row, col * view->channels + c, values[c]);
}

#endif
