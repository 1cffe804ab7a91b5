/* Data movement, judged bit for bit. */
#ifndef HARNESS_JUDGES_EXACT_H
#define HARNESS_JUDGES_EXACT_H

#include "cvparity/mat.h"
#include "harness/base/finding.h"
#include "harness/base/profile.h"

typedef struct exact_trial {
    const char *name;
    cvp_mat got;
    cvp_mat mask;   /* optional; one channel, or as many as `got` */
    cvp_mat before; /* what `got` must hold where the mask does not select */
} exact_trial;

/* What is selected has the bits of `source`, a NaN's payload too. */
void judge_copy(const exact_trial *trial, const cvp_mat *source, finding *f);

/* What is selected is its channel's value, rounded to the type. Any NaN stands for a NaN, and under `portable` so
 * does any integer. */
void judge_constant(const exact_trial *trial, const double value[4], profile rules, finding *f);

#endif
