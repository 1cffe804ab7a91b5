/* A plain match_pairs, with a step at which a fault can change each pair's search. */
#ifndef FAULTS_HOST_MATCH_PAIR_SEARCH_H
#define FAULTS_HOST_MATCH_PAIR_SEARCH_H

#include "core/contracts/pairs.h"
#include "faults/common/fault.h"

/* One more than the tests need, to take the place of a second that is lost. */
enum { KEPT = 3 };

/* For each row of one side, its nearest rows of the other. */
typedef struct neighbours {
    int32_t (*row)[KEPT];
    float (*distance)[KEPT];
} neighbours;

typedef struct pair_search {
    const cvp_pairs_call *call;
    int32_t pair;
    cvp_mat query, train;
    double ratio;
    neighbours forward, backward; /* the second only with a mutual check */
    neighbours spare;             /* room for any image's, for a step's own use */
    int64_t remembered;           /* likewise; it lasts from pair to pair */
} pair_search;

typedef void (*search_step)(pair_search *s);

void find_neighbours(const pair_search *s, cvp_mat from, cvp_mat among, neighbours found);

/* `early` may change a pair's images and ratio, and `late` its neighbours. Either may be NULL. */
cvp_status match_with(planted *p, search_step early, search_step late);

#endif
