/* Runs cases in a worker process, and turns its crashes and hangs into verdicts. */
#ifndef HARNESS_ENGINE_WORKERS_SUPERVISOR_H
#define HARNESS_ENGINE_WORKERS_SUPERVISOR_H

#include <sys/types.h>

#include "harness/engine/workers/protocol.h"

typedef struct supervisor {
    run_plan plan;
    greeting setting; /* from the first worker */
    pid_t worker;     /* 0 if there is none */
    int32_t socket;
    double burst_seconds; /* set it to make the steps of later cases bursts */
    burst_tally bursts;   /* of all steps that ended */
    int64_t own_mishaps;  /* workers that were lost outside any step */
} supervisor;

typedef void (*outcome_handler)(void *context, const test_case *c, const outcome *result);

/* Fails if a backend or the device cannot be opened; with CVP_UNSUPPORTED if the plan's mode cannot apply. From here on
 * signals are caught: see interrupt.h. */
cvp_status supervisor_start(supervisor *s, const run_plan *plan);

/* Whether the plan's first backend has the routine, in a variant that the plan wants. */
bool supervisor_offers(const supervisor *s, const struct suite *routine);

/* Hands over an outcome per backend and variant. Fails only if interrupted, or if no new worker can be started. */
cvp_status supervisor_run(supervisor *s, const test_case *c, outcome_handler handle, void *context);

cvp_status supervisor_run_only(supervisor *s, const test_case *c, const shortlist *only, outcome_handler handle,
                               void *context);

/* For a plan with one backend. `variant` may be NULL if the backend has only one. */
cvp_status supervisor_run_one(supervisor *s, const test_case *c, const char *variant, outcome *result);

/* The steps in `spared` are not run, and come as skips. */
cvp_status supervisor_run_sparing(supervisor *s, const test_case *c, const step_set *spared, outcome_handler handle,
                                  void *context);

/* These four are for keeping several requests under way. The first starts a worker if there is none. */
cvp_status supervisor_send(supervisor *s, const case_request *request);
bool supervisor_has_news(const supervisor *s);
/* Waits for a report. If none comes, the worker is gone, and `mishap` gets a verdict and its reason. */
bool supervisor_hear(supervisor *s, bool in_step, report *message, outcome *mishap);
/* Kills the worker, if there is one. */
void supervisor_dismiss(supervisor *s);

/* Fails if the worker does not end cleanly, as when a leak checker objects. */
cvp_status supervisor_stop(supervisor *s);

#endif
