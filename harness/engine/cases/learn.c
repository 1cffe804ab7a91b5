#include "harness/engine/cases/learn.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/random.h"
#include "harness/engine/cases/distinct.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/cases/vary.h"

static const double MOST_SAMPLE_NS = 3e6, MOST_PROBE_NS = 1e8;

enum { MOST_PROBES = 128, SEARCH_DRAWS = 12000, SEARCH_PROBES = 2000 };

/* No answer is had for a case that is impossible or too dear. */
typedef enum answer { DECLINED, ACCEPTED, UNKNOWN } answer;

/* The values of one axis that were tried on one seed, rising. */
typedef struct axis_study {
    const drawer *drawer;
    oracle who;
    const test_case *seed;
    int32_t axis, count;
    struct probe {
        double value;
        answer answer;
    } probes[MOST_PROBES];
} axis_study;

int32_t draw_sample(const drawer *d, test_case sample[SAMPLE_CASES]) {
    int32_t count = 0;
    for (int64_t turn = 0; turn < 40 * (int64_t)SAMPLE_CASES && count < SAMPLE_CASES; turn++) {
        const draw_order order = {.size = count % 4 ? SIZE_SMALL : SIZE_ROUND, .turn = turn};
        const uint64_t key = random_bits(random_key(0, "sample"), (uint64_t)turn);
        count += draw_case(d, &order, key, &sample[count]) && check_cost(&sample[count]) <= MOST_SAMPLE_NS;
    }
    return count;
}

static answer ask(const axis_study *s, double value) {
    if (!value_set_holds(&s->drawer->within.sets[s->axis], value))
        return DECLINED;
    test_case c = *s->seed;
    case_set_axis(&c, s->axis, value);
    if (case_refuse(&c).code != CVP_OK && c.suite->settle)
        c.suite->settle(&c);
    const bool has_value = isnan(value) || case_on_axis(&c, s->axis) == value;
    if (!has_value || case_refuse(&c).code != CVP_OK || check_cost(&c) > MOST_PROBE_NS + check_cost(s->seed))
        return UNKNOWN;
    return s->who.accepts(s->who.context, &c) ? ACCEPTED : DECLINED;
}

static void try_value(axis_study *s, double value) {
    const param *p = suite_axis(s->seed->suite, s->axis);
    const double highest = param_is_few(p) ? p->lowest + param_few_count(p) - 1 : p->highest;
    int32_t place = 0;
    while (place < s->count && s->probes[place].value < value)
        place++;
    const bool is_new = place == s->count || s->probes[place].value != value;
    if (!is_new || !(value >= p->lowest && value <= highest) || s->count == MOST_PROBES)
        return;
    for (int32_t i = s->count++; i > place; i--)
        s->probes[i] = s->probes[i - 1];
    s->probes[place] = (struct probe){value, ask(s, value)};
}

static void try_likely_values(axis_study *s) {
    static const double near[][2] = {{1, 0},  {1, 1},   {1, -1},  {1, 2}, {1, 4}, {1, 8},
                                     {1, 16}, {0.5, 0}, {1.5, 0}, {2, 0}, {3, 0}};
    const param *p = suite_axis(s->seed->suite, s->axis);
    const value_set *usual = &s->drawer->usual.sets[s->axis];
    try_value(s, param_default(p));
    for (int32_t i = 0; param_is_few(p) && i < param_few_count(p); i++)
        try_value(s, p->lowest + i);
    for (int32_t i = 0; i < usual->count; i++)
        try_value(s, usual->spans[i].first);
    for (int32_t i = 0; i < CVP_COUNT(near); i++) {
        const double value = case_on_axis(s->seed, s->axis) * near[i][0] + near[i][1];
        try_value(s, p->kind == PARAM_REAL ? value : floor(value));
    }
    for (int32_t power = -1; p->kind == PARAM_INTEGER && power < 20; power++)
        try_value(s, floor(ldexp(1, power)));
}

/* The last value from `inside` towards `outside` that is not declined, if declines begin once and for all. */
static double edge_between(const axis_study *s, double inside, double outside, double step) {
    while (fabs(outside - inside) > step) {
        const double middle = inside + step * trunc((outside - inside) / step / 2);
        *(ask(s, middle) == DECLINED ? &outside : &inside) = middle;
    }
    return inside;
}

