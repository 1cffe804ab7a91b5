/* Minima, maxima and counts of a matrix of one channel. All are exact. */
#ifndef HARNESS_ROUTINES_REDUCE_JUDGE_EXTREMES_H
#define HARNESS_ROUTINES_REDUCE_JUDGE_EXTREMES_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `values` has the minimum and the maximum; `locations`, unless NULL, has the (x, y) of each. -0 equals 0. */
void judge_extremes(const cvp_mat *src, const cvp_mat *mask, const double *values, const int64_t *locations,
                    profile rules, finding *f);

void judge_non_zero_count(const cvp_mat *src, int64_t got, profile rules, finding *f);

#endif
