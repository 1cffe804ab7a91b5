/* Makes the calls of several threads overlap, on an idle machine or on one busy core, and says when they have. */
#ifndef HARNESS_ENGINE_TRIALS_RACE_H
#define HARNESS_ENGINE_TRIALS_RACE_H

#include <stdatomic.h>

#include "harness/engine/calls/invocation.h"

/* Shared by the threads; starts as all zero. */
typedef struct race {
    _Atomic int64_t starts;
    _Atomic int64_t overlaps; /* calls during which another began */
    atomic_bool is_over;
} race;

/* One thread's part. */
typedef struct racer {
    race *race;
    bool naps;
    int64_t calls, last_start;
    double began; /* on the thread's CPU clock */
} racer;

/* On the racing thread. About half of the racers should nap. */
racer race_join(race *shared, bool naps);

bool racer_goes_on(racer *r);
cvp_status racer_call(racer *r, const invocation *v);

#endif
