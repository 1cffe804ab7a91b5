#include "harness/engine/cases/pick.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/vary.h"

enum {
    MOST_PICKS = 8,
    AIMED_WORK = 12000,
    TOLERATED_DOUBLINGS = 5,
    LEAST_CUT_SIDE = 64,
    DEEPEST_CUT = 16,
    THIN_SIDE = 16,
    NEW_TYPE_MERIT = 10
};

/* Cases for each routine. */
static const struct {
    int32_t quick, full;
} quotas[DRILL_COUNT] = {
    [DRILL_SEQUENCE] = {2, MOST_PICKS}, [DRILL_REFUSALS] = {3, 6},      [DRILL_THREADS] = {2, MOST_PICKS},
    [DRILL_REPEATS] = {1, 2},           [DRILL_LATE] = {3, MOST_PICKS}, [DRILL_REFILL] = {7, MOST_PICKS},
};

typedef struct candidate {
    test_case c;
    uint32_t options; /* a bit for each optional parameter that is set */
    uint64_t key;     /* breaks ties by the id, so that new cases seldom displace a pick */
    double merit;
    drill picked_for; /* last */
} candidate;

/* A routine whose ids always name a picture or the like spends far longer on a case than its size suggests. */
static bool has_slow_inputs(const suite *routine) {
    bool is_slow = false;
    for (const param *p = routine->params; p->key; p++)
        is_slow |= p->flags & PARAM_HEADLINE && param_is_recipe_list(p);
    return is_slow;
}

/* A case that is too large has its long sides cut, keeping their remainders. */
static test_case cut_down(const test_case *c) {
    test_case cut = *c;
    for (int32_t i = 0; c->suite->params[i].key; i++)
        if (param_is_dimension(&c->suite->params[i]) && c->values[i] > LEAST_CUT_SIDE)
            cut.values[i] = LEAST_CUT_SIDE + fmod(c->values[i], 16);
    const bool is_large = case_work(c) > 2 * AIMED_WORK || has_slow_inputs(c->suite);
    const bool is_valid = is_large && case_refuse(&cut).code == CVP_OK;
    return is_valid && case_work(c) < DEEPEST_CUT * case_work(&cut) ? cut : *c;
}

/* Merit is lost by a size far from the aim, and by whatever may leave too plain a result to show a fault. */
static candidate appraise(test_case c, const test_case *usual) {
    candidate rated = {.c = c, .key = random_key(0, case_format(&c).text)};
    const double doublings = log2((case_work(&c) + 1) / AIMED_WORK);
    rated.merit = -fabs(doublings) / 2 - 4 * fmax(doublings - TOLERATED_DOUBLINGS, 0);
    for (int32_t i = 0; c.suite->params[i].key; i++) {
        const param *p = &c.suite->params[i];
        const bool is_headline = p->flags & PARAM_HEADLINE,
                   is_set = !isnan(c.values[i]) && c.values[i] != usual->values[i];
        rated.options |= (uint32_t)(is_set && !is_headline) << i;
        if (param_is_size(p) && is_set && c.values[i] < 2)
            rated.merit -= 8;
        if (param_is_dimension(p) && c.values[i] < THIN_SIDE)
            rated.merit -= 1;
        if (param_is_recipe_list(p) && is_set && (is_headline || c.values[i] > 1))
            rated.merit -= is_headline ? 4 : 3;
    }
    return rated;
}

/* The first pick is a plain case. Later ones gain by each option, type or layout that no earlier one has;
 * most by recipes, which bring the optional operands. */
static double novelty_of(const candidate *next, const candidate *const *picked, int32_t count) {
    if (count == 0)
        return -2 * __builtin_popcount(next->options);
    uint32_t new_options = next->options, new_values = 0, recipes = 0;
    const param *params = next->c.suite->params;
    for (int32_t i = 0; i < CASE_MAX_PARAMS && params[i].key; i++) {
        recipes |= (uint32_t)((params[i].flags & PARAM_RECIPE) != 0) << i;
        new_values |= (uint32_t)(params[i].flags & PARAM_HEADLINE && !param_is_size(&params[i])) << i;
    }
    bool is_new_layout = true;
    for (int32_t earlier = 0; earlier < count; earlier++) {
        new_options &= ~picked[earlier]->options;
        is_new_layout &= picked[earlier]->c.layout != next->c.layout;
        for (int32_t i = 0; i < CASE_MAX_PARAMS && params[i].key; i++)
            new_values &= ~((uint32_t)(picked[earlier]->c.values[i] == next->c.values[i]) << i);
    }
    return 2 * __builtin_popcount(new_options & recipes) + __builtin_popcount(new_options | new_values) +
           0.5 * is_new_layout;
}

/* A kernel that is written for one type, and keeps its result, must meet a refill. */
static double coverage_of(const candidate *next, const candidate *const *picked, int32_t count, drill kind) {
    bool is_new_type = kind == DRILL_REFILL && case_has(&next->c, "type");
    for (int32_t earlier = 0; is_new_type && earlier < count; earlier++)
        is_new_type = case_real(&picked[earlier]->c, "type") != case_real(&next->c, "type");
    return is_new_type ? NEW_TYPE_MERIT : 0;
}

static void pick_for(candidate *all, int64_t count, drill kind, int32_t wanted, case_list *drills) {
    const candidate *picked[MOST_PICKS];
    for (int32_t taken = 0; taken < cvp_min(wanted, count); taken++) {
        candidate *best = all;
        double best_score = -HUGE_VAL;
        for (candidate *next = all; next < all + count; next++) {
            const double score = next->merit + 2 * random_unit(next->key, kind) + novelty_of(next, picked, taken) +
                                 coverage_of(next, picked, taken, kind);
            if (next->picked_for != kind && score > best_score)
                best = next, best_score = score;
        }
        best->picked_for = kind;
        picked[taken] = best;
        drills->cases[drills->count] = best->c;
        drills->cases[drills->count++].drill = kind;
    }
}

case_list pick_drills(case_list quick, grid_kind kind) {
    const test_case usual = case_defaults(quick.cases[0].suite);
    candidate *all = allocate(quick.count, sizeof *all);
    for (int64_t i = 0; i < quick.count; i++)
        all[i] = appraise(cut_down(&quick.cases[i]), &usual);
    case_list drills = {.cases = allocate((int64_t)DRILL_COUNT * MOST_PICKS, sizeof(test_case))};
    for (drill each = DRILL_NONE + 1; each < DRILL_COUNT; each++) {
        const int32_t at_quick = quotas[each].quick - (quotas[each].quick > 1 && has_slow_inputs(usual.suite));
        pick_for(all, quick.count, each, kind == GRID_QUICK ? at_quick : quotas[each].full, &drills);
    }
    free(all);
    return drills;
}
