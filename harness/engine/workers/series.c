#include "harness/engine/workers/series.h"

#include <inttypes.h>
#include <omp.h>
#include <string.h>

#include "harness/base/memory_limit.h"
#include "harness/base/text.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/workers/crowd.h"

/* The matrices that a job should have room for, if its heap and its stack are not to exhaust a limit on memory. */
static const double BYTES_PER_JOB = 128e6;

static bool is_known_to_be_thread_safe(const run_plan *plan) {
    bool is_safe = true;
    for (int32_t i = 0; i < plan->backend_count; i++)
        is_safe &= strcmp(plan->backends[i], "ref") == 0 || strcmp(plan->backends[i], "gpu") == 0;
    return is_safe;
}

int32_t series_jobs(const run_plan *plan, int32_t wanted) {
    if (plan->sample_seconds > 0 || plan->bare || !mode_allows_jobs(plan->mode))
        return 1;
    if (wanted == 0)
        wanted = is_known_to_be_thread_safe(plan) ? omp_get_max_threads() : 1;
    int32_t jobs = (int32_t)cvp_min(wanted, MOST_JOBS);
    while (jobs > 1 && memory_admits("", jobs * BYTES_PER_JOB).code != CVP_OK)
        jobs--;
    return jobs;
}

/* A step may have run before its variant was given up. It is skipped all the same, so that tables do not depend on how
 * far the work was ahead. */
void series_record(series *r, const test_case *c, int32_t step, const outcome *result) {
    const int32_t routine = suite_index(c->suite);
    if (step_set_holds(&r->spared[routine], step)) {
        outcome skip = {.backend = result->backend, .verdict = VERDICT_SKIPPED};
        memcpy(skip.variant, result->variant, sizeof skip.variant);
        append_text(skip.finding.detail, sizeof skip.finding.detail,
                    "this variant was given up after %" PRId64 " faults (--most-faults)", r->most_faults);
        r->feed.record(r->feed.context, c, &skip, true);
        return;
    }
    const bool counts = r->feed.record(r->feed.context, c, result, false);
    if (counts && step < STEP_SET_SIZE && ++r->faults[routine][step] == r->most_faults) {
        r->spared[routine].holds[step] = true;
        r->feed.give_up(r->feed.context, c, result);
    }
}

typedef struct turn {
    series *series;
    int32_t steps;
} turn;

static void record_step(void *context, const test_case *c, const outcome *result) {
    turn *t = context;
    series_record(t->series, c, t->steps++, result);
}

cvp_status series_run(series *r, case_feed feed) {
    r->feed = feed;
    if (r->jobs > 1)
        return crowd_run(r);
    for (test_case c; feed.next(feed.context, &c);) {
        turn t = {.series = r};
        CVP_TRY(supervisor_run_sparing(r->supervisor, &c, &r->spared[suite_index(c.suite)], record_step, &t));
        CVP_TRY(feed.finish(feed.context));
    }
    return cvp_ok();
}
