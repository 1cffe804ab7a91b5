#include "harness/engine/cases/combiner.h"

#include <math.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/vary.h"

enum { MOST_PATH_CHOICES = 7, ATTEMPTS = 48 };

static bool param_is_path(const param *p) {
    if (!param_is_few(p))
        return false;
    const bool is_named = p->kind == PARAM_CHOICE && (p->flags & PARAM_HEADLINE || !(p->flags & PARAM_RECIPE));
    return param_few_count(p) <= (is_named ? MOST_PATH_CHOICES : 4);
}

static bool attempt(combiner *v, test_case *c) {
    v->key = random_bits(v->key, 0);
    return draw_case(v->drawer, &v->order, v->key, c) && check_cost(c) <= v->most_cost;
}

static void add_level_if_possible(combiner *v, factor *f, double value) {
    enum { MANY_ATTEMPTS = 4 * ATTEMPTS };
    v->order = (draw_order){.size = SIZE_ROUND, .set_count = 1, .axes = {f->axis}, .values = {value}};
    v->most_cost = HUGE_VAL;
    test_case c;
    const bool is_allowed = value_set_holds(&v->drawer->within.sets[f->axis], value);
    bool is_possible = false;
    for (int32_t i = 0; is_allowed && i < MANY_ATTEMPTS && !is_possible; i++)
        is_possible = attempt(v, &c);
    for (int32_t i = 0; i < f->count; i++)
        is_possible &= f->levels[i] != value;
    if (is_possible && f->count < MOST_LEVELS - 1)
        f->levels[f->count++] = value;
}

static void find_factors(combiner *v) {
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
static uint64_t mark_of(const combiner *v, const factor *f, double value) {
    int32_t level = 0;
    while (level < f->count && f->levels[level] != value)
        level++;
    return (uint64_t)(1 + (f - v->factors) * MOST_LEVELS + level);
}

/* Pairs are numbered exactly. Triples share the other half of the bits by a hash, where they seldom collide. */
static bool is_new(combiner *v, uint64_t a, uint64_t b, uint64_t c, bool meets) {
    enum { MARKS = CASE_MAX_AXES * MOST_LEVELS + 1 };
    const uint64_t pair = b * (b + 1) / 2 + a;
    _Static_assert(MARKS * (MARKS + 3) / 2 <= MET_BITS / 2, "every pair has a bit");
    const uint64_t bit = c ? MET_BITS / 2 + random_bits(pair, c) % (MET_BITS / 2) : pair;
    const bool was_met = v->met[bit / 8] >> bit % 8 & 1;
    v->met[bit / 8] |= (uint8_t)(meets << bit % 8);
    return !was_met;
}

/* Counts the combinations that the class has not met. A value that is new by itself weighs most, then paths. */
static int32_t novelty(combiner *v, const test_case *c, bool meets) {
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

bool combiner_add(combiner *v, int32_t candidates) {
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
    case_list_add(v->found, &best);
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

static void order_combination(combiner *v, const factor *const *factors, int32_t count, int64_t number) {
    for (int32_t i = 0; i < count; number /= factors[i++]->count) {
        v->order.axes[i] = factors[i]->axis;
        v->order.values[i] = factors[i]->levels[number % factors[i]->count];
    }
    v->order.set_count = count;
}

void combine(combiner *v, const factor *const *factors, int32_t count) {
    for (int64_t number = 0; number < combinations_of(factors, count) && v->spent < v->most_spent; number++) {
        order_combination(v, factors, count, number);
        uint64_t marks[4] = {0}, *mark = marks + (count == 1);
        for (int32_t i = 0; i < count; i++)
            mark[i] = mark_of(v, factors[i], v->order.values[i]);
        if (is_new(v, marks[0], marks[1], marks[2], false))
            combiner_add(v, v->candidates);
    }
    v->order.set_count = 0;
}

combiner *combiner_open(const drawer *d, case_list *found) {
    combiner *v = allocate(1, sizeof *v);
    v->drawer = d;
    v->found = found;
    find_factors(v);
    return v;
}

void combiner_begin(combiner *v, uint64_t key, size_class size, double most_seconds) {
    memset(v->met, 0, sizeof v->met);
    v->key = random_bits(key, size);
    v->order = (draw_order){.size = size};
    v->most_cost = most_seconds * 1e9;
    v->most_spent = HUGE_VAL;
    v->spent = 0;
    v->candidates = CANDIDATES;
    v->counts_triples = false;
}
