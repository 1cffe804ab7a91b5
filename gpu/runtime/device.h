/* Finding and describing a CUDA device. */
#ifndef GPU_RUNTIME_DEVICE_H
#define GPU_RUNTIME_DEVICE_H

#include "core/base/platform.h"
#include "gpu/runtime/context.h"

/* CVP_NO_DEVICE, with the reason, if there is no driver or no such device. */
cvp_status cvp_find_device(int32_t device, cvp_gpu_limits *limits);

/* Makes the device current, and loads a kernel to see that the build has code for it. `code` is the word for the kind
 * that the environment leaves the driver. A card that is too old for any build is CVP_NO_DEVICE. */
cvp_status cvp_select_device(int32_t device, const char *code, cvp_code if_missing);

/* The bytes that operands and scratch memory may take together, if the device has so many. */
int64_t cvp_device_memory_limit(void);

cvp_status cvp_describe_device(int32_t device, cvp_device_info *info);

/* Adds what depends on the code that the current device runs. */
CVP_INTERNAL cvp_status cvp_describe_code(cvp_gpu_limits *limits);

#endif
