#include "harness/cli/hunt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/vary.h"

/* The cases that come before a planted hang take a millisecond each. */
static const double HANG_SECONDS = 2;

/* Enough for the fewest samples that a figure is made of. */
static const double SAMPLE_SECONDS = 0.0005;

typedef struct sized_case {
    double work;
    int64_t place;
    test_case c;
} sized_case;

static int smallest_first(const void *first, const void *second) {
    const sized_case *a = first, *b = second;
    return a->work != b->work ? (a->work < b->work ? -1 : 1) : (a->place > b->place) - (a->place < b->place);
}

void sort_smallest_first(case_list *list) {
    sized_case *sized = allocate(list->count, sizeof *sized);
    for (int64_t i = 0; i < list->count; i++)
        sized[i] = (sized_case){case_work(&list->cases[i]), i, list->cases[i]};
    qsort(sized, (size_t)list->count, sizeof *sized, smallest_first);
    for (int64_t i = 0; i < list->count; i++)
        list->cases[i] = sized[i].c;
    free(sized);
}

cvp_status start_backend(supervisor *s, const run_plan *plan, const char *prefix, const char *name) {
    run_plan own = *plan;
    snprintf(own.backends[0], sizeof own.backends[0], "%s%s", prefix, name);
    return supervisor_start(s, &own);
}

static cvp_status run_control(const run_plan *plan, const fault *f, const test_case *c, outcome *result) {
    supervisor control;
    CVP_TRY(start_backend(&control, plan, PLANTED_PREFIX, fault_control(f)));
    const cvp_status ran = supervisor_run_one(&control, c, NULL, result), stopped = supervisor_stop(&control);
    return ran.code != CVP_OK ? ran : stopped;
}

static cvp_status try_case(supervisor *faulty, const fault *f, const test_case *c, hunt *found) {
    outcome result, control;
    CVP_TRY(supervisor_run_one(faulty, c, NULL, &result));
    found->passed += result.verdict == VERDICT_PASS;
    found->skipped += result.verdict == VERDICT_SKIPPED;
    found->unsupported += result.verdict == VERDICT_UNSUPPORTED;
    if (result.verdict != VERDICT_PASS)
        found->result = result;
    if (!is_fault(result.verdict))
        return cvp_ok();

    /* A worker keeps its memory, which the control may need. A later case starts a new one. */
    CVP_TRY(supervisor_stop(faulty));
    CVP_TRY(run_control(&faulty->plan, f, c, &control));
    if (control.verdict == VERDICT_PASS) {
        found->catcher = c;
    } else {
        found->result = control;
        found->void_failures++;
    }
    return cvp_ok();
}

cvp_status hunt_fault(const run_plan *plan, const fault *f, const case_list *cases, hunt *found) {
    *found = (hunt){0};
    run_plan own = *plan;
    if (f->hangs)
        own.timeout_seconds = fmin(own.timeout_seconds, HANG_SECONDS);
    if (f->is_timed)
        own.sample_seconds = SAMPLE_SECONDS;
    supervisor faulty;
    CVP_TRY(start_backend(&faulty, &own, PLANTED_PREFIX, f->name));
    cvp_status status = cvp_ok();
    for (int64_t i = 0; i < cases->count && !found->catcher && status.code == CVP_OK; i++)
        if (strcmp(cases->cases[i].suite->name, f->subject->routine) == 0)
            status = try_case(&faulty, f, &cases->cases[i], found);
    const cvp_status stopped = supervisor_stop(&faulty);
    return status.code != CVP_OK ? status : stopped;
}
