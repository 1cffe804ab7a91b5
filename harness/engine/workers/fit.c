#include "harness/engine/workers/fit.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/distinct.h"

/* Shares of the sample. A variant that takes ENOUGH of it meets enough of a check's cases as they are. The timed lists
 * hold the usual calls, so they serve unless it is RARE; and then the sample cannot show all that it takes. */
static const double ENOUGH = 0.5, RARE = 0.125;

typedef struct variant_record {
    char name[NAME_SIZE];
    uint32_t accepted; /* a bit for each case of the sample */
    int64_t first_fitting, fitting_count;
} variant_record;

/* The questions about one routine. They end with the first that does harm, since each such one costs a worker. */
typedef struct inquiry {
    supervisor *supervisor;
    fitting_list *found;
    cvp_status status;
    bool is_over;
    variant_record *variants;
    int32_t variant_count;
    const char *variant; /* the one that is asked, or NULL for all */
    uint32_t bit;        /* of the present case of the sample */
    bool is_accepted;
    int64_t own_mishaps; /* the supervisor's, before the first question */
} inquiry;

static variant_record *record_of(inquiry *q, const char *name) {
    for (int32_t i = 0; i < q->variant_count; i++)
        if (strcmp(q->variants[i].name, name) == 0)
            return &q->variants[i];
    q->variants = grow(q->variants, q->variant_count, sizeof *q->variants);
    variant_record *added = &q->variants[q->variant_count++];
    *added = (variant_record){0};
    append_text(added->name, sizeof added->name, "%s", name);
    return added;
}

static void take_answer(void *context, const test_case *c, const outcome *result) {
    inquiry *q = context;
    q->is_accepted = result->verdict != VERDICT_UNSUPPORTED;
    if (!q->variant)
        record_of(q, result->variant)->accepted |= q->is_accepted ? q->bit : 0;
    const bool did_harm = is_fault(result->verdict) || q->supervisor->own_mishaps > q->own_mishaps;
    if (did_harm && !q->is_over) {
        q->found->harms = grow(q->found->harms, q->found->faults.count, sizeof(outcome));
        q->found->harms[q->found->faults.count] = *result;
        case_list_add(&q->found->faults, c);
        q->is_over = true;
    }
}

static bool accepts(void *context, const test_case *c) {
    inquiry *q = context;
    if (q->is_over)
        return q->variant == NULL;
    shortlist only = {.asks_only = true};
    if (q->variant)
        shortlist_add(&only, q->variant);
    q->is_accepted = false;
    q->status = supervisor_run_only(q->supervisor, c, &only, take_answer, q);
    q->is_over |= q->status.code != CVP_OK;
    return q->is_accepted;
}

/* Variants of one kernel mostly share a domain, which is then learnt once. */
static bool is_like_earlier(inquiry *q, const variant_record *v) {
    for (const variant_record *other = q->variants; other < v; other++) {
        bool is_alike = other->accepted == v->accepted && other->fitting_count > 0;
        for (int64_t i = 0; i < other->fitting_count && is_alike; i++)
            is_alike = accepts(q, &q->found->items[other->first_fitting + i].support.seed);
        if (is_alike)
            return true;
    }
    return false;
}

static void fit_variant(inquiry *q, const drawer *d, variant_record *v, case_list sample) {
    case_list accepted = {0};
    for (int64_t i = 0; i < sample.count; i++)
        if (v->accepted >> i & 1)
            case_list_add(&accepted, &sample.cases[i]);
    const double taken = (double)accepted.count / (double)sample.count;
    q->variant = v->name;
    if (taken < (q->supervisor->plan.sample_seconds > 0 ? RARE : ENOUGH) && !is_like_earlier(q, v)) {
        support *learnt = allocate(MOST_DOMAINS, sizeof *learnt);
        v->first_fitting = q->found->count;
        v->fitting_count = learn_supports(d, (oracle){accepts, q}, accepted, taken < RARE, learnt);
        for (int64_t i = 0; i < v->fitting_count; i++) {
            q->found->items = grow(q->found->items, q->found->count, sizeof(fitting));
            q->found->items[q->found->count++] =
                (fitting){learnt[i], (1 - taken / ENOUGH) / (double)v->fitting_count, (int32_t)(v - q->variants)};
        }
        free(learnt);
    }
    free(accepted.cases);
}

static cvp_status fit_routine(supervisor *s, const drawer *d, fitting_list *found) {
    inquiry q = {.supervisor = s, .found = found, .own_mishaps = s->own_mishaps};
    test_case cases[SAMPLE_CASES];
    const case_list sample = {cases, draw_sample(d, cases)};
    for (int32_t i = 0; i < sample.count; i++) {
        q.bit = UINT32_C(1) << i;
        accepts(&q, &cases[i]);
    }
    for (int32_t i = 0; i < q.variant_count && !q.is_over; i++)
        fit_variant(&q, d, &q.variants[i], sample);
    free(q.variants);
    return q.status;
}

