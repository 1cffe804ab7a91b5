/* The worker's side of one request: a step for each backend and variant, and a report on each. */
#ifndef HARNESS_ENGINE_WORKERS_SERVE_H
#define HARNESS_ENGINE_WORKERS_SERVE_H

#include "harness/engine/trials/trial.h"
#include "harness/engine/workers/protocol.h"

/* Whether the plan has steps for that variant of its backend. */
bool plan_wants(const run_plan *plan, int32_t backend, const char *variant);

/* False if this process must not be trusted with more work. Threads may call it at once, on their own contestants. */
bool serve_case(const run_plan *plan, const contestant *contestants, const case_request *request);

#endif
