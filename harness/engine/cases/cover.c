#include "harness/engine/cases/cover.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/vary.h"

enum {
    MOST_LEVELS = 64,
    MOST_PATH_CHOICES = 7,
    CANDIDATES = 6, /* of which the best is taken */
    ATTEMPTS = 48,  /* to find those */
    FULL_FACTOR = 4 /* by which `full` has more cases and time */
};

/* What must meet in a class, whatever it costs. Each includes those before it. */
typedef enum demand { NOTHING, EVERY_FIRST_CHOICE, PATH_PAIRS, PATH_TRIPLES, ALL_PAIRS } demand;

/* Once a class has what is demanded, it takes the most novel cases until it has spent its count or its time. */
static const struct class_plan {
    demand quick, full;
    int32_t count;
    double seconds, case_seconds;
    bool fills_counters;
} plans[SIZE_CLASS_COUNT] = {
    [SIZE_SMALL] = {ALL_PAIRS, ALL_PAIRS, TILE_REMAINDERS, INFINITY, 0.02, false},
    [SIZE_TINY] = {PATH_PAIRS, PATH_TRIPLES, 100, 0.2, 0.005, false},
    [SIZE_ROUND] = {PATH_PAIRS, PATH_TRIPLES, 100, 0.4, 0.02, false},
    [SIZE_TALL] = {EVERY_FIRST_CHOICE, PATH_PAIRS, 25, 0.2, 0.04, false},
    [SIZE_WIDE] = {EVERY_FIRST_CHOICE, PATH_PAIRS, 40, 0.3, 0.04, false},
    [SIZE_MIDDLE] = {PATH_PAIRS, PATH_TRIPLES, 50, 0.6, 0.1, false},
    [SIZE_FRAME] = {PATH_PAIRS, PATH_TRIPLES, 40, 1.2, 0.3, false},
    [SIZE_LONG] = {EVERY_FIRST_CHOICE, PATH_PAIRS, 25, 0.5, 0.2, false},
    [SIZE_LONG_ROW] = {EVERY_FIRST_CHOICE, PATH_PAIRS, 40, 0.4, 0.2, false},
    [SIZE_LONGEST] = {EVERY_FIRST_CHOICE, EVERY_FIRST_CHOICE, 8, 0.5, 0.5, false},
    [SIZE_LONGEST_ROW] = {EVERY_FIRST_CHOICE, EVERY_FIRST_CHOICE, 20, 0.8, 0.5, true},
    [SIZE_VAST] = {NOTHING, EVERY_FIRST_CHOICE, 2, 0.3, 0.4, true},
};

/* An axis, and those of its values that are to be combined. Any other value counts as one more. */
typedef struct factor {
    int32_t axis, count;
    double levels[MOST_LEVELS];
    bool is_path, is_few;
} factor;

enum { MET_BITS = 1 << 22 };

typedef struct coverer {
    const drawer *drawer;
    factor factors[CASE_MAX_AXES];
    int32_t count;
    uint64_t key;
    case_list list;
    /* Of the present class: */
    draw_order order;
    double most_cost, spent;
    bool counts_triples;
    uint8_t met[MET_BITS / 8]; /* by the number of a combination */
} coverer;

bool param_is_path(const param *p) {
    if (!param_is_few(p))
        return false;
    const bool is_named = p->kind == PARAM_CHOICE && (p->flags & PARAM_HEADLINE || !(p->flags & PARAM_RECIPE));
    return param_few_count(p) <= (is_named ? MOST_PATH_CHOICES : 4);
}

static bool attempt(coverer *v, test_case *c) {
    v->key = random_bits(v->key, 0);
    return draw_case(v->drawer, &v->order, v->key, c) && check_cost(c) <= v->most_cost;
}

static void add_level_if_possible(coverer *v, factor *f, double value) {
    enum { MANY_ATTEMPTS = 4 * ATTEMPTS };
    v->order = (draw_order){.size = SIZE_ROUND, .set_count = 1, .axes = {f->axis}, .values = {value}};
    v->most_cost = HUGE_VAL;
    test_case c;
    bool is_possible = false;
    for (int32_t i = 0; i < MANY_ATTEMPTS && !is_possible; i++)
        is_possible = attempt(v, &c);
    for (int32_t i = 0; i < f->count; i++)
        is_possible &= f->levels[i] != value;
    if (is_possible && f->count < MOST_LEVELS - 1)
        f->levels[f->count++] = value;
}

static void find_factors(coverer *v) {
    for (int32_t axis = 0; axis < v->drawer->axis_count; axis++) {
        const param *p = suite_axis(v->drawer->within.suite, axis);
        const value_set *usual = &v->drawer->usual.sets[axis];
        factor *f = &v->factors[v->count];
        *f = (factor){.axis = axis, .is_path = param_is_path(p), .is_few = param_is_few(p)};
        for (int32_t i = 0; f->is_few && i < param_few_count(p); i++)
            add_level_if_possible(v, f, p->lowest + i);
        for (int32_t i = 0; !f->is_few && i < usual->count; i++)
            if (usual->spans[i].first == usual->spans[i].last)
                add_level_if_possible(v, f, usual->spans[i].first);
        v->count += f->count > 0;
    }
}

