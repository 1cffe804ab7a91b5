/* What the faults that are modelled on public reports share: the tests by which kernels choose a fast path. */
#ifndef FAULTS_HOST_REPORTED_H
#define FAULTS_HOST_REPORTED_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "cvparity/cvparity.h"
#include "faults/host/sets.h"

enum { WORD_BYTES = 4, VECTOR_BYTES = 16 };

static inline bool is_aligned(const cvp_mat *view, int64_t bytes) {
    return (uintptr_t)view->data % (uintptr_t)bytes == 0 && view->pitch % bytes == 0;
}

static inline bool both_are_aligned(const planted *p, int64_t bytes) {
    return is_aligned(p->input, bytes) && is_aligned(p->output, bytes);
}

static inline bool is_dense(const cvp_mat *view) {
    return view->pitch == cvp_row_bytes(view);
}

static inline bool holds_floats(const cvp_mat *view) {
    return view->type == CVP_F32 || view->type == CVP_F64;
}

static inline int64_t row_values(const cvp_mat *view) {
    return view->cols * view->channels;
}

/* Those of a row that fill whole vectors of `lanes` values. */
static inline int64_t body_values(const cvp_mat *view, int64_t lanes) {
    return row_values(view) / lanes * lanes;
}

static inline cvp_mat scratch_view(planted *p, int64_t rows, int64_t cols, int32_t channels, cvp_type type) {
    cvp_mat view = cvp_mat_view(NULL, rows, cols, channels, type, CVP_HOST);
    view.data = scratch(p, cvp_span_bytes(&view));
    return view;
}

static inline cvp_mat f32_like(planted *p, const cvp_mat *view) {
    return scratch_view(p, view->rows, view->cols, view->channels, CVP_F32);
}

static inline void convert_view(const cvp_mat *to, const cvp_mat *from) {
    for (int64_t row = 0; row < from->rows; row++)
        for (int64_t i = 0; i < row_values(from); i++)
            set_value(to, row, i, value_at(from, row, i));
}

/* What a signed 32-bit register holds of a whole number. */
static inline double wrapped_s32(double value) {
    return (int32_t)(uint32_t)(int64_t)low_32_bits(value);
}

#endif
