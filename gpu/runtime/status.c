#include "gpu/runtime/context.h"

static cvp_code code_of(cudaError_t error) {
    switch (error) {
    case cudaErrorMemoryAllocation:
        return CVP_OUT_OF_MEMORY;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorDevicesUnavailable:
        return CVP_NO_DEVICE;
    default:
        return CVP_DEVICE_ERROR;
    }
}

cvp_status cvp_cuda_status(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return cvp_ok();
    (void)cudaGetLastError();
    return cvp_fail(code_of(error), "%s: %s (%s)", doing, cudaGetErrorString(error), cudaGetErrorName(error));
}