/* Whether the accepted numbers are all those of a range in even steps, as "multiples of 4 up to 256" are. */
static bool find_range(const axis_study *s, value_span *range) {
    const param *p = suite_axis(s->seed->suite, s->axis);
    double first = HUGE_VAL, last = -HUGE_VAL;
    int64_t divisor = 0;
    for (const struct probe *at = s->probes; at < s->probes + s->count; at++) {
        if (at->answer == ACCEPTED) {
            first = fmin(first, at->value);
            last = at->value;
            divisor = common_divisor((int64_t)(last - first), divisor);
        }
    }
    if (divisor == 0)
        return false;
    const double step = (double)divisor;
    double below = first - step * (floor((first - p->lowest) / step) + 1), above = HUGE_VAL;
    for (const struct probe *at = s->probes; at < s->probes + s->count; at++) {
        if (at->answer != DECLINED || fmod(at->value - first, step) != 0)
            continue;
        if (at->value > first && at->value < last)
            return false;
        below = at->value < first ? at->value : below;
        above = at->value > last ? fmin(above, at->value) : above;
    }
    above = fmin(above, last + step * (floor((p->highest - last) / step) + 1));
    *range = (value_span){edge_between(s, first, below, step), edge_between(s, last, above, step), step};
    return true;
}

static value_set learn_axis(axis_study *s) {
    const param *p = suite_axis(s->seed->suite, s->axis);
    const bool may_be_unset = isnan(param_default(p));
    const answer unset = may_be_unset ? ask(s, (double)NAN) : UNKNOWN;
    try_likely_values(s);
    bool is_free = unset != DECLINED;
    for (int32_t i = 0; i < s->count; i++)
        is_free &= s->probes[i].answer != DECLINED;
    if (is_free)
        return s->drawer->within.sets[s->axis];

    value_set set = {0};
    if (may_be_unset && unset != DECLINED)
        value_set_add_one(&set, (double)NAN);
    value_span range;
    if (param_is_size(p) && find_range(s, &range)) {
        value_set_add(&set, range);
        return set;
    }
    /* An option that the seed cannot take may suit other cases, as a fill for floats does. */
    for (const struct probe *at = s->probes; at < s->probes + s->count; at++)
        if (at->answer == ACCEPTED || (at->answer == UNKNOWN && param_is_few(p) && !(p->flags & PARAM_HEADLINE)))
            value_set_add_one(&set, at->value);
    return set;
}

static bool is_covered(const support *found, int32_t count, const test_case *c) {
    for (int32_t i = 0; i < count; i++)
        if (domain_holds(&found[i].domain, c))
            return true;
    return false;
}

static void learn_around(const drawer *d, oracle who, const test_case *seed, support *found) {
    found->seed = *seed;
    found->domain = (domain){.suite = seed->suite};
    for (int32_t axis = 0; axis < d->axis_count; axis++)
        found->domain.sets[axis] = learn_axis(&(axis_study){.drawer = d, .who = who, .seed = seed, .axis = axis});
}

/* Whole tiles suit most kernels. A few want a size of their own, and a frame is the likeliest. */
static draw_order search_order(const drawer *d, int64_t turn) {
    static const struct shape {
        int64_t one_in;
        double sides[2];
    } shapes[] = {{1024, {1080, 1920}}, {512, {720, 1280}}, {128, {480, 640}}, {16, {256, 256}}, {1, {64, 64}}};
    const struct shape *shape = shapes;
    while ((turn + 1) % shape->one_in != 0)
        shape++;
    const double *sides = shape->sides;
    draw_order order = {.size = SIZE_ROUND, .is_plain = true};
    for (int32_t i = 0; i < 2; i++) {
        if (value_set_holds(&d->within.sets[d->sides[i]], sides[i])) {
            order.axes[order.set_count] = d->sides[i];
            order.values[order.set_count++] = sides[i];
        }
    }
    return order;
}

int32_t learn_supports(const drawer *d, oracle who, case_list accepted, bool searches, support found[MOST_DOMAINS]) {
    int32_t count = 0;
    for (int64_t i = 0; i < accepted.count && count < MOST_DOMAINS; i++)
        if (!is_covered(found, count, &accepted.cases[i]))
            learn_around(d, who, &accepted.cases[i], &found[count++]);

    distinct_cases tried = {0};
    for (int64_t turn = 0; searches && turn < SEARCH_DRAWS && tried.list.count < SEARCH_PROBES && count < MOST_DOMAINS;
         turn++) {
        const draw_order order = search_order(d, turn);
        test_case c;
        const bool is_drawn = draw_case(d, &order, random_bits(random_key(0, "search"), (uint64_t)turn), &c);
        if (is_drawn && check_cost(&c) <= MOST_PROBE_NS && !is_covered(found, count, &c) && distinct_add(&tried, &c) &&
            who.accepts(who.context, &c))
            learn_around(d, who, &c, &found[count++]);
    }
    free(distinct_close(&tried).cases);
    return count;
}
