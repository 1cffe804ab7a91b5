/* Sampling a call's time until its median is known. */
#ifndef HARNESS_ENGINE_CALLS_TIMING_H
#define HARNESS_ENGINE_CALLS_TIMING_H

#include "core/base/platform.h"
#include "harness/base/median.h"

enum { MAX_SAMPLES = 500, HOPELESS_FACTOR = 3 };

typedef struct timing {
    median ns;
    double mhz;        /* the median clock; 0 if unknown */
    int32_t count;     /* samples in the median; 0 if nothing was timed */
    int32_t throttled; /* samples taken at a low clock: dropped, unless too few others were left */
    bool kept_throttled;
    bool cut_short; /* too slow to win, so it has a single sample */
    double samples[MAX_SAMPLES];
} timing;

typedef struct sampler {
    cvp_status (*take)(void *context, cvp_sample *sample);
    void *context;
    double peak_mhz; /* 0 if unknown */
    double seconds;  /* the time limit */
} sampler;

/* The call must have been warmed up. */
cvp_status measure(const sampler *source, timing *t);

/* The figure of samples that were taken otherwise. */
void measure_from(const cvp_sample *taken, int32_t count, double peak_mhz, timing *t);

#endif
