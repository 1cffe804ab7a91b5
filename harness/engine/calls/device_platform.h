/* The platform of plug-ins that bring a device of their own. It has no stream to hold: copies and comparisons are done
 * at once, through the host. */
#ifndef HARNESS_ENGINE_CALLS_DEVICE_PLATFORM_H
#define HARNESS_ENGINE_CALLS_DEVICE_PLATFORM_H

#include "harness/engine/devices/device.h"

/* With CVP_HOST for `memory`, it is the host's platform under the device's name. */
cvp_status open_device_platform(const cvp_device_table *table, cvp_memory memory, int32_t index,
                                cvp_platform **platform);

#endif
