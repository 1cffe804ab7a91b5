/* Drills look for faults that no single call shows. They know no routine: partners and bad arguments derive from the
 * case's id and its suite's tables. See docs/method.md. */
#ifndef HARNESS_ENGINE_TRIALS_DRILL_H
#define HARNESS_ENGINE_TRIALS_DRILL_H

#include "harness/engine/trials/trial.h"

/* Gives a problem what its drill needs, before it is staged. */
void drill_adjust(problem *p);

/* CVP_UNSUPPORTED, with the reason, if the case's drill cannot be run there. */
cvp_status drill_applies(const trial *t, const cvp_platform *platform);

/* Runs the case's drill, if it has one, on an invocation that has just passed on the trial's stage with the digest
 * `passed`. Afterwards the invocation is fit only to be closed. */
cvp_status drill_perform(trial *t, invocation *v, uint64_t passed, outcome *result);

/* Frees the trial's kit. It must come before the trial's stage is closed. */
void drill_release(trial *t);

#endif
