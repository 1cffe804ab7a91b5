/* A score is a distance before l2's root. But for l2 of s32, integer scores are below 2^46, and exact in a double. */
#ifndef REF_CPU_MATCH_SCORES_H
#define REF_CPU_MATCH_SCORES_H

#include "core/base/view.h"
#include "cvparity/match.h"

/* Each train element that is loaded serves a group of queries. */
enum { CVP_SCORE_GROUP = 4, CVP_SCORE_ROWS = 256 };

typedef struct cvp_score_block {
    const void *queries[CVP_SCORE_GROUP];
    cvp_mat train;   /* at most CVP_SCORE_ROWS rows */
    void *workspace; /* CVP_SCORE_GROUP x length doubles */
    double scores[CVP_SCORE_GROUP][CVP_SCORE_ROWS];
} cvp_score_block;

typedef void (*cvp_scorer)(cvp_score_block *block);

cvp_scorer cvp_scorer_for(cvp_type type, cvp_norm norm);

#endif
