/* The element-wise arithmetic, value by value from the inputs. All views are on the host, `dst` as it came back. */
#ifndef HARNESS_ROUTINES_ARITHMETIC_JUDGE_H
#define HARNESS_ROUTINES_ARITHMETIC_JUDGE_H

#include "cvparity/arithmetic.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

void judge_min(const cvp_min_args *call, profile rules, finding *f);
void judge_pow(const cvp_pow_args *call, profile rules, finding *f);
void judge_lshift(const cvp_lshift_args *call, finding *f);
void judge_blend_linear(const cvp_blend_linear_args *call, profile rules, finding *f);

#endif
