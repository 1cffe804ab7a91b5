/* A plug-in's buffers under addresses, so that views can describe them. The addresses are reserved and never mapped, so
 * code that reads one on the host faults. All of this is safe for threads. */
#ifndef HARNESS_ENGINE_DEVICES_BUFFERS_H
#define HARNESS_ENGINE_DEVICES_BUFFERS_H

#include "harness/engine/devices/device.h"

cvp_status buffer_allocate(const plugin_device *d, int64_t bytes, void **data);
void buffer_release(const plugin_device *d, void *data);

/* The buffer is NULL for any other memory. */
cvp_device_place buffer_place(const void *data);

/* The same, for the plug-in. */
cvp_device_place buffer_locate(const void *data);

/* Reads a byte of each of the device's buffers, where the plug-in has located a view, and so waits for the work on it.
 * A driver that tracks ranges would not wait for a byte of a guard band. */
cvp_status buffers_touch(const plugin_device *d);

#endif
