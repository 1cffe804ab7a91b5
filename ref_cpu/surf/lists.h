/* Lists: matrices with an entry per row, and a count. */
#ifndef REF_CPU_SURF_LISTS_H
#define REF_CPU_SURF_LISTS_H

#include <string.h>

#include "core/base/view.h"

/* How many entries a list holds. */
static inline int64_t cvp_list_size(const cvp_mat *list, const cvp_mat *count) {
    return cvp_max(0, cvp_min(*(const int32_t *)count->data, list->rows));
}

/* Stores the first of `total` contiguous entries, clears the other rows, and reports the total. */
static inline void cvp_store_list(const cvp_mat *list, const cvp_mat *count, const void *entries, int64_t total) {
    const size_t size = (size_t)cvp_row_bytes(list);
    for (int64_t row = 0; row < list->rows; row++) {
        if (row < total)
            memcpy(cvp_row(list, row), (const uint8_t *)entries + (size_t)row * size, size);
        else
            memset(cvp_row(list, row), 0, size);
    }
    *(int32_t *)count->data = (int32_t)total;
}

#endif
