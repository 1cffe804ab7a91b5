#include "harness/engine/trials/drill.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/trials/steps.h"

void drill_adjust(problem *p) {
    if (p->c.drill == DRILL_REFUSALS)
        make_room_for_corruptions(p);
}

cvp_status drill_applies(const trial *t, const cvp_platform *platform) {
    const drill kind = t->asked.drill;
    if (kind == DRILL_LATE && !platform->delay)
        return cvp_fail(CVP_UNSUPPORTED, "drill=late needs a stream, and only a backend on CUDA has one");
    if (kind == DRILL_LATE && platform->info.serialises)
        return cvp_fail(CVP_UNSUPPORTED, "drill=late cannot fail while launches are serialised, as by "
                                         "CUDA_LAUNCH_BLOCKING=1 or a profiler");
    if (kind != DRILL_NONE && t->plan->bare)
        return cvp_fail(CVP_UNSUPPORTED, "drills need the guard bands and poison that --bare takes away");
    return cvp_ok();
}

cvp_status drill_perform(trial *t, invocation *v, uint64_t passed, outcome *result) {
    static cvp_status (*const drills[DRILL_COUNT])(drill_run *) = {
        [DRILL_SEQUENCE] = drill_sequence, [DRILL_REFUSALS] = drill_refusals, [DRILL_THREADS] = drill_threads,
        [DRILL_REPEATS] = drill_repeats,   [DRILL_LATE] = drill_late,         [DRILL_REFILL] = drill_refill,
    };
    if (t->asked.drill == DRILL_NONE)
        return cvp_ok();
    if (!t->kit)
        t->kit = allocate(1, sizeof *t->kit);
    CVP_TRY(stage_choose_poison(&t->stage, POISON_FIRST));
    drill_run d = {.trial = t,
                   .who = &t->contestants[result->backend],
                   .variant = result->variant,
                   .invocation = v,
                   .own = {.trial = t, .stage = &t->stage, .has_passed = true, .digest = passed},
                   .key = random_key(case_data_key(&t->asked), drill_names[t->asked.drill])};
    const cvp_status status = drills[t->asked.drill](&d);
    if (status.code != CVP_OK)
        t->stage.inputs_intact = false;
    if (!d.finding.wrong)
        return status;
    result->finding = d.finding;
    return status.code == CVP_DEVICE_ERROR ? status : cvp_ok();
}

void drill_release(trial *t) {
    if (!t->kit)
        return;
    for (int32_t i = 0; i < t->kit->partner_count; i++) {
        trial_close(&t->kit->partners[i]->trial);
        free(t->kit->partners[i]);
    }
    free((void *)t->kit->partners);
    free(t->kit->corruptions.items);
    free(t->kit);
    t->kit = NULL;
}
