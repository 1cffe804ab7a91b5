#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/cli/common/repro.h"
#include "harness/cli/conformance.h"
#include "harness/cli/minimise.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/results/junit.h"

typedef struct tally {
    int64_t verdicts[VERDICT_COUNT];
} tally;

typedef struct check_state {
    tally *tallies; /* one per suite */
    junit junit;
    conformance conformance;
    bool conforms;
    fault_report *faults; /* the first of each routine, to be shrunk */
    int64_t fault_count;
} check_state;

static int32_t suite_index(const suite *wanted) {
    int32_t index = 0;
    while (all_suites[index] != wanted)
        index++;
    return index;
}

static cvp_status arrange(session *s) {
    CVP_TRY(conformance_begin(&((check_state *)s->state)->conformance, s));
    /* An earlier report must not pass for that of a run which breaks off. */
    struct stat found;
    const char *junit_path = s->options->given[OPTION_JUNIT];
    if (junit_path && lstat(junit_path, &found) == 0 && S_ISREG(found.st_mode))
        unlink(junit_path);
    return cvp_ok();
}

static cvp_status begin(session *s) {
    check_state *state = s->state;
    remove_saved_faults(s);
    conformance_withdraw(s);
    const char *path = s->options->given[OPTION_JUNIT];
    return path ? junit_open(&state->junit, path, run_file_value(&s->run, "check.shard")) : cvp_ok();
}

static void observe(session *s, const result_row *row) {
    check_state *state = s->state;
    const int32_t mode = s->supervisor.plan.mode;
    int64_t *verdicts = state->tallies[suite_index(row->c->suite)].verdicts;
    if (is_fault(row->outcome->verdict) && count_faults(verdicts) == 0 &&
        (double)state->fault_count < option_number(s->options, OPTION_SHRINK, 3)) {
        state->faults = grow(state->faults, state->fault_count, sizeof(fault_report));
        state->faults[state->fault_count++] = (fault_report){*row->c, *row->outcome, mode};
    }
    verdicts[row->outcome->verdict]++;
    conformance_add(&state->conformance, s, row);
    if (state->junit.body) {
        char *repro = repro_command(s, row->c, row->outcome, mode);
        junit_add(&state->junit, row, repro);
        free(repro);
    }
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
    const cvp_status reported = conformance_report(&state->conformance, s, &state->conforms);
    if (state->junit.body && s->ending.code != CVP_OK)
        junit_add_error(&state->junit, s->ending.message);
    if (state->junit.body)
        CVP_TRY(junit_close(&state->junit));
    CVP_TRY(reported);
    for (int64_t i = 0; i < state->fault_count && !is_interrupted(); i++) {
        putchar('\n');
        CVP_TRY(minimise_fault(s, &state->faults[i], i + 1));
    }
    return cvp_ok();
}

static exit_code run(const options *o) {
    static const session_kind kind = {
        .variants = "*", .arrange = arrange, .begin = begin, .observe = observe, .summarise = summarise};
    check_state state = {.tallies = allocate(suite_index(NULL), sizeof(tally))};
    const exit_code code = run_session(o, &kind, &state);
    free(state.tallies);
    free(state.faults);
    return code == EXIT_WELL && !state.conforms ? EXIT_FAULT : code;
}

const command check_command = {
    .name = "check",
    .operands = " [FILTER...]",
    .summary = "Judge every variant of a backend against the reference",
    .details = FILTER_HELP
    "Writes check.csv, with a verdict per case and variant, run.csv and verdict.txt. A routine's first\n"
    "fault is shrunk, and its matrices are saved under faults/.\n",
    .takes = SESSION_OPTIONS | TAKES(OPTION_JUNIT) | TAKES(OPTION_MODES) | TAKES(OPTION_WAIVERS) |
             TAKES(OPTION_MUST_PASS) | TAKES(OPTION_SHRINK),
    .help = {[OPTION_LEVEL] = "quick (the default), full, huge (needs tens of GB), or all (full and huge)",
             [OPTION_VARIANT] = EVERY_VARIANT_HELP},
    .run = run,
};
