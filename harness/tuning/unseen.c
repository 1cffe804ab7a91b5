#include "harness/tuning/unseen.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/dispatch/choice.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/vary.h"

/* A question costs the backend a call, so a routine is given up after this many declines in a row. */
enum { TRIES_PER_SHAPE = 100, MOST_DECLINES = 100 };
enum { USUAL_SHAPES = 200, FEWEST_OF_A_ROUTINE = 10 };

typedef struct shape_source {
    const suite *routine;
    case_list swept;
    domain ranges;
    int32_t declines;
    int64_t wanted, drawn, attempts;
} shape_source;

typedef struct drawing {
    unseen_request request;
    const char *names[ROUTINE_COUNT];
    shape_source *sources;
    int32_t count;
    bool are_named;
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

/* Of the request's routines, those that have every key that it fixes. */
static uint64_t having_keys(const unseen_request *r) {
    uint64_t found = r->suites;
    for (int32_t i = 0; all_suites[i]; i++)
        for (const char *const *word = r->words; word < r->words + r->word_count; word++)
            if (strchr(*word, '=') && !has_key_of(all_suites[i], *word))
                found &= ~(UINT64_C(1) << i);
    return found;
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
    const uint64_t keyed = having_keys(&d->request), unnamed = keyed ? keyed : d->request.suites;
    const uint64_t chosen = named ? named : unnamed;
    d->are_named = named != 0;
    for (int32_t i = 0; all_suites[i]; i++) {
        if (chosen >> i & 1) {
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

/* A key or a value that no routine takes would fix nothing, unnoticed. */
static cvp_status check_assignment(const drawing *d, const char *assignment) {
    test_case c = case_defaults(d->sources[0].routine);
    cvp_status status = case_assign(&c, assignment);
    for (int32_t i = 1; i < d->count && status.code != CVP_OK; i++) {
        c = case_defaults(d->sources[i].routine);
        if (has_key_of(c.suite, assignment))
            status = case_assign(&c, assignment);
    }
    return status;
}

static double size_of(const test_case *c) {
    double size = 1;
    for (const param *p = c->suite->params; p->key; p++)
        if (param_is_dimension(p) && case_has(c, p->key))
            size *= case_real(c, p->key);
    return size;
}

/* Whether a dispatch table can tell this parameter's values apart. */
static bool is_key(const cvp_features *features, const suite *routine, const param *p) {
    return cvp_feature_named(features, p->key) || (routine->stand_in.key && strcmp(routine->stand_in.key, p->key) == 0);
}

/* Log-uniform over the swept range, or from half of its only value. */
static double draw_size(const case_list *swept, const param *p, uint64_t key) {
    double least = HUGE_VAL, most = 1;
    for (const test_case *other = swept->cases; other < swept->cases + swept->count; other++) {
        least = fmin(least, case_real(other, p->key));
        most = fmax(most, case_real(other, p->key));
    }
    least = fmax(fmin(least, floor(most / 2)), fmax(p->lowest, 1));
    return floor(least * pow((most + 1) / least, random_unit(key, 0)));
}

/* A swept case with other sizes, and any value of each choice that can select a kernel, be it swept or not. */
static bool draw_between(const case_list *swept, uint64_t key, test_case *c) {
    *c = swept->cases[random_below(key, 0, swept->count)];
    const cvp_features features = case_features(c);
    for (const param *p = c->suite->params; p->key; p++) {
        const uint64_t own = random_key(key, p->key);
        if (!case_has(c, p->key) || !(param_is_dimension(p) || is_key(&features, c->suite, p)))
            continue;
        case_set(c, p->key,
                 param_is_few(p) ? p->lowest + (double)random_below(own, 0, param_few_count(p))
                                 : draw_size(swept, p, own));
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
    if (!draw_between(&source->swept, key, c))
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
    source->drawn += is_taken;
    if (is_taken)
        case_list_add(drawn, c);
    if (source->declines < MOST_DECLINES)
        return cvp_ok();
    return cvp_fail(CVP_IO_ERROR, "%s declined %d shapes in a row, the last %s; --fix keeps them to what it takes",
                    d->request.backend->setting.backends[0].name, MOST_DECLINES, case_format(c).text);
}

/* Adds one shape, unless the routine has its share or has used up its attempts. */
static cvp_status take_turn(const drawing *d, shape_source *source, case_list *drawn) {
    const int64_t goal = cvp_min(source->drawn + 1, source->wanted);
    const int64_t most_attempts = TRIES_PER_SHAPE * (source->drawn + FEWEST_OF_A_ROUTINE);
    for (; source->drawn < goal && source->attempts < most_attempts; source->attempts++) {
        test_case c;
        if (draw_one(d, source, (uint64_t)source->attempts, &c) && !is_listed(drawn, &c))
            CVP_TRY(offer(d, source, &c, drawn));
    }
    return cvp_ok();
}

/* Without a count, a routine's share of the shapes is its share of the sweep. Returns how many are wanted in all. */
static int64_t share_out(const drawing *d) {
    int64_t swept = 0, wanted = 0;
    for (int32_t i = 0; i < d->count; i++)
        swept += d->sources[i].swept.count;
    for (shape_source *source = d->sources; source < d->sources + d->count; source++) {
        const int64_t share = cvp_ceil_div(USUAL_SHAPES * source->swept.count, cvp_max(swept, 1));
        source->wanted = d->request.count > 0 ? d->request.count : cvp_max(share, FEWEST_OF_A_ROUTINE);
        wanted += source->wanted;
    }
    return d->request.count > 0 ? d->request.count : wanted;
}

/* Fixed values may rule out a routine that nobody named. */
static bool lacks_shapes(const drawing *d, const case_list *drawn) {
    if (d->request.count > 0)
        return drawn->count < d->request.count;
    for (const shape_source *source = d->sources; source < d->sources + d->count; source++)
        if (d->are_named && source->drawn < source->wanted)
            return true;
    return drawn->count == 0;
}

static cvp_status draw_all(drawing *d, case_list *drawn) {
    const unseen_request *r = &d->request;
    CVP_TRY(choose_routines(d));
    if (d->count == 0)
        return cvp_ok();
    const selection wanted = {.kind = GRID_SWEEP, .filters = d->names, .filter_count = d->count, .fixed = r->ranges};
    CVP_TRY(check_fixed_keys(&wanted));
    for (int32_t i = 0; i < r->word_count; i++)
        if (strchr(r->words[i], '='))
            CVP_TRY(check_assignment(d, r->words[i]));
    for (int32_t i = 0; i < d->count; i++)
        CVP_TRY(open_source(&d->sources[i], r->ranges));
    if (r->backend)
        CVP_TRY(find_fittings(r->backend, &wanted, &d->fittings));
    const int64_t count = share_out(d);
    for (int64_t before = -1; before < drawn->count;) {
        before = drawn->count;
        for (shape_source *source = d->sources; source < d->sources + d->count && drawn->count < count; source++)
            CVP_TRY(take_turn(d, source, drawn));
    }
    if (!lacks_shapes(d, drawn))
        return cvp_ok();
    return cvp_fail(CVP_BAD_ARGUMENT, "the fixed values leave %" PRId64 " unseen shapes, not %" PRId64, drawn->count,
                    count);
}

uint64_t gpu_suites(void) {
    uint64_t found = 0;
    for (int32_t i = 0; all_suites[i]; i++)
        found |= (uint64_t)cvp_has_gpu_variants(all_suites[i]->name) << i;
    return found;
}

cvp_status draw_unseen(unseen_request request, case_list *drawn) {
    *drawn = (case_list){0};
    drawing d = {.request = request, .sources = allocate(ROUTINE_COUNT, sizeof(shape_source))};
    const cvp_status status = draw_all(&d, drawn);
    for (int32_t i = 0; i < d.count; i++)
        free(d.sources[i].swept.cases);
    free(d.sources);
    fittings_free(&d.fittings);
    return status;
}
