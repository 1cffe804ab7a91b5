/* What the drills share. */
#ifndef HARNESS_ENGINE_TRIALS_STEPS_H
#define HARNESS_ENGINE_TRIALS_STEPS_H

#include "harness/engine/trials/corruption.h"
#include "harness/engine/trials/trial.h"

/* Another case of the routine, which is run beside the case on trial. */
typedef struct partner {
    trial trial;
    char name[CASE_ID_SIZE + 32];
} partner;

/* Made for the first variant, and kept for the others. */
typedef struct drill_kit {
    bool is_made;
    partner **partners;
    int32_t partner_count;
    corruption_list corruptions;
} drill_kit;

/* A stage, and the bits that it has passed with so far. */
typedef struct subject {
    trial *trial;
    stage *stage;
    const char *name; /* NULL for the case on trial */
    bool has_passed;
    uint64_t digest;
} subject;

/* One drill of one variant. */
typedef struct drill_run {
    trial *trial;
    const contestant *who;
    const char *variant;
    invocation *invocation;
    subject own;
    uint64_t key; /* for its draws */
    finding finding;
} drill_run;

/* Gives an allocated partner to the kit if it was opened, and otherwise frees it. True if it was kept. */
bool keep_partner(const drill_run *d, partner *added, cvp_status opened);

/* Adds `c` to the kit, with its own inputs or those of the case on trial. One that cannot be set up is left out. */
void add_partner(const drill_run *d, test_case c, bool shares_inputs);

/* Judges what was last collected: in full the first time, and from then on by its bits. */
void subject_judge(subject *s, const cvp_backend *backend, finding *f);

/* Resets the stage, calls, waits and judges. */
cvp_status subject_call(subject *s, const invocation *v, finding *f);

/* The same, after preparing the invocation for the stage's arguments, and with all its operands written afresh. */
cvp_status subject_switch_to(subject *s, invocation *v, finding *f);

/* Ends a step. If `status` or the run's finding is bad, puts the step's description before the message, and returns a
 * status that ends the drill. */
cvp_status end_step(drill_run *d, cvp_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));

cvp_status drill_sequence(drill_run *d);
cvp_status drill_repeats(drill_run *d);
cvp_status drill_refusals(drill_run *d);
cvp_status drill_threads(drill_run *d);
cvp_status drill_late(drill_run *d);
cvp_status drill_refill(drill_run *d);

#endif
