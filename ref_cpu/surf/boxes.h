/* Box filters on an integral image. */
#ifndef REF_CPU_SURF_BOXES_H
#define REF_CPU_SURF_BOXES_H

#include "core/base/view.h"

/* Columns [left, right) and rows [top, bottom), from the filter's corner. */
typedef struct cvp_box {
    int64_t left, right, top, bottom;
    float weight;
} cvp_box;

static inline cvp_box cvp_make_box(int64_t left, int64_t right, int64_t top, int64_t bottom, float coefficient) {
    return (cvp_box){left, right, top, bottom, coefficient / (float)((right - left) * (bottom - top))};
}

/* A box's term of a filter whose corner is at (x, y). Terms are added in binary64. */
static inline double cvp_box_term(const cvp_mat *integral, const cvp_box *box, int64_t x, int64_t y) {
    const uint32_t *top = cvp_row(integral, y + box->top), *bottom = cvp_row(integral, y + box->bottom);
    const uint32_t sum = bottom[x + box->right] - bottom[x + box->left] - top[x + box->right] + top[x + box->left];
    return (double)((float)sum * box->weight);
}

#endif
