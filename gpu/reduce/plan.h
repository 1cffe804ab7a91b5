/* Divides a reduction among threads. Plain C, with no call to CUDA. */
#ifndef GPU_REDUCE_PLAN_H
#define GPU_REDUCE_PLAN_H

#include "core/contracts/reduce.h"
#include "gpu/reduce/job.h"

/* Everything but the grid and the scratch. */
cvp_reduce_job cvp_describe_reduction(const cvp_reduce_call *call);

int64_t cvp_reduction_vectors(const cvp_reduce_job *job);

/* Takes more than `blocks` if a thread would otherwise exceed CVP_REDUCE_MOST_STEPS. */
void cvp_spread_reduction(cvp_reduce_job *job, int32_t blocks, int32_t threads);

#endif
