/* The judge of `match`, `knn` and `radius`. Its rules are in docs/routines/matching.md. */
#ifndef HARNESS_ROUTINES_MATCH_JUDGES_NEIGHBOURS_H
#define HARNESS_ROUTINES_MATCH_JUDGES_NEIGHBOURS_H

#include "harness/base/finding.h"
#include "harness/routines/match/judges/match_inputs.h"

/* A matcher's outputs. `image` may be left out for one train matrix, and `count` is given for a radius search only. */
typedef struct neighbour_lists {
    cvp_mat index, distance, image, count;
} neighbour_lists;

typedef struct neighbour_trial {
    const match_inputs *inputs;
    double limit; /* of a radius search */
    const neighbour_lists *got;
    /* Every list is checked against the inputs. A search of all train rows then looks for what it omits: where it
     * differs from `expected`, or if that is NULL, for all queries of a small problem and a sample of a large one. */
    const neighbour_lists *expected;
    uint64_t sample_key;
} neighbour_trial;

void judge_neighbours(const neighbour_trial *trial, finding *f);

/* What a slot names. Without an `image` output, the image is 0, or -1 where the row is. */
typedef struct neighbour {
    int32_t image, row;
    float distance;
} neighbour;

neighbour neighbour_at(const neighbour_lists *lists, int64_t query, int64_t slot);

#endif
