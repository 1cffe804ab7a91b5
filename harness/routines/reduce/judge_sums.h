/* Sums per channel. The bound is derived in docs/routines/reductions.md. */
#ifndef HARNESS_ROUTINES_REDUCE_JUDGE_SUMS_H
#define HARNESS_ROUTINES_REDUCE_JUDGE_SUMS_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

typedef enum sum_term { TERM_VALUE, TERM_MAGNITUDE, TERM_SQUARE } sum_term;

/* `got` has a sum for each channel of `src`. The mask may be a view that is not given. */
void judge_sums(const cvp_mat *src, const cvp_mat *mask, sum_term term, const double *got, profile rules, finding *f);

#endif
