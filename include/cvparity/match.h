/* Brute-force descriptor matching. The contract is in docs/routines/matching.md.
 *
 * Results are ordered by distance, then image, then row. An unfilled slot holds index -1, image -1, distance +inf. */
#ifndef CVPARITY_MATCH_H
#define CVPARITY_MATCH_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

#define CVP_MATCH_MAX_LENGTH 8192
#define CVP_MATCH_MAX_K 1024
#define CVP_MATCH_MAX_ROWS 2000000000 /* of queries, and of all train images together */

typedef enum cvp_norm { CVP_NORM_UNSET = 0, CVP_NORM_L1 = 1, CVP_NORM_L2 = 2, CVP_NORM_HAMMING = 3 } cvp_norm;

/* Train descriptors of several images. The two arrays are in host memory and are read before the call returns. */
typedef struct cvp_collection {
    const cvp_mat *trains; /* `count` matrices, of which any may be empty */
    const cvp_mat *masks;  /* NULL, or `count` masks, of which any may be left out */
    int64_t count;
} cvp_collection;

/* The fields that all four matchers begin with, for ever. Give either `train` (and perhaps `mask`) or `collection`. */
#define CVP_MATCHER_INPUTS                                                                                             \
    uint32_t size;                                                                                                     \
    cvp_norm norm;                                                                                                     \
    cvp_mat query; /* a descriptor per row, one channel; f16 needs l2 */                                               \
    cvp_mat train;                                                                                                     \
    cvp_mat mask; /* u8, queries x train rows; nonzero allows the pair */                                              \
    cvp_collection collection

typedef struct cvp_match_args {
    CVP_MATCHER_INPUTS;
    cvp_mat index;    /* s32, queries x 1: the row within its image */
    cvp_mat distance; /* f32, queries x 1 */
    cvp_mat image;    /* s32, queries x 1; may be left out unless there is a collection */
} cvp_match_args;

typedef struct cvp_knn_args {
    CVP_MATCHER_INPUTS;
    int64_t k;
    cvp_mat index; /* as for match, but queries x k */
    cvp_mat distance;
    cvp_mat image;
} cvp_knn_args;

typedef struct cvp_radius_args {
    CVP_MATCHER_INPUTS;
    double limit;  /* a pair matches if its f32 distance is strictly below this */
    cvp_mat index; /* as for match, but queries x capacity; the nearest are kept, and a capacity of 0 only counts */
    cvp_mat distance;
    cvp_mat image;
    cvp_mat count; /* s32, queries x 1: all matches, also those that did not fit */
} cvp_radius_args;

typedef struct cvp_distances_args {
    CVP_MATCHER_INPUTS;
    cvp_mat distance; /* f32, queries x train rows, a collection's images side by side; +inf where masked */
} cvp_distances_args;

#define CVP_MATCH_DEFAULTS CVP_ARGS_WITH(cvp_match_args, CVP_FIELD(norm, CVP_NORM_L2))
#define CVP_KNN_DEFAULTS CVP_ARGS_WITH(cvp_knn_args, CVP_FIELD(norm, CVP_NORM_L2) CVP_FIELD(k, 2))
#define CVP_RADIUS_DEFAULTS CVP_ARGS_WITH(cvp_radius_args, CVP_FIELD(norm, CVP_NORM_L2))
#define CVP_DISTANCES_DEFAULTS CVP_ARGS_WITH(cvp_distances_args, CVP_FIELD(norm, CVP_NORM_L2))

/* The OpenMP reference, on host views. */
CVP_API cvp_status cvp_ref_match(const cvp_match_args *args);
CVP_API cvp_status cvp_ref_knn(const cvp_knn_args *args);
CVP_API cvp_status cvp_ref_radius(const cvp_radius_args *args);
CVP_API cvp_status cvp_ref_distances(const cvp_distances_args *args);

/* These enqueue on the context's stream, on device views. */
CVP_API cvp_status cvp_gpu_match(cvp_gpu_context *context, const cvp_match_args *args);
CVP_API cvp_status cvp_gpu_knn(cvp_gpu_context *context, const cvp_knn_args *args);
CVP_API cvp_status cvp_gpu_radius(cvp_gpu_context *context, const cvp_radius_args *args);
CVP_API cvp_status cvp_gpu_distances(cvp_gpu_context *context, const cvp_distances_args *args);

#endif
