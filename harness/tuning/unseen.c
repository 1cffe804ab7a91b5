#include "harness/tuning/unseen.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/vary.h"

/* A question costs the backend a call, so a routine is given up after this many declines in a row. */
enum { TRIES_PER_SHAPE = 100, MOST_DECLINES = 100 };

typedef struct shape_source {
    const suite *routine;
    case_list swept;
    domain ranges;
    int32_t declines;
} shape_source;

typedef struct drawing {
    unseen_request request;
    const char *names[ROUTINE_COUNT];
    shape_source *sources;
    int32_t count;
    fitting_list fittings;
} drawing;

static bool is_listed(const case_list *list, const test_case *c) {
    for (int64_t i = 0; i < list->count; i++)
        if (case_equals(&list->cases[i], c))
            return true;
    return false;
}

static bool has_key_of(const suite *routine, const char *assignment) {
    char *key = format_text("%.*s", (int32_t)strcspn(assignment, "="), assignment);
    bool has = suite_axis_named(routine, key) >= 0;
    for (const param *const *p = common_params; *p; p++)
        has |= strcmp((*p)->key, key) == 0;
    free(key);
    return has;
}

static cvp_status choose_routines(drawing *d) {
    uint64_t named = 0;
    for (const char *const *word = d->request.words; word < d->request.words + d->request.word_count; word++) {
        const suite *routine = NULL;
        if (strchr(*word, '='))
            continue;
        CVP_TRY(suite_named(*word, &routine));
        if (d->request.backend && !supervisor_offers(d->request.backend, routine))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s has no %s, which this audit would time",
                            d->request.backend->setting.backends[0].name, *word);
        named |= UINT64_C(1) << suite_index(routine);
    }
    const uint64_t chosen = named ? named : d->request.suites;
    for (int32_t i = 0; all_suites[i]; i++) {
        if (chosen ? chosen >> i & 1 : all_suites[i]->draw_shape != NULL) {
            d->names[d->count] = all_suites[i]->name;
            d->sources[d->count++].routine = all_suites[i];
        }
    }
    return cvp_ok();
}

/* A routine that is not swept has its benchmark's shapes instead. */
static cvp_status open_source(shape_source *source, const char *ranges) {
    selection own = {.kind = GRID_SWEEP, .filters = &source->routine->name, .filter_count = 1};
    source->ranges.suite = source->routine;
    if (ranges)
        CVP_TRY(domain_parse(source->routine, ranges, &source->ranges));
    if (select_cases(&own, &source->swept).code == CVP_OK)
        return cvp_ok();
    own.kind = GRID_BENCH;
    return select_cases(&own, &source->swept);
}

/* A key that no routine has would fix nothing, unnoticed. */
static cvp_status check_assignment(const drawing *d, const char *assignment) {
    const suite *taker = d->sources[0].routine;
    for (int32_t i = 0; i < d->count; i++)
        if (has_key_of(d->sources[i].routine, assignment))
            taker = d->sources[i].routine;
    test_case c = case_defaults(taker);
    return case_assign(&c, assignment);
}

static double size_of(const test_case *c) {
    double size = 1;
    for (const param *p = c->suite->params; p->key; p++)
        if (param_is_dimension(p) && case_has(c, p->key))
            size *= case_real(c, p->key);
    return size;
}

/* A swept case, with each dimension drawn log-uniformly over its swept range, or from half of its only value. */
static bool draw_between(const case_list *swept, uint64_t key, test_case *c) {
    *c = swept->cases[random_below(key, 0, swept->count)];
    for (const param *p = c->suite->params; p->key; p++) {
        if (!param_is_dimension(p) || !case_has(c, p->key))
            continue;
        double least = HUGE_VAL, most = 1;
        for (const test_case *other = swept->cases; other < swept->cases + swept->count; other++) {
            least = fmin(least, case_real(other, p->key));
            most = fmax(most, case_real(other, p->key));
        }
        least = fmax(fmin(least, most / 2), fmax(p->lowest, 1));
        case_set(c, p->key, round(least * pow(most / least, random_unit(random_key(key, p->key), 0))));
    }
    for (const test_case *other = swept->cases; other < swept->cases + swept->count; other++)
        if (size_of(c) <= size_of(other))
            return true;
    return false;
}

