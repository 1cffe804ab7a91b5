/* Calls that follow each other on one opened state. Each partner differs from the case in one respect and takes over
 * its buffers where they fit, so a cache whose key leaves that respect out gives a stale answer. */
#include "harness/base/random.h"
#include "harness/engine/cases/draw.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/cases/vary.h"
#include "harness/engine/trials/lane.h"

/* More than a counter of one byte holds. */
enum { REPEATED_CALLS = 300 };

static const double MOST_DOUBLED_NS = 2e7;

static void add_changed(const drill_run *d, int32_t index, variation direction) {
    const param *p = &d->trial->asked.suite->params[index];
    const bool is_setting = !(p->flags & PARAM_RECIPE);
    /* A setting that the suite derived from the data is changed too. */
    const test_case *from = is_setting ? &d->trial->problem.c : &d->trial->asked;
    test_case other;
    if (case_vary_one(from, index, direction, random_key(d->key, p->key), &other))
        add_partner(d, other, is_setting);
}

/* As many elements in another shape. */
static void add_swapped(const drill_run *d, int32_t first, int32_t second) {
    test_case other = d->trial->asked;
    other.values[first] = d->trial->asked.values[second];
    other.values[second] = d->trial->asked.values[first];
    if (!case_equals(&other, &d->trial->asked) && case_parse(case_format(&other).text, &other).code == CVP_OK)
        add_partner(d, other, false);
}

/* A plan for the first call's size often depends on the shorter side, which no single change lengthens much. */
static void add_doubled(const drill_run *d) {
    test_case other = d->trial->asked;
    for (int32_t i = 0; other.suite->params[i].key; i++)
        if (other.suite->params[i].flags & PARAM_SIDE)
            other.values[i] *= 2;
    if (check_cost(&other) <= MOST_DOUBLED_NS && case_parse(case_format(&other).text, &other).code == CVP_OK)
        add_partner(d, other, false);
}

static void make_partners(const drill_run *d) {
    const test_case *c = &d->trial->asked;
    add_partner(d, case_vary_by(c, VARY_DATA, d->key), false);
    const param *params = c->suite->params;
    for (int32_t i = 0; params[i].key; i++) {
        add_changed(d, i, VARY_LARGER);
        if (param_is_size(&params[i]))
            add_changed(d, i, VARY_SMALLER);
        if (i > 0 && param_is_dimension(&params[i - 1]) && param_is_dimension(&params[i]))
            add_swapped(d, i - 1, i);
    }
    add_doubled(d);
    test_case relaid = case_vary_by(c, VARY_DATA, d->key);
    relaid.layout = c->layout == LAYOUT_ROI ? LAYOUT_PITCHED : LAYOUT_ROI;
    add_partner(d, relaid, false);
}

static bool is_passed_over_alone(const drill_run *d, partner *other) {
    lane fresh;
    finding f = {0};
    const cvp_status status = lane_open(&fresh, d, other, &f);
    lane_close(&fresh);
    return status.code == CVP_UNSUPPORTED;
}

static cvp_status call_partner(drill_run *d, partner *visiting) {
    trial *other = &visiting->trial;
    CVP_TRY(stage_in_place_of(&other->stage, &other->problem, d->own.stage));
    subject visitor = {.trial = other, .stage = &other->stage};
    const cvp_status status = subject_switch_to(&visitor, d->invocation, &d->finding);
    const bool has_failed = d->finding.wrong || status.code == CVP_BAD_ARGUMENT;
    if (status.code == CVP_UNSUPPORTED || (has_failed && is_passed_over_alone(d, visiting))) {
        d->finding = (finding){0};
        return cvp_ok();
    }
    return status;
}

cvp_status drill_sequence(drill_run *d) {
    drill_kit *kit = d->trial->kit;
    if (!kit->is_made)
        make_partners(d);
    kit->is_made = true;
    for (int32_t i = 0; i < kit->partner_count; i++) {
        partner *other = kit->partners[i];
        CVP_TRY(end_step(d, call_partner(d, other), "%s after this case", other->name));
        CVP_TRY(end_step(d, subject_switch_to(&d->own, d->invocation, &d->finding), "this case again after %s",
                         other->name));
    }
    return cvp_ok();
}

cvp_status drill_repeats(drill_run *d) {
    for (int32_t call = 3; call <= REPEATED_CALLS; call++)
        CVP_TRY(end_step(d, subject_call(&d->own, d->invocation, &d->finding), "call %d", call));
    return cvp_ok();
}
