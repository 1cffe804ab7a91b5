/* What a matcher may report for one pair of descriptors. The bounds are derived in docs/routines/matching.md. */
#ifndef HARNESS_ROUTINES_MATCH_JUDGES_PAIR_DISTANCE_H
#define HARNESS_ROUTINES_MATCH_JUDGES_PAIR_DISTANCE_H

#include "harness/base/finding.h"
#include "harness/routines/match/judges/match_inputs.h"

typedef struct pair_distance {
    double score;                   /* the sum, before any root; NaN if the pair is no candidate */
    bool exact;                     /* every order of summation gives `score` itself */
    bool may_overflow;              /* +inf is right too */
    float nearest, lowest, highest; /* the true distance as an f32, and the interval that may be reported */
    double rank_low, rank_high;     /* the interval of the value that pairs are ordered by */
    double scale, own_bound;        /* of the sum, under --tolerance: see tolerance.h. Otherwise 0 */
    bool is_rooted;
} pair_distance;

pair_distance measure_pair(const match_inputs *inputs, int64_t query, const void *train_row);

/* Objects unless `reported`, found at [query][slot] of an output, is right for the pair. */
bool judge_pair_distance(const pair_distance *pair, float reported, int64_t query, int64_t slot, finding *f);

#endif
