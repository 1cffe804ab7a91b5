/* The portable judge of SURF's features: it allows any order, and other rounding. The bounds are derived in
 * docs/routines/surf.md. Pass or fail, the agreement that it found is added to the finding's detail. */
#ifndef HARNESS_ROUTINES_SURF_JUDGES_AGREEMENT_H
#define HARNESS_ROUTINES_SURF_JUDGES_AGREEMENT_H

#include "harness/routines/surf/judges/lists.h"

/* Descriptors may be left out. If `expected` has more rows than `got` has room for, any of them may be the ones kept.
 */
void judge_agreement(const char *name, const cvp_surf_features *got, const cvp_surf_features *expected, finding *f);

/* For descriptors of the same keypoints, row by row. */
void judge_descriptor_agreement(const surf_list *got, const cvp_mat *expected, finding *f);

#endif
