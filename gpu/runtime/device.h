/* Finding and describing a CUDA device. */
#ifndef GPU_RUNTIME_DEVICE_H
#define GPU_RUNTIME_DEVICE_H

#include "core/base/platform.h"
#include "gpu/runtime/context.h"

/* CVP_NO_DEVICE, with the reason, if there is no driver or no such device. */
cvp_status cvp_find_device(int32_t device, cvp_gpu_limits *limits);

cvp_status cvp_describe_device(int32_t device, cvp_device_info *info);

#endif
