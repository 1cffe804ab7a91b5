/* Repeats a call back to back, on outputs poisoned afresh each time, and compares every result with that of the first
 * call. On a device all of this stays on the stream, so the host only has to keep the queue full. */
#ifndef HARNESS_ENGINE_CALLS_REPEATER_H
#define HARNESS_ENGINE_CALLS_REPEATER_H

#include "harness/engine/calls/invocation.h"
#include "harness/engine/calls/stage.h"

typedef struct watched_output {
    const guarded *buffer;
    void *before, *after; /* the whole buffer around the first call, in the buffer's own kind of memory */
} watched_output;

typedef struct repeater {
    const stage *stage;
    watched_output *outputs;
    int32_t output_count;
    int32_t longest_batch;   /* 1 if the host has to compare an output */
    cvp_difference *found;   /* per repeat of a batch and output */
    cvp_mat found_on_device; /* no data if no output is there */
    int64_t calls;
} repeater;

/* The stage must be freshly reset. Close the repeater whatever this returns. */
cvp_status repeater_open(repeater *r, const stage *s);

/* Takes what the outputs now hold for the right bits. */
cvp_status repeater_adopt(const repeater *r);

/* Makes up to `longest_batch` calls and waits for them. Counts those whose bits differ, and objects to the first. */
cvp_status repeater_run(repeater *r, const invocation *v, int32_t count, int64_t *differing, finding *f);

void repeater_close(repeater *r);

#endif
