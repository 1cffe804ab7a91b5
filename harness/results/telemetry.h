/* telemetry.csv: a thread logs the card's gauges at the start, every second, and at the end. */
#ifndef HARNESS_RESULTS_TELEMETRY_H
#define HARNESS_RESULTS_TELEMETRY_H

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#include "harness/results/nvml.h"

typedef struct gauge_range {
    int64_t count; /* of readings; the rest means nothing without one */
    double first, least, most, sum;
} gauge_range;

/* Read it only once it has been stopped. */
typedef struct telemetry {
    nvml card;
    cvp_status source; /* why there are no readings, if so */
    gauge_range ranges[GAUGE_COUNT];
    uint32_t throttle_reasons; /* all that were seen */
    char *path;
    FILE *stream;
    double started;
    pthread_t thread;
    sem_t stop;
    bool running;
} telemetry;

/* A card that cannot be read is no failure: the fields stay empty. Stop it whatever this returns. */
cvp_status telemetry_start(telemetry *t, const char *folder, const cvp_device_info *card);

/* Does nothing to one that is all zero or already stopped. */
cvp_status telemetry_stop(telemetry *t);

void telemetry_print(const telemetry *t, FILE *out);

#endif
