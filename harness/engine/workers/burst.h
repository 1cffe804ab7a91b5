/* A step of a soak: one judged call, then a burst of repeats that must all give its bits. */
#ifndef HARNESS_ENGINE_WORKERS_BURST_H
#define HARNESS_ENGINE_WORKERS_BURST_H

#include "harness/engine/trials/trial.h"
#include "harness/engine/workers/protocol.h"

/* In place of trial_run. A burst ends early at a mismatch. */
void burst_run(const trial *t, double seconds, outcome *result, burst_tally *tally);

#endif
