/* The memory of owned matrices on a device. */
#ifndef GPU_MATRIX_OWNED_MEMORY_H
#define GPU_MATRIX_OWNED_MEMORY_H

#include "core/owned/owned.h"

/* Its allocator uses the current device, which must be `device`. */
cvp_home cvp_device_home(int32_t device);

#endif
