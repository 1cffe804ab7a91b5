#include <inttypes.h>
#include <stdlib.h>

#include "harness/cli/session.h"
#include "harness/engine/memory.h"
#include "harness/io/junit.h"

typedef struct tally {
    int64_t verdicts[VERDICT_COUNT];
} tally;

typedef struct check_state {
    tally *tallies; /* one per suite */
    junit junit;
} check_state;

static int32_t suite_index(const suite *wanted) {
    int32_t index = 0;
    while (all_suites[index] != wanted)
        index++;
    return index;
}

static cvp_status begin(session *s) {
    check_state *state = s->state;
    const char *path = s->options->given[OPTION_JUNIT];
    return path ? junit_open(&state->junit, path) : cvp_ok();
}

static void observe(session *s, const result_row *row) {
    check_state *state = s->state;
    state->tallies[suite_index(row->c->suite)].verdicts[row->outcome->verdict]++;
    if (state->junit.body) {
        char *repro = repro_command(s, row);
        junit_add(&state->junit, row->c, row->backend, row->outcome, repro);
        free(repro);
    }
}

static cvp_status summarise(session *s) {
    check_state *state = s->state;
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
    return state->junit.body ? junit_close(&state->junit) : cvp_ok();
}

static exit_code run(const options *o) {
    static const session_kind kind = {.variants = "*", .begin = begin, .observe = observe, .summarise = summarise};
    check_state state = {.tallies = allocate(suite_index(NULL), sizeof(tally))};
    const exit_code code = run_session(o, &kind, &state);
    free(state.tallies);
    return code;
}

const command check_command = {
    .name = "check",
    .operands = " [FILTER...]",
    .summary = "Judge every variant of a backend against the reference",
    .details = FILTER_HELP "Levels: quick (the default), full, huge (needs tens of GB), all (full and huge).\n"
                           "Writes check.csv, with a verdict per case and variant, and run.csv.\n",
    .takes = SESSION_OPTIONS | TAKES(OPTION_JUNIT),
    .run = run,
};
