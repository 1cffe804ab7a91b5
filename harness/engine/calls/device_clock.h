/* Timing on a plug-in's device. The wall clock brackets each call and the wait for it, and the plug-in's own clock may
 * take off that only what bracketing costs. See docs/method.md. */
#ifndef HARNESS_ENGINE_CALLS_DEVICE_CLOCK_H
#define HARNESS_ENGINE_CALLS_DEVICE_CLOCK_H

#include "harness/engine/devices/device.h"

typedef struct device_clock {
    const plugin_device *device;
    bool is_tried, is_sound; /* the plug-in's own clock */
    double idle_ns;          /* by the wall clock, of a span with nothing in it */
    double started;
} device_clock;

/* The first start also tries the plug-in's clock. */
cvp_status clock_start(device_clock *c);
cvp_status clock_stop(device_clock *c, cvp_sample *sample);

#endif
