/* The pipeline for one case: fill the inputs, work out the reference once, then run, judge and time each variant. */
#ifndef HARNESS_ENGINE_TRIALS_TRIAL_H
#define HARNESS_ENGINE_TRIALS_TRIAL_H

#include "harness/engine/calls/invocation.h"
#include "harness/engine/calls/mirror.h"
#include "harness/engine/calls/outcome.h"

typedef struct contestant {
    cvp_backend backend;
    user_table table;
    cvp_platform *platform;
} contestant;

/* Lets the contestant's platform take the shortcuts that the plan allows. */
void contestant_hasten(const contestant *who, const run_plan *plan);

/* Is told when work on the reference begins in the middle of a step, and when it has ended. */
typedef struct reference_listener {
    void (*tell)(void *context, bool begins);
    void *context;
} reference_listener;

/* Outputs that the judge has passed, and what it said of them. */
typedef struct passed_bits {
    uint64_t digest;
    finding finding;
} passed_bits;

typedef struct trial {
    const run_plan *plan;
    const contestant *contestants; /* one per backend of the plan */
    test_case asked;               /* without what the suite derived from the data */
    problem problem;
    int32_t generated_count; /* of the operands, those that came before `add_outputs` */
    cvp_mat *expected;
    reference_listener deferral; /* set while the reference is still to be worked out */
    cvp_status readiness;        /* why the case could not be set up, if so */
    stage stage;
    int32_t staged_backend;
    mirror mirror;
    passed_bits *passed; /* of the staged backend */
    int32_t passed_count;
    passed_bits answer;      /* the mirror's */
    double best_ns;          /* of the variants that have passed; infinite before the first */
    struct drill_kit *kit;   /* what the case's drill keeps from one variant to the next */
    struct timed_kit *timed; /* and what its timing does */
} trial;

/* Free the views with host_views_free, whatever this returns. */
cvp_status work_out_reference(const problem *p, cvp_mat **expected);

void trial_open(trial *t, const run_plan *plan, const contestant *contestants, const test_case *c);

/* The same for trial_run alone, which works the reference out once a variant has taken the case. */
void trial_open_deferred(trial *t, const run_plan *plan, const contestant *contestants, const test_case *c,
                         reference_listener listener);

/* A trial of `c` on the inputs of `base`. It is ready only if the reference passes it. */
void trial_open_on_inputs(trial *t, const trial *base, const test_case *c);

/* A trial of the same case with a copy of its operands, for the caller to change. trial_expect must follow. */
cvp_status trial_open_copy(trial *t, const trial *base);

/* Works out what the judge needs of the reference, for the operands as they now are. */
cvp_status trial_expect(trial *t);

/* Judges the outputs last collected on a stage of the trial's problem. */
void trial_judge(const trial *t, const stage *s, const cvp_backend *backend, finding *f);

/* The same, but bits that have passed on this trial pass again without the judge. Returns their digest. */
uint64_t trial_judge_once(trial *t, const stage *s, const cvp_backend *backend, finding *f);

/* They must have the very bits, `passed`, of an earlier call; under `portable`, any that pass. */
void trial_judge_again(const trial *t, const stage *s, const cvp_backend *backend, uint64_t passed, finding *f);

/* For a call that did not return CVP_OK. */
verdict verdict_of_error(cvp_code code);

/* Completes an outcome whose backend and variant are set. */
void trial_run(trial *t, outcome *result);

void trial_close(trial *t);

#endif
