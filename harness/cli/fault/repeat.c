#include "harness/cli/fault/repeat.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/cli/common/display.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/python_host.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/results/repeats.h"
#include "harness/results/tally.h"

/* Each repeat costs a new worker, and a library such as PyTorch takes seconds to load. */
static const double LEAST_SECONDS = 30, LEAST_SECONDS_IN_PYTHON = 90, SHARE_OF_RUN = 0.1;

enum { USUAL_REPEATS = 4, MOST_OF_A_ROUTINE = 1000, MOST_NAMED = 10 };

typedef struct failure {
    test_case c;
    char variant[NAME_SIZE];
    int32_t mode;
    bool has_hung;
    int64_t row;
    int64_t turn; /* each routine's first failing case comes before any routine's second */
    repeat_tally again;
} failure;

void failures_add(failure_list *list, const result_row *row, int32_t mode) {
    int64_t *earlier = &list->of_routine[suite_index(row->c->suite)];
    if (*earlier == MOST_OF_A_ROUTINE)
        return;
    failure added = {.c = *row->c,
                     .mode = mode,
                     .has_hung = row->outcome->verdict == VERDICT_TIMEOUT,
                     .row = row->number,
                     .turn = (*earlier)++};
    memcpy(added.variant, row->outcome->variant, sizeof added.variant);
    const bool is_further_variant = list->count > 0 && case_equals(&list->items[list->count - 1].c, row->c);
    added.turn += is_further_variant ? MOST_OF_A_ROUTINE : 0;
    list->items = grow(list->items, list->count, sizeof(failure));
    list->items[list->count++] = added;
}

static int by_row(const void *left, const void *right) {
    const failure *a = left, *b = right;
    return (a->row > b->row) - (a->row < b->row);
}

/* One hang may use up all the time, so those come last. */
static int by_turn(const void *left, const void *right) {
    const failure *a = left, *b = right;
    if (a->has_hung != b->has_hung)
        return a->has_hung - b->has_hung;
    return a->turn != b->turn ? (int)(a->turn - b->turn) : by_row(a, b);
}

static cvp_status repeat_once(const session *s, failure *f) {
    run_plan plan = s->supervisor.plan;
    plan.mode = f->mode;
    plan.outlives_failures = true; /* or a second worker would be started, only to end the case */
    supervisor alone;
    outcome result;
    CVP_TRY(supervisor_start(&alone, &plan));
    const cvp_status status = supervisor_run_one(&alone, &f->c, f->variant, &result);
    if (is_fault(result.verdict)) /* it may be too spoilt to end by itself */
        supervisor_dismiss(&alone);
    supervisor_stop(&alone);
    CVP_TRY(status);
    f->again.made += is_fault(result.verdict) || result.verdict == VERDICT_PASS;
    f->again.failed += is_fault(result.verdict);
    return cvp_ok();
}

/* In rounds, so that a lack of time costs repeats before it costs cases. */
static cvp_status repeat_in_rounds(failure_list *list, const session *s, int32_t rounds) {
    const double started = monotonic_seconds();
    const double least = python_is_host() ? LEAST_SECONDS_IN_PYTHON : LEAST_SECONDS;
    const double allowed = fmax(least, SHARE_OF_RUN * (started - s->started));
    for (int32_t round = 0; round < rounds; round++) {
        for (int64_t i = 0; i < list->count; i++) {
            failure *f = &list->items[i];
            const double elapsed = monotonic_seconds() - started;
            if (elapsed > allowed)
                return cvp_ok();
            if (f->has_hung && round > 0)
                break;
            progress_show(round * list->count + i, rounds * list->count, elapsed, case_format(&f->c).text);
            CVP_TRY(repeat_once(s, f));
        }
    }
    return cvp_ok();
}

static void print_findings(const failure_list *list, int64_t faults) {
    int64_t repeated = 0, unsteady = 0, rare = 0;
    for (const failure *f = list->items; f < list->items + list->count; f++) {
        repeated += f->again.made > 0;
        unsteady += is_unsteady(f->again);
        rare += f->again.made > 0 && f->again.failed == 0;
    }
    printf("\nFaults run again alone: %" PRId64 " steady, %" PRId64 " flaky, %" PRId64 " rare", repeated - unsteady,
           unsteady - rare, rare);
    if (repeated < faults)
        printf("; %" PRId64 " more were not reached", faults - repeated);
    putchar('\n');
    for (int64_t i = 0, named = 0; i < list->count && named < MOST_NAMED; i++) {
        const failure *f = &list->items[i];
        named += is_unsteady(f->again);
        if (is_unsteady(f->again))
            print_line(stdout, "  %s: %s (%s)", steadiness_name(f->again), case_format(&f->c).text, f->variant);
    }
}

/* A history reads a table only if run.csv shows that it differs from the one before. */
static cvp_status store_findings(const failure_list *list, session *s) {
    repeated_row *rows = allocate(list->count, sizeof(repeated_row));
    uint64_t hash = 0;
    for (int64_t i = 0; i < list->count; i++) {
        const failure *f = &list->items[i];
        rows[i] = (repeated_row){f->row, f->again};
        if (is_unsteady(f->again))
            hash += random_key((uint64_t)f->row, steadiness_name(f->again));
    }
    if (hash != 0)
        run_file_set_own(&s->record.file, "unsteady_hash", "%016" PRIx64, hash);
    const cvp_status status = result_table_close_with_repeats(&s->results, rows, list->count);
    free(rows);
    return status;
}

cvp_status failures_repeat(failure_list *list, session *s) {
    const int32_t rounds = (int32_t)option_number(s->options, OPTION_REPEATS, USUAL_REPEATS);
    if (list->count == 0 || rounds == 0)
        return cvp_ok();
    qsort(list->items, (size_t)list->count, sizeof(failure), by_turn);
    const cvp_status ending = repeat_in_rounds(list, s, rounds);
    qsort(list->items, (size_t)list->count, sizeof(failure), by_row);
    progress_clear();
    print_findings(list, count_faults(s->verdicts));
    /* Every case has its verdict by now, so the run is whole all the same. */
    if (ending.code != CVP_OK && !is_interrupted())
        print_line(stdout, "  The repeats broke off: %s", ending.message);
    return store_findings(list, s);
}

repeat_tally repeats_of(const failure_list *list, int64_t row) {
    for (int64_t i = 0; i < list->count; i++)
        if (list->items[i].row == row)
            return list->items[i].again;
    return (repeat_tally){0};
}

void failures_free(failure_list *list) {
    free(list->items);
    *list = (failure_list){0};
}
