/* Conversions between types, scaled or not. The bound is derived in docs/routines/matrices.md. */
#ifndef HARNESS_JUDGES_CONVERSION_H
#define HARNESS_JUDGES_CONVERSION_H

#include "cvparity/mat.h"
#include "harness/judges/finding.h"
#include "harness/judges/profile.h"

/* `dst` must be alpha src + beta in its own type. With alpha 1 and beta 0 either type may be f16. */
void judge_conversion(const cvp_mat *src, const cvp_mat *dst, double alpha, double beta, profile rules, finding *f);

#endif
