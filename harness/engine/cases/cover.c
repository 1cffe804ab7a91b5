#include "harness/engine/cases/cover.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/combiner.h"
#include "harness/engine/cases/vary.h"

/* By which `full` has more cases and time. */
enum { FULL_FACTOR = 4 };

/* What must meet in a class. Each includes those before it. */
typedef enum demand { NOTHING, EVERY_TYPE, EVERY_VALUE, PATH_PAIRS, PATH_TRIPLES, ALL_PAIRS } demand;

/* Once a class has what is demanded, it takes the most novel cases until it has spent its count or its time. */
typedef struct class_plan {
    size_class size;
    demand quick, full;
    int32_t count;
    double seconds, case_seconds;
} class_plan;

static const class_plan plans[] = {
    {SIZE_SMALL, ALL_PAIRS, ALL_PAIRS, TILE_REMAINDERS, INFINITY, 0.02},
    {SIZE_TINY, PATH_TRIPLES, PATH_TRIPLES, 100, 0.2, 0.005},
    {SIZE_LINE, EVERY_TYPE, PATH_PAIRS, 24, 0.05, 0.005},
    {SIZE_ROUND, PATH_TRIPLES, PATH_TRIPLES, 80, 0.3, 0.02},
    {SIZE_TALL, EVERY_TYPE, PATH_PAIRS, 25, 0.2, 0.04},
    {SIZE_WIDE, EVERY_TYPE, PATH_PAIRS, 30, 0.2, 0.04},
    {SIZE_MIDDLE, PATH_PAIRS, PATH_TRIPLES, 80, 0.3, 0.1},
    {SIZE_FRAME, PATH_PAIRS, PATH_TRIPLES, 20, 0.8, 0.3},
    {SIZE_LONG, EVERY_TYPE, PATH_PAIRS, 20, 0.4, 0.2},
    {SIZE_LONG_ROW, EVERY_TYPE, PATH_PAIRS, 30, 0.3, 0.2},
    {SIZE_LONGEST, EVERY_TYPE, EVERY_TYPE, 4, 0.3, 0.5},
    {SIZE_LONGEST_ROW, EVERY_TYPE, EVERY_TYPE, 12, 0.4, 0.5},
    {SIZE_VAST, NOTHING, EVERY_TYPE, 1, 0.1, 0.4},
};

/* The classes in which each common call is drawn again. Here the time also limits what is demanded. */
static const class_plan call_plans[] = {
    {SIZE_SMALL, EVERY_VALUE, EVERY_VALUE, 4, 0.25, 0.04},
    {SIZE_WIDE, NOTHING, NOTHING, 8, 0.06, 0.04},
    {SIZE_SMALL_FRAME, EVERY_VALUE, EVERY_VALUE, 10, 0.7, 0.3},
    {SIZE_LONG_ROW, NOTHING, NOTHING, 3, 0.12, 0.2},
};

typedef struct level {
    grid_kind kind;
    int32_t scale;
    uint64_t key;
} level;

static bool must_pair(const factor *a, const factor *b, demand wanted) {
    if (wanted == ALL_PAIRS) /* a special number needs to meet each path, but not each fill */
        return (a->is_few && b->is_few) || a->is_path || b->is_path;
    return wanted >= PATH_PAIRS && a->is_path && b->is_path;
}

