/* The tiled matcher for some of a job's queries, when only the device knows which. It serves the filter's metrics. */
#ifndef GPU_MATCH_SUBSET_H
#define GPU_MATCH_SUBSET_H

#include "gpu/match/job.h"
#include "gpu/runtime/chain.h"
#include "gpu/runtime/context.h"

enum {
    CVP_SUBSET_QUERIES = 128, /* in a block */
    CVP_SUBSET_WAVES = 4      /* the most rounds of blocks that slicing makes, beyond two slices for each query */
};

/* How many of the kernel's blocks run at once. */
CVP_INTERNAL cvp_status cvp_prepare_tiled_subset(const cvp_gpu_limits *limits, const cvp_match_job *job,
                                                 int32_t *resident_blocks);

/* Chooses the number of slices on the device. */
CVP_INTERNAL void cvp_launch_tiled_subset(cvp_chain chain, const cvp_match_job *job, cvp_query_subset subset,
                                          cvp_match_lists partial, int32_t resident_blocks);

CVP_INTERNAL void cvp_launch_merge_subset(cvp_chain chain, const cvp_match_job *job, cvp_query_subset subset,
                                          cvp_match_lists partial, cvp_match_lists final, int32_t multiprocessors);

#endif
