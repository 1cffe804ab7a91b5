/* The reduction kernels' launchers. They only enqueue; cvp_gpu_enter reports a launch that failed. */
#ifndef GPU_REDUCE_LAUNCH_H
#define GPU_REDUCE_LAUNCH_H

#include "gpu/reduce/job.h"
#include "gpu/runtime/context.h"

CVP_INTERNAL void cvp_launch_sum(cudaStream_t stream, const cvp_reduce_job *job);
CVP_INTERNAL void cvp_launch_abs_sum(cudaStream_t stream, const cvp_reduce_job *job);
CVP_INTERNAL void cvp_launch_sqr_sum(cudaStream_t stream, const cvp_reduce_job *job);
CVP_INTERNAL void cvp_launch_count_non_zero(cudaStream_t stream, const cvp_reduce_job *job);

/* Writes locations too, if the job has them. */
CVP_INTERNAL void cvp_launch_extremes(cudaStream_t stream, const cvp_reduce_job *job);

#endif
