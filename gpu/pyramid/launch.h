/* The launchers of the pyramid routines. They only enqueue, and take no empty view. */
#ifndef GPU_PYRAMID_LAUNCH_H
#define GPU_PYRAMID_LAUNCH_H

#include "core/base/view.h"
#include "gpu/runtime/stream.h"

enum { CVP_MOST_FUSED_LAYERS = 5 };

typedef struct cvp_halving_shape {
    const char *name;
    int32_t fused_layers; /* that one launch makes */
} cvp_halving_shape;

typedef struct cvp_shrink_shape {
    const char *name;
    int32_t thread_rows; /* that one thread makes: at most 8 */
} cvp_shrink_shape;

typedef struct cvp_halving_job {
    cvp_mat src;
    cvp_mat layers[CVP_MOST_FUSED_LAYERS];
    int32_t count;
} cvp_halving_job;

CVP_INTERNAL void cvp_launch_halving(cudaStream_t stream, const cvp_halving_job *job);

CVP_INTERNAL void cvp_launch_shrink(cudaStream_t stream, const cvp_mat *src, const cvp_mat *dst, int32_t thread_rows);

#endif
