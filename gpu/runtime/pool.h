/* Device memory that is kept for the next request, because cudaFree waits for every stream of the device. The harness
 * switches it on for its own process; until then these are cudaMalloc and cudaFree. */
#ifndef GPU_RUNTIME_POOL_H
#define GPU_RUNTIME_POOL_H

#include <cuda_runtime_api.h>

#include "core/base/base.h"

/* For a process that uses one device, and has no memory from these functions yet. */
CVP_INTERNAL void cvp_pool_enable(int64_t most_idle_bytes);

/* Whether memory of this size is handed out again. */
CVP_INTERNAL bool cvp_pool_takes(int64_t bytes);

/* Refuses to have more out than cvp_device_memory_limit. */
CVP_INTERNAL cudaError_t cvp_pool_allocate(void **data, int64_t bytes);

/* No work may still be using the memory. `bytes` is what was asked for. */
CVP_INTERNAL cudaError_t cvp_pool_free(void *data, int64_t bytes);

#endif
