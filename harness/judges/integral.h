/* The judge of `integral`. It is exact, and needs no reference. */
#ifndef HARNESS_JUDGES_INTEGRAL_H
#define HARNESS_JUDGES_INTEGRAL_H

#include "cvparity/mat.h"
#include "harness/judges/finding.h"

void judge_integral(const cvp_mat *src, const cvp_mat *dst, finding *f);

#endif
