/* Timing a variant so that its time is earned. Calls on the case's data, which count, alternate with calls on other
 * data in the same buffers, and the output of each is checked. See docs/method.md. */
#ifndef HARNESS_ENGINE_TRIALS_TIMED_H
#define HARNESS_ENGINE_TRIALS_TIMED_H

#include "harness/engine/trials/trial.h"

/* For an invocation that has just passed on the trial's stage with the digest `passed`. Gives the outcome a timing, or
 * objects. */
cvp_status time_variant(trial *t, const invocation *v, uint64_t passed, outcome *result);

/* Frees what lies beside the trial's stage, before that is closed. The other data stay for the next backend. */
void timed_unstage(trial *t);

/* Frees those too. */
void timed_release(trial *t);

#endif
