/* For a plug-in that runs on a device without CUDA, through OpenCL, Vulkan, HIP or the like. Beside cvp_backend_entry
 * it exports cvp_device_entry, and runs then name that device as they name a CUDA card. See docs/plug-ins.md. */
#ifndef CVPARITY_DEVICE_H
#define CVPARITY_DEVICE_H

#include <stdint.h>

#include "cvparity/status.h"

typedef enum cvp_device_kind {
    CVP_DEVICE_KIND_GPU = 1, /* or another accelerator */
    CVP_DEVICE_KIND_CPU = 2  /* a driver that runs on the processor, so that no verdict claims a GPU */
} cvp_device_kind;

/* It arrives as zeros. `name`, `driver` and `kind` are required. */
typedef struct cvp_device_facts {
    char name[256];  /* the model */
    char driver[64]; /* waivers compare the numbers that it begins with */
    char toolkit[32];
    char uuid[48]; /* tells the devices of one model apart */
    int64_t memory_bytes;
    cvp_device_kind kind;
} cvp_device_facts;

/* Where a view's `data` lies. `buffer` is NULL if it lies in none. */
typedef struct cvp_device_place {
    void *buffer;
    int64_t offset; /* in bytes */
} cvp_device_place;

typedef cvp_device_place (*cvp_device_locator)(const void *data);

/* Several threads may call the functions that take a `device` at once, but for the clock's. */
typedef struct cvp_device_table {
    uint32_t size; /* sizeof(cvp_device_table) */
    /* How many devices there are. It may be called without `open`. */
    cvp_status (*count)(int32_t *count);
    /* One device is open at a time. `device` comes back as `call->stream`, and the index, which is below the count, as
     * `call->device`. `locate` may be kept. */
    cvp_status (*open)(int32_t index, cvp_device_locator locate, cvp_device_facts *facts, void **device);
    void (*close)(void *device); /* optional */

    /* These five are required if the backend's `memory` is CVP_DEVICE, and are otherwise not used. The suite then keeps
     * the operands in the plug-in's buffers, and moves them outside the timed span. A view's `data` is only a name for
     * `locate`, and cannot be read. */
    cvp_status (*allocate)(void *device, int64_t bytes, void **buffer);
    void (*release)(void *device, void *buffer);
    /* Both return when the copy is complete. */
    cvp_status (*write)(void *device, cvp_device_place to, const void *from, int64_t bytes);
    cvp_status (*read)(void *device, void *to, cvp_device_place from, int64_t bytes);
    /* Returns when all work that the calling thread has queued has ended, and reports a fault in it. */
    cvp_status (*wait)(void *device);

    /* Optional, for CVP_DEVICE: each puts a time stamp in the queue, and the second waits for its own and gives the
     * time between the two. A reading counts only if the wall clock bears it out. */
    cvp_status (*start_clock)(void *device);
    cvp_status (*stop_clock)(void *device, double *nanoseconds);
} cvp_device_table;

/* Defined by such a plug-in. The table lives as long as the library. */
CVP_API const cvp_device_table *cvp_device_entry(void);

#endif
