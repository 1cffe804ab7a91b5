/* What the suites of routines share whose `dst` is the source's format in a size of its own. */
#ifndef HARNESS_ROUTINES_COMMON_RESAMPLED_H
#define HARNESS_ROUTINES_COMMON_RESAMPLED_H

#include "harness/routines/common/images.h"

/* clang-format off */
#define TARGET_SIZE_PARAMS(flags)                                                                                      \
    {"height", PARAM_INTEGER, flags, NULL, 0, INT32_MAX, NULL, "rows of dst, if not the source's"},                    \
    {"width", PARAM_INTEGER, flags, NULL, 0, INT32_MAX, NULL, "columns of dst, if not the source's"}
/* clang-format on */

/* The shape of `dst` for generated data. */
cvp_mat target_shape(const test_case *c);

/* Such a suite's `refuse` and `add_outputs`. */
cvp_status refuse_target(const test_case *c);
cvp_status add_target(problem *p);

/* For `finish_args`. The size reaches the routine only in the view, so one that is out of range must go there too. */
void pass_target_size(const problem *p, cvp_mat *dst);

#endif
