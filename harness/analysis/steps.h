/* Where one series of times moves from one level to another. */
#ifndef HARNESS_ANALYSIS_STEPS_H
#define HARNESS_ANALYSIS_STEPS_H

#include "harness/analysis/spread.h"

/* A level counts once this many runs agree on it, so two odd nights in a row are no change. */
enum { FEWEST_LEVEL_RUNS = 3 };

typedef struct stretch {
    int32_t first, end; /* places among the points */
    double level;       /* the logarithm of its time */
} stretch;

/* Parts the points into stretches, and returns how many. `stretches` needs room for `count`. */
int32_t find_stretches(const history_point *points, int32_t count, spread noise, stretch *stretches);

#endif
