/* What the faults of specialised paths share. */
#ifndef FAULTS_HOST_FAST_PATHS_H
#define FAULTS_HOST_FAST_PATHS_H

#include "faults/host/reported.h"

enum { FRAME_PIXELS = 640 * 480, MEBIBYTE = 1 << 20 };

static inline int64_t pixels_of(const cvp_mat *view) {
    return view->rows * view->cols;
}

/* Large enough for a specialised kernel to pay. */
static inline bool is_frame(const cvp_mat *view) {
    return pixels_of(view) >= FRAME_PIXELS;
}

static inline bool has_format(const cvp_mat *view, cvp_type type, int32_t channels) {
    return view->type == type && view->channels == channels;
}

static inline cvp_mat tile_of(const cvp_mat *view, int64_t row, int64_t col, int64_t rows, int64_t cols) {
    const cvp_mat band = rows_of(view, row, row + rows);
    return columns_of(&band, col, col + cols);
}

static inline void fill_view(const cvp_mat *view, double value) {
    for (int64_t row = 0; row < view->rows; row++)
        for (int64_t i = 0; i < row_values(view); i++)
            set_value(view, row, i, value);
}

/* For `before`, so that `after` can read the input of a call in place. */
static inline void keeps_input(planted *p) {
    *p->input = scratch_copy(p, p->input);
}

#endif
