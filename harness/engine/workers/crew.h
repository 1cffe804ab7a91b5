/* The worker's threads, each of which serves one case at a time on a stream of its own. */
#ifndef HARNESS_ENGINE_WORKERS_CREW_H
#define HARNESS_ENGINE_WORKERS_CREW_H

#include "harness/engine/workers/serve.h"

typedef struct crew crew;

/* It has no thread until it is given work. The arguments must outlive it. */
crew *crew_open(const run_plan *plan, const contestant *contestants);

/* Returns at once, unless MOST_UNDER_WAY requests are waiting. */
void crew_assign(crew *c, const case_request *request);

/* Waits for the cases that have begun. */
void crew_close(crew *c);

#endif
