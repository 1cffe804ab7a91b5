/* A series with several cases under way at once. A crowd can only pass or decline a case: whatever else befalls one, it
 * is run again alone. So is a drill that needs quiet, and a case that needs much of the memory. */
#ifndef HARNESS_ENGINE_WORKERS_CROWD_H
#define HARNESS_ENGINE_WORKERS_CROWD_H

#include "harness/engine/workers/series.h"

cvp_status crowd_run(series *r);

#endif
