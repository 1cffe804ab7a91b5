/* Runs cases one after another, or several at once, and hands their outcomes over in the cases' order. */
#ifndef HARNESS_ENGINE_WORKERS_SERIES_H
#define HARNESS_ENGINE_WORKERS_SERIES_H

#include "harness/engine/cases/suite.h"
#include "harness/engine/workers/supervisor.h"

typedef struct case_feed {
    void *context;
    /* False if there are no more. It may be asked far ahead of the outcomes. */
    bool (*next)(void *context, test_case *c);
    /* Returns whether the outcome counts as a fault. `is_spared` marks the skip of a variant that was given up. */
    bool (*record)(void *context, const test_case *c, const outcome *result, bool is_spared);
    /* After the fault that brought a variant to the limit. */
    void (*give_up)(void *context, const test_case *c, const outcome *result);
    /* After a case's last outcome. A failure ends the series. */
    cvp_status (*finish)(void *context);
} case_feed;

/* Set the first three fields, and leave the others zero. */
typedef struct series {
    supervisor *supervisor;
    int32_t jobs;        /* cases at once */
    int64_t most_faults; /* of one routine and variant, after which its cases are skipped; 0 for no limit */
    case_feed feed;
    int64_t faults[ROUTINE_COUNT][STEP_SET_SIZE];
    step_set spared[ROUTINE_COUNT];
} series;

/* How many cases the plan allows at once, if the user asks for `wanted`, or for nothing with 0. */
int32_t series_jobs(const run_plan *plan, int32_t wanted);

/* Fails if interrupted, if no new worker can be started, or with the feed's failure. */
cvp_status series_run(series *r, case_feed feed);

/* Hands over the outcome of a case's `step`, or a skip in its place if that step was given up. */
void series_record(series *r, const test_case *c, int32_t step, const outcome *result);

#endif
