/* A card's sensors and counters, read through NVML. The library comes with the driver, so it is loaded and not linked.
 */
#ifndef HARNESS_RESULTS_NVML_H
#define HARNESS_RESULTS_NVML_H

#include "core/base/platform.h"

typedef enum gauge {
    GAUGE_SM_MHZ,
    GAUGE_MEMORY_MHZ,
    GAUGE_CELSIUS,
    GAUGE_WATTS,
    GAUGE_UTILISATION,      /* the percentage of the time in which a kernel ran */
    GAUGE_THROTTLE_REASONS, /* NVML's bit mask */
    GAUGE_ECC_CORRECTED,    /* since the driver was loaded */
    GAUGE_ECC_UNCORRECTED,
    GAUGE_COUNT
} gauge;

typedef struct nvml {
    void *library, *device;
    bool started;
} nvml;

/* Finds the card by its UUID or bus, since NVML numbers cards differently from CUDA. Close it whatever this returns. */
cvp_status nvml_open(nvml *n, const cvp_device_info *card);

/* NaN for what the card does not report, and for everything if it was not found. */
void nvml_read(const nvml *n, double values[GAUGE_COUNT]);

void nvml_close(nvml *n);

#endif
