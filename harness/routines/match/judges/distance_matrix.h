/* The judge of `distances`. */
#ifndef HARNESS_ROUTINES_MATCH_JUDGES_DISTANCE_MATRIX_H
#define HARNESS_ROUTINES_MATCH_JUDGES_DISTANCE_MATRIX_H

#include "harness/base/finding.h"
#include "harness/routines/match/judges/match_inputs.h"

/* Works out every entry of the queries x train rows matrix, so it has no use for the reference's. */
void judge_distance_matrix(const match_inputs *inputs, const cvp_mat *got, finding *f);

#endif
