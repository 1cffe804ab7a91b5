/* Matching many pairs of images, with the ratio test and the mutual check. The contract is in docs/routines/pairs.md.
 */
#ifndef CVPARITY_PAIRS_H
#define CVPARITY_PAIRS_H

#include "cvparity/match.h"

#define CVP_PAIRS_MAX_IMAGES 1000000
#define CVP_PAIRS_MAX_PAIRS 2000000000

/* What a query's nearest train row must find when it looks back at the queries. */
typedef enum cvp_mutual {
    CVP_MUTUAL_UNSET = 0,
    CVP_MUTUAL_NONE = 1,
    CVP_MUTUAL_NEAREST = 2, /* its own nearest is that query */
    CVP_MUTUAL_RATIO = 3    /* and it passes the ratio test too */
} cvp_mutual;

/* A row of `matches`. Unfilled rows come last, and hold -1 three times, at distance +inf. */
typedef struct cvp_pair_match {
    int32_t pair;  /* its place in the list of pairs */
    int32_t query; /* a row of the pair's first image */
    int32_t train; /* a row of its second */
} cvp_pair_match;

typedef struct cvp_match_pairs_args {
    uint32_t size;
    cvp_norm norm;
    cvp_mutual mutual;
    int32_t reserved;         /* must be 0 */
    double ratio;             /* the nearest must be strictly below this times the second; 1 or more: no such test */
    double max_distance;      /* and at most this */
    cvp_mat_list descriptors; /* a matrix for each image, as the matchers take them; any may be empty */
    /* Optional: s32 or s64 rows of (query image, train image); otherwise all i < j, by i and then j. It is in host
     * memory for every backend, and is read before the call returns. */
    cvp_mat pairs;
    cvp_mat matches;  /* s32, capacity x 3, ordered by pair and then query; a short capacity keeps the first */
    cvp_mat distance; /* f32, capacity x 1 */
    cvp_mat counts;   /* s32, pairs x 1: all matches of the pair, also those that did not fit */
} cvp_match_pairs_args;

/* clang-format off */
#define CVP_MATCH_PAIRS_DEFAULTS                                                                                       \
    CVP_ARGS_WITH(cvp_match_pairs_args, CVP_FIELD(norm, CVP_NORM_L2) CVP_FIELD(mutual, CVP_MUTUAL_NEAREST)             \
                  CVP_FIELD(ratio, 0.8) CVP_FIELD(max_distance, __builtin_inf()))
/* clang-format on */

CVP_API cvp_status cvp_ref_match_pairs(const cvp_match_pairs_args *args);
CVP_API cvp_status cvp_gpu_match_pairs(cvp_gpu_context *context, const cvp_match_pairs_args *args);

#endif
