#include "harness/engine/workers/entry.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/engine/calls/backend.h"

step_result step_result_of(const outcome *result) {
    step_result step = {.backend = result->backend, .verdict = result->verdict, .finding = result->finding};
    memcpy(step.variant, result->variant, sizeof step.variant);
    return step;
}

void entry_add(entry *e, step_result step) {
    e->steps = grow(e->steps, e->step_count, sizeof *e->steps);
    e->steps[e->step_count++] = step;
}

bool entry_has(const entry *e, verdict kind) {
    bool has = false;
    for (int32_t i = 0; i < e->step_count; i++)
        has |= e->steps[i].verdict == kind;
    return has;
}

void entry_blame(entry *e, int32_t step, const step_result *fault) {
    if (step >= e->step_count) {
        step = e->step_count;
        entry_add(e, (step_result){.variant = AUTO_VARIANT});
    }
    step_result *blamed = &e->steps[step];
    if (is_fault(blamed->verdict))
        return;
    blamed->verdict = fault->verdict;
    blamed->finding = fault->finding;
    *blamed->finding.detail = '\0';
    append_text(blamed->finding.detail, sizeof blamed->finding.detail,
                "only while other cases were running, so one of those may be the cause: %s", fault->finding.detail);
}

static void add_outcome(void *context, const test_case *c, const outcome *result) {
    (void)c;
    entry_add(context, step_result_of(result));
}

cvp_status entry_run_alone(entry *e, series *r) {
    const entry crowded = *e;
    e->steps = NULL;
    e->step_count = 0;
    const cvp_status status =
        supervisor_run_sparing(r->supervisor, &e->c, &r->spared[suite_index(e->c.suite)], add_outcome, e);
    for (int32_t i = 0; i < crowded.step_count; i++)
        if (is_fault(crowded.steps[i].verdict))
            entry_blame(e, i, &crowded.steps[i]);
    free(crowded.steps);
    e->state = status.code == CVP_OK ? ENTRY_DONE : ENTRY_TO_RUN_ALONE;
    return status;
}

void entry_record(entry *e, series *r) {
    for (int32_t i = 0; i < e->step_count; i++) {
        const step_result *step = &e->steps[i];
        outcome result = {.backend = step->backend, .verdict = step->verdict, .finding = step->finding};
        memcpy(result.variant, step->variant, sizeof result.variant);
        series_record(r, &e->c, i, &result);
    }
    free(e->steps);
    *e = (entry){0};
}
