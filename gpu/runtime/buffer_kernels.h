/* The platform's kernels over plain bytes, of any alignment and at least one. Launch errors are left pending. */
#ifndef GPU_RUNTIME_BUFFER_KERNELS_H
#define GPU_RUNTIME_BUFFER_KERNELS_H

#include <cuda_runtime_api.h>

#include "core/base/platform.h"

CVP_INTERNAL void cvp_launch_buffer_copy(cudaStream_t stream, void *to, const void *from, int64_t bytes);
CVP_INTERNAL void cvp_launch_buffer_compare(cudaStream_t stream, const void *a, const void *b, int64_t bytes,
                                            cvp_difference *found);

/* Writes the targets; or, if `mismatch` is given, sets that to 1 unless they hold what would be written. */
CVP_INTERNAL void cvp_launch_overlays(cudaStream_t stream, const cvp_overlay *overlays, int32_t count,
                                      int32_t *mismatch);

/* Loads one of them. It is built like every other kernel, so it shows what code this build has for the device. */
CVP_INTERNAL cudaError_t cvp_load_buffer_kernel(struct cudaFuncAttributes *attributes);

#endif
