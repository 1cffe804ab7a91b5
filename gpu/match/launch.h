/* The matcher kernels' launchers. They only enqueue; cvp_gpu_enter reports a launch that failed. */
#ifndef GPU_MATCH_LAUNCH_H
#define GPU_MATCH_LAUNCH_H

#include "gpu/match/job.h"
#include "gpu/match/variants.h"
#include "gpu/runtime/chain.h"
#include "gpu/runtime/context.h"

struct cvp_match_call;

/* This many fit the 4 KB of kernel parameters that every device has. */
enum { CVP_IMAGE_BATCH = 96 };

typedef struct cvp_image_batch {
    int32_t count;
    cvp_train_image images[CVP_IMAGE_BATCH];
} cvp_image_batch;

/* Where the packed rows go. A side that is NULL is read in place. */
typedef struct cvp_packing {
    uint8_t *query, *train;
    int32_t pitch;
    uint32_t sign_bits; /* flipped in every word */
    bool widens;        /* the caller's rows are f16, with half of the job's row_bytes */
} cvp_packing;

CVP_INTERNAL void cvp_launch_store_images(cudaStream_t stream, const cvp_image_batch *batch, cvp_train_image *to);

/* Reads the job's query and images. */
CVP_INTERNAL void cvp_launch_pack(cudaStream_t stream, const cvp_match_job *job, cvp_packing packing);

/* Lets the job's tiled kernel use the device's shared memory, and says how many of its blocks run at once. */
CVP_INTERNAL cvp_status cvp_prepare_tiled(const cvp_gpu_limits *limits, const cvp_match_job *job,
                                          const cvp_match_shape *shape, int64_t *resident_blocks);

/* Needs rows that are aligned and padded to whole vectors. */
CVP_INTERNAL void cvp_launch_tiled(cudaStream_t stream, const cvp_match_job *job, const cvp_match_shape *shape,
                                   cvp_match_lists lists);

/* Stores a queries x train rows matrix of scores, or writes the outputs if `scores` is NULL, which needs a job that
 * does not rank, or that keeps at most two and does not count. */
CVP_INTERNAL void cvp_launch_classic(cudaStream_t stream, const cvp_match_job *job, const cvp_match_shape *shape,
                                     int32_t first_query, int32_t queries, void *scores);

/* The same from rows that are not packed; `form` says what packing would do to them. A job that ranks needs `scores`.
 */
CVP_INTERNAL void cvp_launch_in_place(cudaStream_t stream, const cvp_match_job *job, cvp_packing form,
                                      int32_t first_query, int32_t queries, void *scores);

/* Whether the current device runs machine code for sm_90a. */
CVP_INTERNAL cvp_status cvp_runs_warpgroups(bool *runs);

/* Lets the job's kernel use the device's shared memory, and says how it fills the device. */
CVP_INTERNAL cvp_status cvp_prepare_tensor(const cvp_gpu_limits *limits, const cvp_match_job *job,
                                           const cvp_match_shape *shape, cvp_tensor_grid *grid);

/* Needs rows that are aligned and padded to whole vectors. `terms` is scratch for a word per row of whole tiles. */
CVP_INTERNAL void cvp_launch_tensor(cvp_chain chain, const cvp_match_job *job, const cvp_match_shape *shape,
                                    int32_t *terms, cvp_match_lists lists);

/* For warpgroups, which rank a few neighbours without masks, and take rows of any alignment. */
CVP_INTERNAL cvp_status cvp_prepare_integer_groups(const cvp_gpu_limits *limits, const cvp_match_job *job,
                                                   cvp_tensor_grid *grid);
CVP_INTERNAL int64_t cvp_integer_groups_bytes(const cvp_match_job *job);
CVP_INTERNAL void cvp_launch_integer_groups(cvp_chain chain, const cvp_match_job *job, void *scratch,
                                            cvp_match_lists lists);

/* Needs rows that are aligned and padded to whole vectors. */
CVP_INTERNAL void cvp_launch_thin(cudaStream_t stream, const cvp_match_job *job, cvp_match_lists lists);

/* Writes the outputs from the lists of several slices. `final` has one slice. */
CVP_INTERNAL void cvp_launch_merge(cvp_chain chain, const cvp_match_job *job, cvp_match_lists partial,
                                   cvp_match_lists final);

/* Writes the outputs of `queries` queries, from final.first_query on, from their matrix of scores. */
CVP_INTERNAL void cvp_launch_select(cudaStream_t stream, const cvp_match_job *job, const void *scores, int32_t queries,
                                    cvp_match_lists final);

/* Exact matching in which the matrix units only rule rows out: takes its scratch and enqueues the whole call. */
CVP_INTERNAL cvp_status cvp_enqueue_filtered(cvp_gpu_context *context, const struct cvp_match_call *call,
                                             cvp_filter_sizes sizes, const cvp_match_shape *shape);

#endif
