#ifndef GPU_RUNTIME_SHARED_LIMIT_CUH
#define GPU_RUNTIME_SHARED_LIMIT_CUH

#include "gpu/runtime/context.h"

/* Lets a kernel have so much dynamic shared memory. Give a kernel the same number always, or threads could lower it for
 * each other. Setting the limit stalls every thread's CUDA calls, and reading it does not. */
template <typename... Parameters>
cvp_status allow_shared_bytes(void (*kernel)(Parameters...), int32_t bytes) {
    cudaFuncAttributes loaded = {};
    cudaError_t error = cudaFuncGetAttributes(&loaded, kernel);
    if (error == cudaSuccess && loaded.maxDynamicSharedSizeBytes < bytes)
        error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    return cvp_cuda_status(error, "raising a kernel's shared memory limit");
}

#endif
