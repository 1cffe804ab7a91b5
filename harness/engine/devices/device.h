/* The devices that plug-ins bring through cvp_device_entry. */
#ifndef HARNESS_ENGINE_DEVICES_DEVICE_H
#define HARNESS_ENGINE_DEVICES_DEVICE_H

#include "core/base/platform.h"
#include "cvparity/backend.h"
#include "cvparity/device.h"

/* An open device, which the threads of a process share. */
typedef struct plugin_device {
    const cvp_device_table *table;
    void *handle;
    cvp_device_info info;
} plugin_device;

/* Checks the table, and notes that it belongs to the backend. Not for several threads at once. */
cvp_status device_table_adopt(const char *path, const cvp_backend *backend, const cvp_device_table *table);

/* NULL unless the backend brings devices of its own. */
const cvp_device_table *device_table_of(const cvp_backend *backend);

/* CVP_NO_DEVICE if there is none. */
cvp_status device_count(const cvp_device_table *table, int32_t *count);

/* CVP_NO_DEVICE if there is no such device. Close it only if this succeeds. */
cvp_status device_open(plugin_device *d, const cvp_device_table *table, int32_t index, cvp_device_locator locate);
void device_close(const plugin_device *d);

/* A plug-in may fill its message to the brim. */
static inline cvp_status terminated(cvp_status status) {
    status.message[sizeof status.message - 1] = '\0';
    return status;
}

#endif
