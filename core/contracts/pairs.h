/* The arguments of match_pairs, validated. */
#ifndef CORE_CONTRACTS_PAIRS_H
#define CORE_CONTRACTS_PAIRS_H

#include "core/contracts/match.h"
#include "cvparity/pairs.h"

typedef struct cvp_pairs_call {
    cvp_match_pairs_args args;
    cvp_mat format; /* no rows, and the length and type of all descriptors; all zero if no image tells them */
    int64_t pair_count;
} cvp_pairs_call;

cvp_status cvp_validate_match_pairs(const cvp_match_pairs_args *args, cvp_memory memory, cvp_pairs_call *call);

/* From CVP_MUTUAL_NONE on, and then NULL. */
extern const char *const cvp_mutual_names[];

typedef struct cvp_image_pair {
    int32_t query, train;
} cvp_image_pair;

/* For a number below the call's count of pairs. */
cvp_image_pair cvp_pair_at(const cvp_pairs_call *call, int64_t number);

#endif
