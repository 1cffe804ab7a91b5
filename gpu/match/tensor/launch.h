/* The launchers of the tensor family's integer kernels. */
#ifndef GPU_MATCH_TENSOR_LAUNCH_H
#define GPU_MATCH_TENSOR_LAUNCH_H

#include "gpu/match/launch.h"

/* The architecture that the current device's kernels were compiled for, which may be older than the device. */
CVP_INTERNAL cvp_status cvp_compiled_architecture(int32_t *architecture);

/* Lets the job's kernel use the device's shared memory, and says how it fills the device. */
CVP_INTERNAL cvp_status cvp_prepare_tensor(const cvp_gpu_limits *limits, const cvp_match_job *job,
                                           const cvp_match_shape *shape, cvp_tensor_grid *grid);

/* Needs rows that are aligned and padded to whole vectors. `terms` is scratch for a word per row of whole tiles. */
CVP_INTERNAL void cvp_launch_tensor(cudaStream_t stream, const cvp_match_job *job, const cvp_match_shape *shape,
                                    int32_t *terms, cvp_match_lists lists);

#endif
