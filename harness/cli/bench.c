#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/duration.h"
#include "harness/base/memory.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/session.h"
#include "harness/engine/calls/backend.h"
#include "harness/results/tally.h"

typedef struct figure {
    case_id id;
    int32_t backend;
    char variant[NAME_SIZE];
    verdict verdict;
    double ns, floor_ns;
    bool throttled;
    inexactness inexact;
} figure;

typedef struct bench_state {
    figure *figures; /* a case's figures follow each other, those of the first backend first */
    int64_t count;
} bench_state;

static void observe(session *s, const result_row *row) {
    bench_state *state = s->state;
    const outcome *o = row->outcome;
    figure added = {case_format(row->c),      o->backend,        "", o->verdict, o->timing.ns.value, row->floor.ns,
                    o->timing.kept_throttled, o->finding.inexact};
    memcpy(added.variant, o->variant, sizeof added.variant);
    state->figures = grow(state->figures, state->count, sizeof(figure));
    state->figures[state->count++] = added;
}

static short_text time_text(const figure *f) {
    short_text shown = {""};
    append_text(shown.text, sizeof shown.text, "%s%s",
                f->verdict == VERDICT_PASS ? duration_text(f->ns).text : verdict_name(f->verdict),
                f->throttled ? " (throttled)" : "");
    return shown;
}

static void print_figure(const bench_state *state, const figure *own, int32_t width) {
    const bool is_auto = strcmp(own->variant, AUTO_VARIANT) == 0, passed = own->verdict == VERDICT_PASS;
    const int32_t printed = printf("%s %s", own->id.text, is_auto ? "" : own->variant);
    printf("%*s %11s", width - printed, "", time_text(own).text);
    if (passed && !isnan(own->floor_ns))
        printf(" %7.0f%%", 100 * own->floor_ns / own->ns);
    else
        printf(" %8s", "-");
    const figure *end = state->figures + state->count;
    for (const figure *other = own; other < end && strcmp(other->id.text, own->id.text) == 0; other++) {
        if (other->backend == 0)
            continue;
        printf(" %11s", time_text(other).text);
        if (passed && other->verdict == VERDICT_PASS)
            printf(" %8.*fx", other->ns < 10 * own->ns ? 2 : 0, other->ns / own->ns);
        else
            printf(" %9s", "-");
    }
    putchar('\n');
}

static cvp_status summarise(session *s) {
    const bench_state *state = s->state;
    const figure *end = state->figures + state->count;
    int64_t width = 0;
    for (const figure *f = state->figures; f < end; f++)
        width = cvp_max(width, (int64_t)(strlen(f->id.text) + 1 + strlen(f->variant)));

    const backend_label *backends = s->supervisor.setting.backends;
    printf("\n%-*s %11s %8s", (int32_t)width, "case", backends[0].name, "ceiling");
    for (int32_t i = 1; i < s->supervisor.plan.backend_count; i++)
        printf(" %11s %9s", backends[i].name, "speed-up");
    putchar('\n');
    for (const figure *f = state->figures; f < end; f++) {
        if (f->backend == 0)
            print_figure(state, f, (int32_t)width);
        if (s->supervisor.plan.tolerance > 0 && f->verdict == VERDICT_PASS)
            printf("    %s: %s\n", backends[f->backend].name, inexactness_text(f->inexact).text);
    }
    return cvp_ok();
}

static exit_code run(const options *o) {
    static const session_kind kind = {
        .variants = AUTO_VARIANT, .seconds = 0.5, .keeps_samples = true, .observe = observe, .summarise = summarise};
    bench_state state = {0};
    const exit_code code = run_session(o, &kind, &state);
    free(state.figures);
    return code;
}

const command bench_command = {
    .name = "bench",
    .operands = " [FILTER...]",
    .summary = "Time a backend, and others beside it",
    .details = FILTER_HELP FILES_HELP
    "Only outputs that pass their judge get a figure. Each is sampled until its median is known to 1%,\n"
    "or for --seconds. 'ceiling' is the share reached of the card's measured memory or arithmetic rate.\n"
    "Writes bench.csv, samples.csv and run.csv.\n",
    .takes = SESSION_OPTIONS | TIMING_OPTIONS | TAKES(OPTION_AGAINST) | TAKES(OPTION_WAIVERS),
    .help = {[OPTION_DEVICE] = SEVERAL_DEVICES_HELP,
             [OPTION_SECONDS] = "the longest that one figure is sampled for (default 0.5)"},
    .runs_on_several = true,
    .run = run,
};
