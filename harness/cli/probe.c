#include "harness/cli/probe.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/session.h"
#include "harness/engine/calls/backend.h"
#include "harness/tuning/standing.h"

/* Enough for the fewest samples that a median is taken of. */
static const double BRIEF_SECONDS = 0.0005;

cvp_status probe_open(probe *p, const options *o, double seconds) {
    *p = (probe){0};
    const session_kind kind = {.variants = "*", .seconds = seconds, .cuts_short = true};
    run_plan plan;
    CVP_TRY(session_plan(o, &kind, &plan));
    return supervisor_start(&p->supervisor, &plan);
}

static void take_outcome(void *context, const test_case *c, const outcome *result) {
    probe *p = context;
    p->results = grow(p->results, p->count, sizeof(probed));
    probed *row = &p->results[p->count++];
    *row = (probed){.verdict = result->verdict, .ns = result->timing.ns};
    append_text(row->variant, sizeof row->variant, "%s", result->variant);
    p->faults += is_fault(result->verdict);
    p->declines += result->verdict == VERDICT_UNSUPPORTED && strcmp(result->variant, AUTO_VARIANT) == 0;
    p->skips += result->verdict == VERDICT_SKIPPED;
    if (is_fault(result->verdict) || result->verdict == VERDICT_SKIPPED) {
        progress_clear();
        printf("%s: %s (%s)\n  %s\n", verdict_name(result->verdict), case_format(c).text, result->variant,
               printable(result->finding).detail);
    }
}

static void forget_results(probe *p) {
    free(p->results);
    p->results = NULL;
    p->count = 0;
}

cvp_status probe_case(probe *p, const test_case *c, const shortlist *only) {
    forget_results(p);
    const shortlist all = {.sample_seconds = BRIEF_SECONDS};
    return supervisor_run_only(&p->supervisor, c, only ? only : &all, take_outcome, p);
}

const probed *probe_result(const probe *p, const char *variant) {
    for (int64_t i = 0; i < p->count; i++)
        if (strcmp(p->results[i].variant, variant) == 0)
            return &p->results[i];
    return NULL;
}

double probe_dispatched_ns(const probe *p) {
    const probed *row = probe_result(p, AUTO_VARIANT);
    return row ? row->ns.value : 0;
}

cvp_status probe_close(probe *p) {
    forget_results(p);
    progress_clear();
    return supervisor_stop(&p->supervisor);
}

bool is_choice(const char *variant) {
    for (dispatcher d = 0; d < DISPATCHER_COUNT; d++)
        if (strcmp(variant, dispatcher_names[d]) == 0)
            return false;
    return true;
}
