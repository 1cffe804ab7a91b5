/* Where one series of times moves from one level to another. */
#ifndef HARNESS_TRACKING_STEPS_H
#define HARNESS_TRACKING_STEPS_H

#include "harness/tracking/spread.h"

/* A level counts once this many runs agree on it, so two odd nights in a row are no change. */
enum { FEWEST_LEVEL_RUNS = 3 };

typedef struct stretch {
    int32_t first, end; /* places among the points */
    double level;       /* the logarithm of its time */
} stretch;

/* A second estimate, from the distances to the levels that `noise` suggests. It has half as many degrees of freedom
 * again, and small steps do not inflate it. `stretches` is scratch memory with room for every point. */
spread residual_spread(const history_series *s, spread noise, stretch *stretches);

/* Parts five points or more into stretches, and returns how many. `run_weights` say how likely a step is at each run of
 * the history beforehand; they move steps, and neither make nor remove one. */
int32_t find_stretches(const history_series *s, spread noise, const double *run_weights, stretch *stretches);

#endif
