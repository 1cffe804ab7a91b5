/* The judge of match_pairs. */
#ifndef HARNESS_ROUTINES_PAIRS_JUDGE_H
#define HARNESS_ROUTINES_PAIRS_JUDGE_H

#include "harness/base/finding.h"
#include "harness/engine/cases/problem.h"

void judge_pairs(const problem *p, const cvp_mat *got, const cvp_mat *expected, finding *f);

/* Its first part, which needs no search: counts are possible, and rows are in order and name rows that exist. */
bool judge_pairs_form(const problem *p, const cvp_mat *got, finding *f);

#endif
