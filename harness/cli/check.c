#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/cli/common/display.h"
#include "harness/cli/fault/minimise.h"
#include "harness/cli/fault/repeat.h"
#include "harness/cli/tested.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/results/tally.h"

typedef struct tally {
    int64_t verdicts[VERDICT_COUNT];
} tally;

typedef struct check_state {
    tally tallies[ROUTINE_COUNT];
    tested_domains tested;
    fault_report *faults; /* the first of each routine, to be shrunk */
    int64_t fault_count;
    failure_list failures;
} check_state;

/* Refuses options that would make a must-pass run prove less than it claims. */
static cvp_status arrange(session *s) {
    const options *o = s->options;
    if (o->given[OPTION_MINUTES])
        CVP_TRY(allow_only(o, ~TAKES(OPTION_SHARD), "with --minutes the cases are not known beforehand"));
    if (!o->given[OPTION_MUST_PASS])
        return allow_only(o, ~TAKES(OPTION_KEEP_FINISHED), "without --must-pass a check is never resumed");
    const uint64_t narrowing = SELECTING_OPTIONS | TAKES(OPTION_VARIANT) | TAKES(OPTION_BARE) | TAKES(OPTION_MINUTES) |
                               TAKES(OPTION_MOST_FAULTS) | TAKES(OPTION_TOLERANCE);
    CVP_TRY(allow_only(o, ~narrowing | TAKES(OPTION_SHARD), "--must-pass runs its whole list as it is"));
    if (o->word_count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "--must-pass runs its whole list as it is, so it takes no filter such as '%s'", o->words[0]);
    if (s->modes[0] != MODE_DEFAULT)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "--must-pass counts the mode default, so --modes must start with that, not %s",
                        mode_name(s->modes[0]));
    forbid_blocking_launches();
    return cvp_ok();
}

static void observe(session *s, const result_row *row) {
    check_state *state = s->state;
    const int32_t mode = s->supervisor.plan.mode;
    int64_t *verdicts = state->tallies[suite_index(row->c->suite)].verdicts;
    if (is_fault(row->outcome->verdict) && count_faults(verdicts) == 0 &&
        (double)state->fault_count < option_number(s->options, OPTION_SHRINK, 3)) {
        state->faults = grow(state->faults, state->fault_count, sizeof(fault_report));
        state->faults[state->fault_count++] = (fault_report){*row->c, *row->outcome, mode, .row = row->number};
    }
    if (is_fault(row->outcome->verdict))
        failures_add(&state->failures, row, mode);
    verdicts[row->outcome->verdict]++;
    if (s->modes_done == 0 && row->outcome->verdict != VERDICT_SKIPPED && row->c->drill == DRILL_NONE)
        tested_add(&state->tested, row->c, row->outcome->variant, row->outcome->verdict == VERDICT_UNSUPPORTED);
}

static void print_routines(const session *s) {
    const check_state *state = s->state;
    printf("\n%-18s %7s", "routine", "cases");
    for (verdict v = 0; v < VERDICT_COUNT; v++)
        printf(" %11s", verdict_name(v));
    putchar('\n');
    for (int32_t i = 0; all_suites[i]; i++) {
        int64_t cases = 0;
        for (int64_t c = 0; c < s->cases.count; c++)
            cases += s->cases.cases[c].suite == all_suites[i];
        if (cases == 0)
            continue;
        printf("%-18s %7" PRId64, all_suites[i]->name, cases);
        for (verdict v = 0; v < VERDICT_COUNT; v++)
            printf(" %11" PRId64, state->tallies[i].verdicts[v]);
        putchar('\n');
    }
}

static cvp_status summarise(session *s) {
    check_state *state = s->state;
    print_routines(s);
    tested_print(&state->tested);
    if (!s->is_through && s->options->given[OPTION_MUST_PASS])
        print_line(stdout, "\nThe same command with --out %s resumes this run", s->record.folder);
    if (s->record.file.had_finished)
        return cvp_ok();
    if (s->is_through)
        CVP_TRY(failures_repeat(&state->failures, s));
    for (int64_t i = 0; i < state->fault_count && !is_interrupted(); i++) {
        putchar('\n');
        state->faults[i].again = repeats_of(&state->failures, state->faults[i].row);
        CVP_TRY(minimise_fault(s, &state->faults[i], i + 1));
    }
    return cvp_ok();
}

static exit_code run(const options *o) {
    static const session_kind kind = {.variants = "*", .arrange = arrange, .observe = observe, .summarise = summarise};
    check_state state = {0};
    const exit_code code = run_session(o, &kind, &state);
    tested_free(&state.tested);
    free(state.faults);
    failures_free(&state.failures);
    return code;
}

const command check_command = {
    .name = "check",
    .operands = " [FILTER...]",
    .summary = "Judge every variant of a backend against the reference",
    .details = FILTER_HELP FILES_HELP
    "Writes check.csv, with a verdict per case and variant, run.csv and verdict.txt. Failing cases are\n"
    "run again, to tell steady from flaky. A routine's first fault is shrunk, and saved under faults/.\n"
    "The same command with the same --out resumes an unfinished --must-pass run.\n",
    .takes = SESSION_OPTIONS | TAKES(OPTION_JUNIT) | TAKES(OPTION_MODES) | TAKES(OPTION_WAIVERS) |
             TAKES(OPTION_MUST_PASS) | TAKES(OPTION_SHRINK) | TAKES(OPTION_MINUTES) | TAKES(OPTION_JOBS) |
             TAKES(OPTION_MOST_FAULTS) | TAKES(OPTION_REPEATS) | TAKES(OPTION_KEEP_FINISHED),
    .help = {[OPTION_DEVICE] = SEVERAL_DEVICES_HELP,
             [OPTION_LEVEL] = "quick (the default), full, huge (needs tens of GB), or all (full and huge)",
             [OPTION_MINUTES] = "after the level's cases, go on drawing fresh ones for this long",
             [OPTION_VARIANT] = EVERY_VARIANT_HELP},
    .runs_on_several = true,
    .run = run,
};
