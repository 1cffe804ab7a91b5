/* What the flaws share. They were written without sight of the cases, most of them after public bug reports. */
#ifndef FAULTS_HOST_FLAWS_FLAWS_H
#define FAULTS_HOST_FLAWS_FLAWS_H

#include "faults/host/mishaps.h"

static inline int64_t pixel_bytes(const cvp_mat *view) {
    return (int64_t)view->channels * cvp_type_size(view->type);
}

static inline void *pixel_at(const cvp_mat *view, int64_t row, int64_t col) {
    return (uint8_t *)cvp_row(view, row) + col * pixel_bytes(view);
}

static inline cvp_mat column_of(const cvp_mat *view, int64_t col) {
    return columns_of(view, col, col + 1);
}

static inline double clamped(double value, double lowest, double highest) {
    return fmin(fmax(value, lowest), highest);
}

/* Between views of one size and any two types. */
static inline void convert_view(const cvp_mat *to, const cvp_mat *from) {
    for (int64_t row = 0; row < from->rows; row++)
        for (int64_t i = 0; i < row_values(from); i++)
            set_value(to, row, i, value_at(from, row, i));
}

static inline cvp_mat copy_as_f32(planted *p, const cvp_mat *view) {
    const cvp_mat copy = scratch_like(p, view, CVP_F32);
    convert_view(&copy, view);
    return copy;
}

static inline double squared_length(const cvp_mat *view, int64_t row) {
    double sum = 0;
    for (int64_t i = 0; i < view->cols; i++)
        sum += value_at(view, row, i) * value_at(view, row, i);
    return sum;
}

#endif
