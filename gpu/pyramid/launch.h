/* The launchers of the pyramid routines. They only enqueue, and take no empty view. */
#ifndef GPU_PYRAMID_LAUNCH_H
#define GPU_PYRAMID_LAUNCH_H

#include <cuda_runtime_api.h>

#include "core/base/view.h"
#include "gpu/dispatch/pyramid_variants.h"

typedef struct cvp_halving_job {
    cvp_mat src;
    cvp_mat layers[CVP_MOST_FUSED_LAYERS];
    int32_t count;
} cvp_halving_job;

CVP_INTERNAL void cvp_launch_halving(cudaStream_t stream, const cvp_halving_job *job);

CVP_INTERNAL void cvp_launch_shrink(cudaStream_t stream, const cvp_mat *src, const cvp_mat *dst, int32_t thread_rows);

#endif
