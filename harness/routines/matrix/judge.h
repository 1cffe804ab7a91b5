/* Conversions between types, scaled or not. The bound is derived in docs/routines/matrices.md. */
#ifndef HARNESS_ROUTINES_MATRIX_JUDGE_H
#define HARNESS_ROUTINES_MATRIX_JUDGE_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

/* `dst` must be alpha src + beta in its own type. With alpha 1 and beta 0 either type may be f16. */
void judge_conversion(const cvp_mat *src, const cvp_mat *dst, double alpha, double beta, profile rules, finding *f);

#endif
