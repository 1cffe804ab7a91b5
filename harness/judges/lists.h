/* An output of variable length: a matrix with an entry per row, and a count that may exceed its rows. */
#ifndef HARNESS_JUDGES_LISTS_H
#define HARNESS_JUDGES_LISTS_H

#include "core/base/view.h"

static inline cvp_mat count_view(int32_t *count) {
    return cvp_mat_view(count, 1, 1, 1, CVP_S32, CVP_HOST);
}

static inline int32_t count_in(const cvp_mat *count) {
    return *(const int32_t *)count->data;
}

/* The rows of a list, or of its descriptors, that hold entries. */
static inline cvp_mat used_rows(cvp_mat rows, const cvp_mat *count) {
    rows.rows = cvp_min(cvp_max(count_in(count), 0), rows.rows);
    return rows;
}

#endif
