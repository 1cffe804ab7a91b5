/* The judge of `integral`. It is exact, and needs no reference. */
#ifndef HARNESS_ROUTINES_REDUCE_JUDGE_INTEGRAL_H
#define HARNESS_ROUTINES_REDUCE_JUDGE_INTEGRAL_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"

void judge_integral(const cvp_mat *src, const cvp_mat *dst, finding *f);

#endif
