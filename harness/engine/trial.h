/* The pipeline for one case: fill the inputs, work out the reference once, then run, judge and time each variant. */
#ifndef HARNESS_ENGINE_TRIAL_H
#define HARNESS_ENGINE_TRIAL_H

#include "harness/engine/invocation.h"
#include "harness/engine/outcome.h"
#include "harness/engine/stage.h"

typedef struct contestant {
    cvp_backend backend;
    user_table table;
    cvp_platform *platform;
} contestant;

typedef struct trial {
    const run_plan *plan;
    const contestant *contestants; /* one per backend of the plan */
    problem problem;
    cvp_mat *expected;
    cvp_status readiness; /* why the case could not be set up, if so */
    stage stage;
    int32_t staged_backend;
    double best_ns; /* of the variants that have passed; infinite before the first */
} trial;

/* Free the views with host_views_free, whatever this returns. */
cvp_status work_out_reference(const problem *p, cvp_mat **expected);

void trial_open(trial *t, const run_plan *plan, const contestant *contestants, const test_case *c);

/* Completes an outcome whose backend and variant are set. */
void trial_run(trial *t, outcome *result);

void trial_close(trial *t);

#endif
