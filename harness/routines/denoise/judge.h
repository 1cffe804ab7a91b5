/* Non-local means against its definition, term by term. The bound is derived in docs/routines/filters.md. */
#ifndef HARNESS_ROUTINES_DENOISE_JUDGE_H
#define HARNESS_ROUTINES_DENOISE_JUDGE_H

#include "cvparity/denoise.h"
#include "harness/base/finding.h"

/* `args` has host views. With the reference's answer (`expected`; may be NULL) every pixel that differs from it is
 * worked out. Without it, a large image is judged at its corners and on a sample drawn from `key`. */
void judge_nl_means(const cvp_nl_means_args *args, const cvp_mat *expected, uint64_t key, finding *f);

#endif
