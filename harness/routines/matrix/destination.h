/* What set_to, copy_to and the transfers share: a `dst` that is written under a mask, and judged bit for bit. */
#ifndef HARNESS_ROUTINES_MATRIX_DESTINATION_H
#define HARNESS_ROUTINES_MATRIX_DESTINATION_H

#include "harness/judges/exact.h"
#include "harness/routines/common/source.h"

/* Adds a "dst" that starts as random bits, so that any change to what a mask leaves out shows. */
cvp_status add_masked_destination(problem *p, cvp_type type);

/* "dst" as it came back in `got`, with the mask and what "dst" held before. */
exact_trial destination_trial(const problem *p, const cvp_mat *got);

/* A `judge` for routines that move the source unchanged. */
void judge_copied_source(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f);

/* For a routine that writes the selected pixels of `dst` from `sources` images of its type. */
work masked_write_work(const test_case *c, int32_t sources);

#endif
