/* A judge's demands on one case, as numbers that a program without the judge can use. */
#ifndef HARNESS_ENGINE_REPRO_SLACK_H
#define HARNESS_ENGINE_REPRO_SLACK_H

#include "harness/engine/cases/problem.h"

/* The reference's answer, twice, as host_views_open lays it out. They differ just where the reference writes nothing.
 */
typedef struct answers {
    cvp_mat *expected, *other;
} answers;

/* Free them whatever this returns. */
cvp_status answers_open(const problem *p, answers *a);
void answers_close(const problem *p, answers *a);

/* Gives an f64 matrix in the shape of an output: how far each value may be off, while all others are right, before the
 * judge objects. 0 asks for the same bits, and infinity for nothing. Where there are too many values to try, the others
 * get the most that was found. Free its data. */
cvp_status find_slack(const problem *p, const answers *a, int32_t index, cvp_mat *slack);

#endif