/* A factor's level as a number from 1, unique among all factors. */
static uint64_t mark_of(const coverer *v, const factor *f, double value) {
    int32_t level = 0;
    while (level < f->count && f->levels[level] != value)
        level++;
    return (uint64_t)(1 + (f - v->factors) * MOST_LEVELS + level);
}

/* Pairs are numbered exactly. Triples share the other half of the bits by a hash, where they seldom collide. */
static bool is_new(coverer *v, uint64_t a, uint64_t b, uint64_t c, bool meets) {
    enum { MARKS = CASE_MAX_AXES * MOST_LEVELS + 1 };
    const uint64_t pair = b * (b + 1) / 2 + a;
    _Static_assert(MARKS * (MARKS + 3) / 2 <= MET_BITS / 2, "every pair has a bit");
    const uint64_t bit = c ? MET_BITS / 2 + random_bits(pair, c) % (MET_BITS / 2) : pair;
    const bool was_met = v->met[bit / 8] >> bit % 8 & 1;
    v->met[bit / 8] |= (uint8_t)(meets << bit % 8);
    return !was_met;
}

/* Counts the combinations that the class has not met. A value that is new by itself weighs most, then paths. */
static int32_t novelty(coverer *v, const test_case *c, bool meets) {
    enum { SINGLE_WEIGHT = 12, PATH_WEIGHT = 4 };
    uint64_t marks[CASE_MAX_AXES];
    int32_t sum = 0;
    for (int32_t k = 0; k < v->count; k++) {
        const factor *f = v->factors;
        marks[k] = mark_of(v, &f[k], case_on_axis(c, f[k].axis));
        sum += is_new(v, 0, marks[k], 0, meets) * (f[k].is_few ? SINGLE_WEIGHT : 1);
        for (int32_t j = 0; j < k; j++) {
            const bool are_paths = f[j].is_path && f[k].is_path;
            sum += is_new(v, marks[j], marks[k], 0, meets) * (are_paths ? PATH_WEIGHT : 1);
            for (int32_t i = 0; i < j && are_paths && v->counts_triples; i++)
                sum += f[i].is_path && is_new(v, marks[i], marks[j], marks[k], meets);
        }
    }
    return sum;
}

/* Takes the candidate with most that is new for its cost. False if none is possible. */
static bool add_best(coverer *v, int32_t candidates) {
    test_case c, best;
    double best_worth = -1;
    for (int32_t i = 0, found = 0; i < ATTEMPTS && found < candidates; i++) {
        if (!attempt(v, &c))
            continue;
        found++;
        const double worth = novelty(v, &c, false) / (check_cost(&c) + v->most_cost / CANDIDATES);
        if (worth > best_worth)
            best = c, best_worth = worth;
    }
    if (best_worth < 0)
        return false;
    novelty(v, &best, true);
    case_list_add(&v->list, &best);
    v->spent += check_cost(&best);
    v->order.turn++;
    return true;
}

static int64_t combinations_of(const factor *const *factors, int32_t count) {
    int64_t total = 1;
    for (int32_t i = 0; i < count; i++)
        total *= factors[i]->count;
    return total;
}

static void order_combination(coverer *v, const factor *const *factors, int32_t count, int64_t number) {
    for (int32_t i = 0; i < count; number /= factors[i++]->count) {
        v->order.axes[i] = factors[i]->axis;
        v->order.values[i] = factors[i]->levels[number % factors[i]->count];
    }
    v->order.set_count = count;
}

/* Adds a case for each combination of the factors' levels that has not been met. */
static void combine(coverer *v, const factor *const *factors, int32_t count) {
    for (int64_t number = 0; number < combinations_of(factors, count); number++) {
        order_combination(v, factors, count, number);
        uint64_t marks[4] = {0}, *mark = marks + (count == 1);
        for (int32_t i = 0; i < count; i++)
            mark[i] = mark_of(v, factors[i], v->order.values[i]);
        if (is_new(v, marks[0], marks[1], marks[2], false))
            add_best(v, CANDIDATES);
    }
    v->order.set_count = 0;
}

static bool must_pair(const factor *a, const factor *b, demand wanted) {
    if (wanted == ALL_PAIRS) /* a special number needs to meet each path, but not each fill */
        return (a->is_few && b->is_few) || a->is_path || b->is_path;
    return wanted >= PATH_PAIRS && a->is_path && b->is_path;
}

