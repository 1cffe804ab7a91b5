/* The judge of linear filters. The bounds are derived in docs/routines/filters.md. */
#ifndef HARNESS_ROUTINES_FILTER_JUDGE_H
#define HARNESS_ROUTINES_FILTER_JUDGE_H

#include "cvparity/border.h"
#include "cvparity/mat.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* All matrices are contiguous. With no kernel, the filter is a box. */
typedef struct filter_trial {
    cvp_mat src, got;
    cvp_mat kernel;   /* dense, or along rows */
    cvp_mat kernel_y; /* only if the filter is separable */
    int32_t width, height;
    int32_t anchor_x, anchor_y; /* -1 for the centre */
    cvp_border border_x, border_y;
    double border_value[4]; /* as given */
    profile rules;
} filter_trial;

void judge_filter(const filter_trial *trial, finding *f);

#endif
