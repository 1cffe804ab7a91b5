/* The little of CUPTI's interface that launches.c needs, so that no build needs its headers. A test holds this to them.
 */
#ifndef HARNESS_ENGINE_REPRO_LAUNCH_REPORTS_H
#define HARNESS_ENGINE_REPRO_LAUNCH_REPORTS_H

#include <stdint.h>

enum { DRIVER_DOMAIN = 1, CALL_ENTERS = 0 };

/* Of cuLaunchKernel, cuLaunchCooperativeKernel and cuLaunchKernelEx. */
enum {
    LAUNCH = 307,
    LAUNCH_PER_THREAD = 442,
    LAUNCH_TOGETHER = 477,
    LAUNCH_TOGETHER_PER_THREAD = 478,
    LAUNCH_EXTENDED = 652,
    LAUNCH_EXTENDED_PER_THREAD = 653
};

typedef struct launch_shape {
    uint32_t grid[3], block[3], shared_bytes;
} launch_shape;

/* An extended launch has the first, and the others the second. */
typedef struct launch_arguments {
    const launch_shape *configuration;
    launch_shape shape;
} launch_arguments;

typedef struct driver_call {
    int32_t site;
    const char *function;
    const launch_arguments *arguments;
    void *result;
    const char *kernel;
} driver_call;

typedef void (*launch_callback)(void *context, int32_t domain, uint32_t id, const driver_call *call);

#endif
