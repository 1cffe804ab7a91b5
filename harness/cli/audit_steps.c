/* Cliffs in the dispatch's time along a series. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/cli/audit.h"
#include "harness/cli/common/choose.h"
#include "harness/engine/calls/backend.h"

static const double STEP_ALLOWED = 1.35;

static step step_of(const test_case *c) {
    const char *axis = c->suite->sweep_axis;
    return (step){case_format_without(c, axis), axis, case_real(c, axis), 0};
}

/* The cases come in the order of `by_series`. */
static cvp_status try_step(audit *a, const test_case *c) {
    shortlist only = {0};
    shortlist_add(&only, AUTO_VARIANT);
    CVP_TRY(probe_case(&a->probe, c, &only));
    step now = step_of(c);
    now.ns = probe_dispatched_ns(&a->probe);
    if (!(now.ns > 0)) {
        a->untimed++;
        return cvp_ok();
    }
    const step *last = a->step_count > 0 ? &a->steps[a->step_count - 1] : NULL;
    if (last && strcmp(last->series.text, now.series.text) == 0) {
        case_id id = now.series;
        short_text before = {""};
        append_text(id.text, sizeof id.text, "/%s=%.10g", now.axis, now.position);
        append_text(before.text, sizeof before.text, "%s=%.10g", now.axis, last->position);
        audit_add_row(a, id, now.ns, before.text, last->ns);
    }
    a->steps = grow(a->steps, a->step_count, sizeof(step));
    a->steps[a->step_count++] = now;
    return cvp_ok();
}

static int by_series(const void *left, const void *right) {
    const step a = step_of(left), b = step_of(right);
    const int order = strcmp(a.series.text, b.series.text);
    return order != 0 ? order : (a.position > b.position) - (a.position < b.position);
}

static cvp_status choose_series(audit *a) {
    const options *o = a->options;
    if (o->word_count == 0 || o->given[OPTION_SHAPES])
        return cvp_fail(CVP_BAD_ARGUMENT, "--steps needs a filter, and takes no --shapes");
    CVP_TRY(choose_cases(o, "sweep", &a->cases));
    for (const test_case *c = a->cases.cases; c < a->cases.cases + a->cases.count; c++)
        if (!c->suite->sweep_axis || !case_has(c, c->suite->sweep_axis))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s has no axis to step along", case_format(c).text);
    if (a->cases.count > 0)
        qsort(a->cases.cases, (size_t)a->cases.count, sizeof(test_case), by_series);
    return cvp_ok();
}

static void report_steps(audit *a) {
    for (int64_t i = 0, end = 0; i < a->step_count; i++) {
        const int64_t first = end;
        for (; i + 1 < a->step_count && strcmp(a->steps[i + 1].series.text, a->steps[i].series.text) == 0; i++)
            end++;
        if (end == first)
            continue;
        printf("The largest of %" PRId64 " steps along %s (allowed: %+.0f%%):\n", end - first, a->steps[i].axis,
               100 * (STEP_ALLOWED - 1));
        audit_print_worst(a, first, end);
        a->missed |= a->rows[first].ratio > STEP_ALLOWED;
    }
}

const audit_kind steps_audit = {"steps", "two positions in a series", choose_series, NULL, try_step, report_steps};