static void meet_demand(coverer *v, demand wanted) {
    const factor *first = v->factors, *end = first + v->count;
    if (wanted >= EVERY_FIRST_CHOICE && first->is_path)
        combine(v, &first, 1);
    for (const factor *a = first; a < end; a++) {
        for (const factor *b = a + 1; b < end; b++) {
            for (const factor *c = b + 1; c < end && v->counts_triples; c++)
                if (a->is_path && b->is_path && c->is_path)
                    combine(v, (const factor *[]){a, b, c}, 3);
            if (must_pair(a, b, wanted))
                combine(v, (const factor *[]){a, b}, 2);
        }
    }
}

/* Counters and indices overflow only on data that fill them, so the usual types meet the suite's usual fills, with
 * no mask to thin them out. */
static void add_usual_choices(coverer *v) {
    factor usual[2] = {0};
    const factor *chosen[2];
    int32_t count = 0;
    for (const factor *f = v->factors; f < v->factors + v->count && count < 2; f++) {
        const value_set *set = &v->drawer->usual.sets[f->axis];
        if (set->count == 0 || (f > v->factors && f->is_path) || !f->is_few)
            continue;
        usual[count].axis = f->axis;
        for (; usual[count].count < set->count; usual[count].count++)
            usual[count].levels[usual[count].count] = set->spans[usual[count].count].first;
        chosen[count] = &usual[count];
        count++;
    }
    for (int64_t number = 0; count > 0 && number < combinations_of(chosen, count); number++) {
        order_combination(v, chosen, count, number);
        v->order.is_plain = true;
        add_best(v, 1);
    }
    v->order = (draw_order){.size = v->order.size, .turn = v->order.turn};
}

static void cover_class(coverer *v, size_class size, grid_kind kind) {
    const struct class_plan *plan = &plans[size];
    const demand wanted = kind == GRID_QUICK ? plan->quick : plan->full;
    const int32_t scale = kind == GRID_QUICK ? 1 : FULL_FACTOR;
    memset(v->met, 0, sizeof v->met);
    v->key = random_bits(random_key(kind, v->drawer->within.suite->name), size);
    v->order = (draw_order){.size = size};
    v->most_cost = scale * plan->case_seconds * 1e9;
    v->spent = 0;
    v->counts_triples = wanted >= PATH_TRIPLES;
    if (plan->fills_counters)
        add_usual_choices(v);
    meet_demand(v, wanted);
    /* Seeking novelty sets many options at once, so every other case is taken as it comes. */
    while (v->order.turn < scale * plan->count && v->spent < scale * plan->seconds * 1e9)
        if (!add_best(v, v->order.turn % 2 ? 1 : CANDIDATES))
            v->order.turn++;
}

static bool has_reachable_limit(const param *p) {
    enum { MOST_REACHABLE = 1 << 16 };
    return param_is_size(p) && !(p->flags & PARAM_SIDE) && p->highest <= MOST_REACHABLE;
}

/* Windows, lengths and counts at their limits, alone and in pairs. They are dear, so the other classes seldom get them.
 */
static void add_limits(coverer *v, grid_kind kind) {
    static const double MOST_COST = 3e7;
    const suite *routine = v->drawer->within.suite;
    v->key = random_key(kind, "limits");
    v->most_cost = MOST_COST;
    for (int32_t a = 0; a < v->drawer->axis_count; a++) {
        for (int32_t b = a; b < v->drawer->axis_count; b++) {
            const param *first = suite_axis(routine, a), *second = suite_axis(routine, b);
            for (size_class size = SIZE_SMALL;
                 size <= SIZE_TINY && has_reachable_limit(first) && has_reachable_limit(second); size++) {
                v->order = (draw_order){size,   (int64_t)(v->key % TILE_REMAINDERS), false, 2,
                                        {a, b}, {first->highest, second->highest}};
                add_best(v, 1);
            }
        }
    }
}

/* Each drill meets each value of each path. */
static void add_drills(coverer *v, grid_kind kind) {
    static const double MOST_COST = 1.5e6;
    for (drill each = DRILL_NONE + 1; each < DRILL_COUNT; each++) {
        v->key = random_bits(random_key(kind, drill_names[each]), 0);
        v->order = (draw_order){.size = SIZE_SMALL, .turn = (int64_t)(v->key % TILE_REMAINDERS)};
        v->most_cost = MOST_COST;
        v->counts_triples = false;
        memset(v->met, 0, sizeof v->met);
        const int64_t earlier = v->list.count;
        for (const factor *f = v->factors; f < v->factors + v->count; f++)
            if (f->is_path && (kind == GRID_FULL || each != DRILL_REPEATS))
                combine(v, &f, 1);
        for (int64_t i = earlier; i < v->list.count; i++)
            v->list.cases[i].drill = each;
    }
}

case_list cover_routine(const suite *routine, grid_kind kind, const domain *within) {
    coverer *v = allocate(1, sizeof *v);
    drawer *d = drawer_open(routine, within);
    v->drawer = d;
    find_factors(v);
    for (size_class size = 0; size < SIZE_CLASS_COUNT; size++)
        cover_class(v, size, kind);
    add_limits(v, kind);
    add_drills(v, kind);
    const case_list list = v->list;
    free(d);
    free(v);
    return list;
}
