/* Pixels that change their place, judged bit for bit. */
#ifndef HARNESS_ROUTINES_GEOMETRY_JUDGE_H
#define HARNESS_ROUTINES_GEOMETRY_JUDGE_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"

/* The source of a pixel, counted in pixels of a contiguous matrix: origin + row * per_row + column * per_col. */
typedef struct pixel_order {
    int64_t origin, per_row, per_col;
} pixel_order;

void judge_moved(const cvp_mat *got, const cvp_mat *source, pixel_order order, finding *f);

#endif
