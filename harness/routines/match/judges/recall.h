/* How many of the true neighbours a list holds, which is of interest under --tolerance. */
#ifndef HARNESS_ROUTINES_MATCH_JUDGES_RECALL_H
#define HARNESS_ROUTINES_MATCH_JUDGES_RECALL_H

#include "harness/routines/match/judges/ranking.h"

/* Searches all train rows. A listed row is true if its distance is below `limit`, which is NaN if there is none, and
 * fewer than `slots` rows are nearer. So any of several rows that tie for the last slot counts. */
void count_recall(const match_inputs *inputs, int64_t query, const ranking *list, int64_t slots, double limit,
                  inexactness *seen);

#endif
