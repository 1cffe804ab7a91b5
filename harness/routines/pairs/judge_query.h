/* What the contract allows for one query of one pair of images. The rules are in docs/routines/pairs.md. */
#ifndef HARNESS_ROUTINES_PAIRS_JUDGE_QUERY_H
#define HARNESS_ROUTINES_PAIRS_JUDGE_QUERY_H

#include "cvparity/pairs.h"
#include "harness/routines/match/judges/ranking.h"

typedef struct pair_rules {
    profile profile;
    cvp_norm norm;
    cvp_mutual mutual;
    double ratio, max_distance;
} pair_rules;

/* From the rows of one image to those of the other. */
typedef struct direction {
    match_inputs inputs;
    match_image target;
} direction;

typedef struct pair_search {
    const pair_rules *rules;
    direction forward, backward;
    ranking scale;           /* tells which of two rows must come first */
    struct outlook **behind; /* for each train row, once a query has led to it */
} pair_search;

/* Both images have rows. The search must not move while it is open. */
void pair_search_open(pair_search *s, const pair_rules *rules, const cvp_mat *queries, const cvp_mat *train);
void pair_search_close(pair_search *s);

/* Why the query cannot match that train row at that distance, as words that follow "but". NULL if it can. */
const char *why_no_match(pair_search *s, int32_t query, int32_t train, float distance);

enum { NO_ROW = -1 };

/* The query's nearest train row if every right answer lists the query, or else NO_ROW. */
int32_t needed_match(pair_search *s, int32_t query);

typedef struct fate {
    bool may_stay, may_go;
} fate;

/* Whether some right answer lists the query, and whether some does not. */
fate fate_of_query(pair_search *s, int32_t query);

#endif
