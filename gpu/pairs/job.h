/* A call of match_pairs as the kernels see it, and their launchers, which only enqueue.
 *
 * Pairs travel in the kernels' parameters, a batch at a time, which leaves a graph no host memory to depend on. Each
 * row of each pair in a batch has a slot in the scratch arrays, which the next batch uses again. */
#ifndef GPU_PAIRS_JOB_H
#define GPU_PAIRS_JOB_H

#include <assert.h>

#include "cvparity/pairs.h"
#include "gpu/match/job.h"
#include "gpu/runtime/context.h"

enum { CVP_BATCH_PAIRS = 112, CVP_BATCH_IMAGES = 2 * CVP_BATCH_PAIRS, CVP_PARAMETER_BYTES = 4096 };

typedef struct cvp_pair_side {
    int32_t first_row, rows; /* among the rows of all images */
    int32_t first_tile;      /* of its terms */
    int32_t first_slot;
} cvp_pair_side;

typedef struct cvp_pair_sides {
    cvp_pair_side query, train;
} cvp_pair_sides;

/* As knn writes them. Of the second row, only the sign counts. */
typedef struct __attribute__((aligned(16))) cvp_nearest_two {
    int32_t row[2];
    float distance[2];
} cvp_nearest_two;

/* How a train row's own nearest query is found. */
typedef enum cvp_way_back {
    CVP_NO_WAY_BACK,
    CVP_SAME_SEARCH,  /* from the distances of the forward search */
    CVP_SECOND_SEARCH /* for the claimed train rows alone: those of queries that passed the other tests */
} cvp_way_back;

/* A class is the rows of an image that one lane of the matrix units sees. */
enum { CVP_ROW_CLASSES = 4, CVP_CLASS_KEEPS = 2 };

/* What the filter's product leaves of a class, for one seeking row. */
typedef struct cvp_shortlist {
    float affinity[CVP_CLASS_KEEPS]; /* the highest; -inf if there is no such finite row */
    int32_t row[CVP_CLASS_KEEPS];
    float dropped; /* no other row of the class has more */
} cvp_shortlist;

typedef struct __attribute__((aligned(16))) cvp_shortlists {
    cvp_shortlist of_class[CVP_ROW_CLASSES];
} cvp_shortlists;

/* All NULL unless the matrix units filter floats. */
typedef struct cvp_pairs_filter {
    float *centre, *scale;
    uint8_t *rounded; /* (row - centre) * scale as f16, for all images */
    int32_t pitch;
    float *terms;               /* of the rounded rows, with every image filled up to whole tiles */
    cvp_shortlists *shortlists; /* by slot */
    int32_t *left_over;         /* by slot: the seeking rows that the plain search must take, in any order */
    int32_t *left_over_counts;  /* for each pair of the batch */
} cvp_pairs_filter;

typedef struct cvp_pairs_job {
    cvp_metric metric;
    int32_t row_bytes;
    uint64_t cutoff;     /* a row is a candidate if its score is below this */
    cvp_input_rows rows; /* of all images, aligned and padded to whole vectors */
    int32_t *terms;      /* for integer products: a word for each row, with every image filled up to whole tiles */
    cvp_pairs_filter filter;
    cvp_way_back way_back;
    double ratio, ratio_back, max_distance;

    /* By slot. A claimed train row has its nearest two at its place in the list of claimed rows. */
    cvp_nearest_two *nearest;
    uint64_t *nearest_query; /* of the same search: a score above a query */
    int32_t *claimed, *places;
    int32_t *claim_counts; /* for each pair of the batch */

    cvp_output_rows matches, distance, counts;
    int64_t capacity;
} cvp_pairs_job;

typedef struct cvp_pairs_batch {
    cvp_pairs_job job;
    int32_t first_pair, count;
    int64_t *total_before, *total_after; /* matches of all earlier batches, and with this one */
    cvp_pair_sides pairs[CVP_BATCH_PAIRS];
} cvp_pairs_batch;

static_assert(sizeof(cvp_pairs_batch) + sizeof(int64_t) <= CVP_PARAMETER_BYTES, "every device must take a batch");

typedef struct cvp_image_sides {
    int32_t count;
    cvp_pair_side images[CVP_BATCH_IMAGES];
} cvp_image_sides;

/* The searches fill `nearest` for the queries, or `backward` for the claimed train rows, of which no pair has more
 * than `most_rows`. */
CVP_INTERNAL void cvp_launch_plain_search(cudaStream_t stream, const cvp_pairs_batch *batch, bool backward,
                                          int32_t most_rows);
CVP_INTERNAL void cvp_launch_tensor_search(cudaStream_t stream, const cvp_pairs_batch *batch, bool backward,
                                           int32_t most_rows, int32_t warps);

/* This one fills `nearest` or `left_over` for each row, so the plain search must follow. Its two rows may not be the
 * nearest, but the tests make the same of them. */
CVP_INTERNAL void cvp_launch_filtered_search(cudaStream_t stream, const cvp_pairs_batch *batch, bool backward,
                                             int32_t most_rows, int32_t warps);

/* Lets the filter's product use the shared memory that it needs. */
CVP_INTERNAL cvp_status cvp_prepare_filtered_search(const cvp_pairs_job *job);

/* Chooses the filter's frame from the `rows` of all images. */
CVP_INTERNAL void cvp_launch_pair_frame(cudaStream_t stream, const cvp_pairs_job *job, int32_t rows);

/* Once for each image: the rounding before filtered searches, and the terms before those on integer products. */
CVP_INTERNAL void cvp_launch_pair_rounding(cudaStream_t stream, const cvp_pairs_job *job,
                                           const cvp_image_sides *images);
CVP_INTERNAL void cvp_launch_pair_terms(cudaStream_t stream, const cvp_pairs_job *job, const cvp_image_sides *images);

/* Lists the claimed train rows, after the forward search. */
CVP_INTERNAL void cvp_launch_claims(cudaStream_t stream, const cvp_pairs_batch *batch);

/* Writes the batch's counts and matches. */
CVP_INTERNAL void cvp_launch_matches(cudaStream_t stream, const cvp_pairs_batch *batch);

/* Writes the unfilled rows, from row `*total` on. */
CVP_INTERNAL void cvp_launch_unfilled(cudaStream_t stream, const cvp_pairs_job *job, const int64_t *total);

#endif
