/* Judges of SURF's response stacks and their maxima, written from the definitions. */
#ifndef HARNESS_ROUTINES_SURF_JUDGES_STACKS_H
#define HARNESS_ROUTINES_SURF_JUDGES_STACKS_H

#include "cvparity/surf_stages.h"
#include "harness/routines/surf/judges/lists.h"

/* Zeros wherever there is no response; and in each layer the first, the last and a seeded sample of the responses and
 * traces, bit for bit, from sums taken pixel by pixel. */
void judge_hessian_sample(const cvp_surf_hessian_args *got, uint64_t sample_key, finding *f);

/* Every value of a stack is within `bound` of the expected one. */
void judge_near_stack(const char *name, const cvp_mat *got, const cvp_mat *expected, double bound, finding *f);

/* The whole list, and its count. */
void judge_maxima(const cvp_surf_maxima_args *got, finding *f);

/* The same candidates in any order. */
void judge_candidate_set(const surf_list *got, const surf_list *expected, finding *f);

#endif
