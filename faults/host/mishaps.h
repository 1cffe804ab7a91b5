/* What the mishaps share. They are faults of kinds that were reported in public, written without sight of the cases. */
#ifndef FAULTS_HOST_MISHAPS_H
#define FAULTS_HOST_MISHAPS_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/types.h"
#include "core/contracts/validate.h"
#include "cvparity/cvparity.h"
#include "faults/host/sets.h"

enum { WARP = 32 };

static inline double to_nan(double value) {
    (void)value;
    return (double)NAN;
}

static inline int64_t row_values(const cvp_mat *view) {
    return view->cols * view->channels;
}

static inline bool is_dense(const cvp_mat *view) {
    return view->pitch == cvp_row_bytes(view);
}

static inline bool holds_floats(const cvp_mat *view) {
    return cvp_traits_of(view->type)->is_float;
}

static inline cvp_mat scratch_matrix(planted *p, int64_t rows, int64_t cols, int32_t channels, cvp_type type) {
    cvp_mat view = cvp_mat_view(NULL, rows, cols, channels, type, CVP_HOST);
    view.data = scratch(p, cvp_span_bytes(&view));
    return view;
}

/* Of the view's size and channels. */
static inline cvp_mat scratch_like(planted *p, const cvp_mat *view, cvp_type type) {
    return scratch_matrix(p, view->rows, view->cols, view->channels, type);
}

static inline cvp_mat row_of(const cvp_mat *view, int64_t row) {
    return rows_of(view, row, row + 1);
}

static inline void clear_rows_from(const cvp_mat *view, int64_t first) {
    const cvp_mat rest = rows_of(view, first, view->rows);
    clear_view(&rest);
}

/* A longer pitch is not taken, since it would lead out of the caller's memory. */
static inline void borrow_pitch(cvp_mat *view, const cvp_mat *lender) {
    if (lender->pitch >= cvp_row_bytes(view))
        view->pitch = cvp_min(view->pitch, lender->pitch);
}

/* Puts a contiguous copy in the backend's cache. */
static inline cvp_status keep_copy(planted *p, const cvp_mat *view) {
    cvp_mat *cache = &p->state->cache;
    free(cache->data);
    *cache = cvp_mat_view(NULL, view->rows, view->cols, view->channels, view->type, CVP_HOST);
    cache->data = malloc((size_t)cvp_max(cvp_span_bytes(cache), 1));
    if (!cache->data)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for a planted backend's cache");
    copy_view(cache, view);
    return cvp_ok();
}

static inline bool has_copy_like(const planted *p, const cvp_mat *view) {
    const cvp_mat *cache = &p->state->cache;
    return cache->data && cache->rows == view->rows && cache->cols == view->cols && cache->channels == view->channels &&
           cache->type == view->type;
}

#endif
