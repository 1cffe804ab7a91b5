#ifndef FAULTS_DEVICE_STATUS_H
#define FAULTS_DEVICE_STATUS_H

#include <cuda_runtime_api.h>

#include "core/base/base.h"

static inline cvp_status status_of(cudaError_t error) {
    return error == cudaSuccess ? cvp_ok()
                                : cvp_fail(CVP_DEVICE_ERROR, "planted kernel: %s", cudaGetErrorString(error));
}

#endif
