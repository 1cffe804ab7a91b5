/* What the filter's kernels share, and their launchers. After the rounding, they take a
 * job whose rows are aligned and padded to whole vectors. */
#ifndef GPU_MATCH_FILTER_PASSES_H
#define GPU_MATCH_FILTER_PASSES_H

#include <stdalign.h>

#include "gpu/match/launch.h"
#include "gpu/match/sample.h"
#include "gpu/match/variants.h"
#include "gpu/runtime/chain.h"
#include "gpu/runtime/context.h"

enum {
    CVP_FILTER_QUERIES = 256,      /* in a block, at most */
    CVP_SHORTEST_ROUNDED_ROW = 64, /* bytes */
    CVP_ROUNDED_LINE = 128         /* bytes; longer rows take whole lines */
};

/* The filter sees a row x of floats as (x - centre) * scale, rounded to f16, and a row of integers as it is. */
typedef struct cvp_frame {
    float *centre, *scale;
} cvp_frame;

/* Those rows, and for each minus half its squared norm: -inf if the row is not finite, or only fills the last tile. */
typedef struct cvp_rounded_rows {
    uint8_t *data;
    float *terms;
    int32_t rows, padded_rows;
} cvp_rounded_rows;

/* A pair's affinity is the product of its rounded rows plus the train row's term. Nearer pairs have more. */
typedef struct cvp_hit {
    alignas(8) float affinity;
    uint32_t position;
} cvp_hit;

typedef struct cvp_filter {
    int32_t warps, slices;    /* in a block of either product, and of the train rows */
    int32_t row_bytes, pitch; /* of all rounded rows */
    bool in_panels;           /* they lie as tensor/panels.cuh has them */
    bool by_queries;          /* the blocks of one group of queries run side by side */
    bool is_radius;
    cvp_frame frame;
    cvp_rounded_rows query, train;
    cvp_rounded_rows sample; /* copies of some train rows */
    cvp_sample_order order;
    int32_t classes, slice_classes; /* 0 without a sample */
    float *class_best;              /* per query, the highest affinity in each class of sample rows */
    float *thresholds; /* per query, the affinity that makes a hit; +inf if the filter gives the query up */
    int32_t capacity;
    uint32_t *hit_counts; /* per query; above `capacity` if the filter gives the query up */
    cvp_hit *hits;        /* `capacity` per query, in any order */
    cvp_query_subset left_over;
} cvp_filter;

/* A way to multiply the queries with the sample, and with all train rows. */
typedef struct cvp_product {
    /* Lets the kernels use the shared memory that they need, and says how they fill the device. */
    cvp_status (*prepare)(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_filter *filter,
                          cvp_tensor_grid *grid);
    void (*sample)(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter);
    void (*collect)(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter);
    int32_t fewest_classes, most_classes; /* a slice of the sample has one of these counts */
} cvp_product;

extern const cvp_product cvp_resident_product, cvp_streamed_product, cvp_warpgroup_product;

/* Chooses the frame, fills the rounded rows, and empties `left_over`. For f32 it also makes the copies that `packing`
 * names, and only those rows may lack alignment and padding. */
CVP_INTERNAL void cvp_launch_rounding(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter,
                                      cvp_packing packing);

/* Sets each query's threshold and starts its count of hits. The second is for a long list of the nearest. */
CVP_INTERNAL void cvp_launch_thresholds(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter);
CVP_INTERNAL void cvp_launch_long_thresholds(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter);

/* Writes a query's outputs, or adds it to `left_over`. */
CVP_INTERNAL void cvp_launch_warp_reranking(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter);
CVP_INTERNAL void cvp_launch_block_reranking(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter);

#endif
