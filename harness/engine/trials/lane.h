/* A case with a stream, buffers and backend state of its own. */
#ifndef HARNESS_ENGINE_TRIALS_LANE_H
#define HARNESS_ENGINE_TRIALS_LANE_H

#include "harness/engine/trials/steps.h"

typedef struct lane {
    cvp_platform *platform;
    stage stage;
    invocation invocation;
    subject subject;
} lane;

/* Opens it on the calling thread for a partner, or for the case on trial if that is NULL, and makes a first call.
 * CVP_UNSUPPORTED if the backend declines the partner or, under `portable`, gets it wrong by itself. Close the lane
 * whatever this returns, on the same thread. */
cvp_status lane_open(lane *l, const drill_run *d, partner *other, finding *f);
void lane_close(lane *l);

/* One thread calls on the drill's own stream and on a partner's lane, with no wait in between. */
cvp_status call_on_two_streams(drill_run *d, partner *other);

#endif
