/* What a position on one axis draws on, worked out apart from every backend. */
#ifndef HARNESS_ROUTINES_REMAP_JUDGE_AXIS_H
#define HARNESS_ROUTINES_REMAP_JUDGE_AXIS_H

#include "cvparity/remap.h"

enum { MOST_AXIS_TAPS = 4, MANY_WEIGHT_BITS = 24 };

typedef struct remap_axis {
    int32_t taps;                  /* 0 if none lies in the image */
    int32_t weight_bits;           /* binary places that hold every weight, or at least MANY_WEIGHT_BITS */
    int64_t index[MOST_AXIS_TAPS]; /* -1 for the constant */
    double weight[MOST_AXIS_TAPS];
} remap_axis;

/* A finite `position` is within the range of f32. */
void find_remap_axis(double position, int64_t length, cvp_interpolation interpolation, cvp_border border,
                     remap_axis *axis);

#endif
