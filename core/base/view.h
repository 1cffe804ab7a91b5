/* Geometry of matrix views. */
#ifndef CORE_BASE_VIEW_H
#define CORE_BASE_VIEW_H

#include "core/base/base.h"
#include "cvparity/mat.h"

static inline bool cvp_is_given(const cvp_mat *mat) {
    return mat->type != CVP_TYPE_UNSET || mat->data || mat->rows || mat->cols;
}

static inline bool cvp_is_empty(const cvp_mat *mat) {
    return mat->rows == 0 || mat->cols == 0;
}

static inline int64_t cvp_row_bytes(const cvp_mat *mat) {
    return mat->cols * mat->channels * cvp_type_size(mat->type);
}

/* From the first byte of the view to just after its last. */
static inline int64_t cvp_span_bytes(const cvp_mat *mat) {
    return cvp_is_empty(mat) ? 0 : (mat->rows - 1) * mat->pitch + cvp_row_bytes(mat);
}

static inline void *cvp_row(const cvp_mat *mat, int64_t row) {
    return (uint8_t *)mat->data + row * mat->pitch;
}

/* Whether two valid views share a byte. Interleaved rows and side-by-side views of one parent do not. */
CVP_INTERNAL bool cvp_overlap(const cvp_mat *a, const cvp_mat *b);

#endif