static void meet_demand(combiner *v, demand wanted) {
    const factor *first = v->factors, *end = first + v->count;
    v->counts_triples = wanted >= PATH_TRIPLES;
    if (wanted >= EVERY_TYPE && first->is_path)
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

/* Seeking novelty sets many options at once, so every other case is taken as it comes. */
static void spend_rest(combiner *v, int64_t count, double seconds) {
    while (v->order.turn < count && v->spent < seconds * 1e9)
        if (!combiner_add(v, v->order.turn % 2 ? 1 : CANDIDATES))
            v->order.turn++;
}

/* The factor with only the suite's usual values, if it lists ways to make data or is the first. */
static bool narrow_to_usual(const combiner *v, const factor *f, factor *usual) {
    const value_set *set = &v->drawer->usual.sets[f->axis];
    *usual = (factor){.axis = f->axis};
    for (int32_t i = 0; f->is_few && (f == v->factors || !f->is_path) && i < f->count; i++)
        if (set->count > 0 && value_set_holds(set, f->levels[i]))
            usual->levels[usual->count++] = f->levels[i];
    return usual->count > 0;
}

/* Counters and indices overflow only on data that fill them, so the usual types meet the usual fills, with no mask to
 * thin them out. */
static void add_usual_choices(combiner *v) {
    factor usual[2];
    int32_t count = 0;
    for (const factor *f = v->factors; f < v->factors + v->count && count < 2; f++)
        count += narrow_to_usual(v, f, &usual[count]);
    for (int32_t i = 0; count > 0 && i < usual[0].count * (count > 1 ? usual[1].count : 1); i++) {
        v->order = (draw_order){.size = v->order.size, .turn = v->order.turn, .is_plain = true, .set_count = count};
        for (int32_t f = 0, rest = i; f < count; rest /= usual[f++].count) {
            v->order.axes[f] = usual[f].axis;
            v->order.values[f] = usual[f].levels[rest % usual[f].count];
        }
        combiner_add(v, 1);
    }
    v->order = (draw_order){.size = v->order.size, .turn = v->order.turn};
}

static void cover_class(combiner *v, const level *l, const class_plan *plan) {
    combiner_begin(v, l->key, plan->size, l->scale * plan->case_seconds);
    if (plan->size == SIZE_LONGEST_ROW || plan->size == SIZE_VAST)
        add_usual_choices(v);
    meet_demand(v, l->kind == GRID_QUICK ? plan->quick : plan->full);
    spend_rest(v, l->scale * plan->count, l->scale * plan->seconds);
}

static bool has_reachable_limit(const param *p) {
    enum { MOST_REACHABLE = 1 << 16 };
    return param_is_size(p) && !(p->flags & PARAM_SIDE) && p->highest <= MOST_REACHABLE;
}

/* Windows, lengths and counts at their limits, alone and in pairs. They are dear, so the classes seldom get them. */
static void add_limits(combiner *v, const level *l, size_class size) {
    static const double MOST_SECONDS = 0.03;
    const suite *routine = v->drawer->within.suite;
    combiner_begin(v, random_key(l->key, "limits"), size, MOST_SECONDS);
    for (int32_t a = 0; a < v->drawer->axis_count; a++) {
        for (int32_t b = a; b < v->drawer->axis_count; b++) {
            const param *first = suite_axis(routine, a), *second = suite_axis(routine, b);
            v->order = (draw_order){.size = size,
                                    .turn = random_below(v->key, 0, TILE_REMAINDERS),
                                    .set_count = 2,
                                    .axes = {a, b},
                                    .values = {first->highest, second->highest}};
            if (has_reachable_limit(first) && has_reachable_limit(second))
                combiner_add(v, 1);
        }
    }
}

static void drill_since(const combiner *v, int64_t first, drill kind) {
    for (int64_t i = first; i < v->found->count; i++)
        v->found->cases[i].drill = kind;
}

/* Each drill meets each value of each path. */
static void add_drills(combiner *v, const level *l) {
    static const double MOST_SECONDS = 0.0015;
    for (drill each = DRILL_NONE + 1; each < DRILL_COUNT; each++) {
        combiner_begin(v, random_key(l->key, drill_names[each]), SIZE_SMALL, MOST_SECONDS);
        v->order.turn = random_below(v->key, 0, TILE_REMAINDERS);
        const int64_t earlier = v->found->count;
        for (const factor *f = v->factors; f < v->factors + v->count; f++)
            if (f->is_path && (l->kind == GRID_FULL || each != DRILL_REPEATS))
                combine(v, &f, 1);
        drill_since(v, earlier, each);
    }
}

/* A special kernel has conditions of its own, so the other options are left alone while each value takes its turn.
 * Paths and numbers go first, on the usual fill, since the fills are many and that one has most of them in it. */
static void cover_call_class(combiner *v, const level *l, const class_plan *plan) {
    static const double SHARE_OF_TURNS = 0.8;
    combiner_begin(v, l->key, plan->size, l->scale * plan->case_seconds);
    v->most_spent = SHARE_OF_TURNS * l->scale * plan->seconds * 1e9;
    v->candidates = 2;
    for (int32_t round = 0; round < 2 && plan->quick == EVERY_VALUE; round++) {
        v->order.is_plain = true;
        v->order.has_usual_fill = round == 0;
        for (const factor *f = v->factors; f < v->factors + v->count; f++)
            if ((f->is_few && !f->is_path) == round)
                combine(v, &f, 1);
    }
    v->order.is_plain = false;
    spend_rest(v, v->order.turn + l->scale * plan->count, l->scale * plan->seconds);
}

/* State is often kept for one path alone, such as a table for frames of bytes. */
static void drill_call(combiner *v, const level *l) {
    static const double MOST_SECONDS = 0.03;
    static const drill drills[] = {DRILL_SEQUENCE, DRILL_REFILL};
    for (int32_t i = 0; i < CVP_COUNT(drills); i++) {
        combiner_begin(v, random_key(l->key, drill_names[drills[i]]), SIZE_SMALL_FRAME, MOST_SECONDS);
        const int64_t earlier = v->found->count;
        if (!combiner_add(v, CANDIDATES)) {
            v->order.size = SIZE_ROUND;
            combiner_add(v, CANDIDATES);
        }
        drill_since(v, earlier, drills[i]);
    }
}

/* False if the call lies outside the drawer's domain, or the routine's: several routines share a list. */
static bool narrow_to_call(drawer *d, const char *text) {
    enum { ATTEMPTS = 32 };
    domain *call = allocate(1, sizeof *call);
    bool is_inside = domain_parse(d->within.suite, text, call).code == CVP_OK;
    for (int32_t axis = 0; axis < d->axis_count; axis++)
        is_inside &= value_set_narrow(&d->within.sets[axis], &call->sets[axis]);
    free(call);
    test_case c;
    bool is_possible = false;
    for (uint64_t key = 0; is_inside && key < ATTEMPTS && !is_possible; key++)
        is_possible = draw_case(d, &(draw_order){.size = SIZE_ROUND, .is_plain = true}, key, &c);
    return is_possible;
}

static void cover_call(const drawer *whole, level l, int32_t index, case_list *found) {
    enum { DRILLED_CALLS = 2 };
    const char *call = whole->within.suite->common_calls[index];
    drawer *d = drawer_open(whole->within.suite, &whole->within);
    if (narrow_to_call(d, call)) {
        combiner *v = combiner_open(d, found);
        l.key = random_key(l.key, call);
        for (int32_t i = 0; i < CVP_COUNT(call_plans) && v->count > 0; i++)
            cover_call_class(v, &l, &call_plans[i]);
        if (index < DRILLED_CALLS || l.kind == GRID_FULL)
            drill_call(v, &l);
        free(v);
    }
    free(d);
}

case_list cover_routine(const suite *routine, grid_kind kind, const domain *within) {
    const level l = {kind, kind == GRID_QUICK ? 1 : FULL_FACTOR, random_key(kind, routine->name)};
    case_list found = {0};
    drawer *d = drawer_open(routine, within);
    combiner *v = combiner_open(d, &found);
    for (int32_t i = 0; i < CVP_COUNT(plans); i++)
        cover_class(v, &l, &plans[i]);
    add_limits(v, &l, SIZE_SMALL);
    add_limits(v, &l, SIZE_TINY);
    add_drills(v, &l);
    for (int32_t i = 0; routine->common_calls && routine->common_calls[i]; i++)
        cover_call(d, l, i, &found);
    free(v);
    free(d);
    return found;
}