/* Into one of the routine's domains, if the backend has any. */
static bool move_into_support(const fitting_list *fittings, uint64_t key, test_case *c) {
    const domain *chosen = NULL;
    int64_t met = 0;
    for (const fitting *f = fittings->items; f < fittings->items + fittings->count; f++) {
        met += f->support.domain.suite == c->suite;
        if (f->support.domain.suite == c->suite && random_below(key, (uint64_t)met, met) == 0)
            chosen = &f->support.domain;
    }
    return !chosen || domain_fit(chosen, key, c);
}

static bool draw_one(const drawing *d, const shape_source *source, uint64_t attempt, test_case *c) {
    const suite *routine = source->routine;
    const uint64_t key = random_bits(random_key(d->request.seed, routine->name), attempt);
    *c = case_defaults(routine);
    if (!(routine->draw_shape ? routine->draw_shape(key, c) : draw_between(&source->swept, key, c)))
        return false;
    if (!move_into_support(&d->fittings, random_key(key, "support"), c))
        return false;
    for (const char *const *word = d->request.words; word < d->request.words + d->request.word_count; word++)
        if (strchr(*word, '=') && has_key_of(routine, *word) && case_assign(c, *word).code != CVP_OK)
            return false;
    return domain_fit(&source->ranges, random_bits(attempt, 0), c) && !is_listed(&source->swept, c);
}

static void note_answer(void *is_taken, const test_case *c, const outcome *result) {
    (void)c;
    *(bool *)is_taken = result->verdict != VERDICT_UNSUPPORTED;
}

static cvp_status offer(const drawing *d, shape_source *source, const test_case *c, case_list *drawn) {
    bool is_taken = true;
    shortlist question = {.asks_only = true};
    shortlist_add(&question, AUTO_VARIANT);
    if (d->request.backend)
        CVP_TRY(supervisor_run_only(d->request.backend, c, &question, note_answer, &is_taken));
    source->declines = is_taken ? 0 : source->declines + 1;
    if (is_taken)
        drawn->cases[drawn->count++] = *c;
    if (source->declines < MOST_DECLINES)
        return cvp_ok();
    return cvp_fail(CVP_IO_ERROR, "%s declined %d shapes in a row, the last %s; --fix keeps them to what it takes",
                    d->request.backend->setting.backends[0].name, MOST_DECLINES, case_format(c).text);
}

static cvp_status draw_all(drawing *d, case_list *drawn) {
    const unseen_request *r = &d->request;
    CVP_TRY(choose_routines(d));
    const selection wanted = {.kind = GRID_SWEEP, .filters = d->names, .filter_count = d->count, .fixed = r->ranges};
    CVP_TRY(check_fixed_keys(&wanted));
    for (int32_t i = 0; i < r->word_count; i++)
        if (strchr(r->words[i], '='))
            CVP_TRY(check_assignment(d, r->words[i]));
    for (int32_t i = 0; i < d->count; i++)
        CVP_TRY(open_source(&d->sources[i], r->ranges));
    if (r->backend)
        CVP_TRY(find_fittings(r->backend, &wanted, &d->fittings));
    for (int64_t attempt = 0; attempt < TRIES_PER_SHAPE * r->count; attempt++) {
        for (shape_source *source = d->sources; source < d->sources + d->count && drawn->count < r->count; source++) {
            test_case c;
            if (draw_one(d, source, (uint64_t)attempt, &c) && !is_listed(drawn, &c))
                CVP_TRY(offer(d, source, &c, drawn));
        }
    }
    if (drawn->count == r->count)
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "the fixed values leave %" PRId64 " unseen shapes, not %" PRId64, drawn->count,
                    r->count);
}

cvp_status draw_unseen(unseen_request request, case_list *drawn) {
    *drawn = (case_list){.cases = allocate(request.count, sizeof(test_case))};
    drawing d = {.request = request, .sources = allocate(ROUTINE_COUNT, sizeof(shape_source))};
    const cvp_status status = draw_all(&d, drawn);
    for (int32_t i = 0; i < d.count; i++)
        free(d.sources[i].swept.cases);
    free(d.sources);
    fittings_free(&d.fittings);
    return status;
}