cvp_status find_fittings(supervisor *s, const selection *wanted, fitting_list *found) {
    *found = (fitting_list){0};
    cvp_status status = cvp_ok();
    for (const suite *const *routine = all_suites; *routine && status.code == CVP_OK; routine++) {
        if (!selects_from_level(wanted, *routine) || !supervisor_offers(s, *routine))
            continue;
        drawer *d = drawer_open(*routine, NULL);
        if (!wanted->fixed || domain_parse_shared(*routine, wanted->fixed, &d->within).code == CVP_OK)
            status = fit_routine(s, d, found);
        free(d);
    }
    return status;
}

/* Drills and timed cases are few, and are all kept. */
static void add_within(const fitting *f, const selection *wanted, distinct_cases *all) {
    const case_list inside = select_within(wanted, &f->support.domain);
    const bool is_check = wanted->kind == GRID_QUICK || wanted->kind == GRID_FULL;
    for (const test_case *c = inside.cases; c < inside.cases + inside.count; c++)
        if (!is_check || c->drill != DRILL_NONE || random_unit(case_data_key(c), 0) < f->share)
            distinct_add(all, c);
    free(inside.cases);
}

static bool variant_takes(const fitting_list *fittings, int32_t variant, const test_case *c) {
    for (const fitting *f = fittings->items; f < fittings->items + fittings->count; f++)
        if (f->support.domain.suite == c->suite && f->variant == variant && domain_holds(&f->support.domain, c))
            return true;
    return false;
}

static int64_t count_taken(const fitting_list *fittings, const fitting *one, const case_list *listed) {
    int64_t count = 0;
    for (const test_case *c = listed->cases; c < listed->cases + listed->count; c++)
        count += c->suite == one->support.domain.suite && variant_takes(fittings, one->variant, c);
    return count;
}

/* A sweep times every variant on an added case, so it adds none for a variant that has enough. */
static void add_for_routine(const fitting_list *fittings, const selection *wanted, const suite *routine,
                            const case_list *listed, distinct_cases *all) {
    enum { ENOUGH_SWEPT = 100 };
    for (const fitting *f = fittings->items; f < fittings->items + fittings->count; f++)
        if (f->support.domain.suite == routine &&
            (wanted->kind != GRID_SWEEP || count_taken(fittings, f, listed) < ENOUGH_SWEPT))
            add_within(f, wanted, all);
}

void add_fitted_cases(const fitting_list *fittings, const selection *wanted, case_list *cases) {
    if (fittings->count == 0 && fittings->faults.count == 0)
        return;
    int64_t last[ROUTINE_COUNT] = {0};
    for (int64_t i = 0; i < cases->count; i++)
        last[suite_index(cases->cases[i].suite)] = i;
    distinct_cases all = {0};
    for (int64_t i = 0; i < cases->count; i++) {
        distinct_add(&all, &cases->cases[i]);
        if (last[suite_index(cases->cases[i].suite)] == i)
            add_for_routine(fittings, wanted, cases->cases[i].suite, cases, &all);
    }
    for (int64_t i = 0; i < fittings->faults.count; i++)
        distinct_add(&all, &fittings->faults.cases[i]);
    free(cases->cases);
    *cases = distinct_close(&all);
}

outcome with_harm_done(const fitting_list *fittings, const test_case *c, const outcome *result) {
    for (int64_t i = 0; i < fittings->faults.count && !is_fault(result->verdict); i++) {
        outcome harm = fittings->harms[i];
        const bool is_same_step = harm.backend == result->backend && strcmp(harm.variant, result->variant) == 0;
        if (!is_same_step || !case_equals(c, &fittings->faults.cases[i]))
            continue;
        *harm.finding.detail = '\0';
        append_text(harm.finding.detail, sizeof harm.finding.detail,
                    "only while the backend was asked what it takes, so an earlier call may be the cause: %s",
                    fittings->harms[i].finding.detail);
        return harm;
    }
    return *result;
}

bool fit_fresh_cases(const supervisor *s, const fitting_list *fittings, fresh_cases *source) {
    for (int64_t i = 0; i < fittings->count; i++)
        fresh_favour(source, &fittings->items[i].support.domain);
    return fresh_keep(source, s->setting.suites);
}

void fittings_free(fitting_list *list) {
    free(list->items);
    free(list->faults.cases);
    free(list->harms);
    *list = (fitting_list){0};
}
