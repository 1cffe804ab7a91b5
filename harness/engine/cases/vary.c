#include "harness/engine/cases/vary.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/engine/cases/suite.h"

enum {
    ATTEMPTS = 48,
    WORK_FACTOR = 4,
    MOST_TYPES = 10,
    FREE_WORK = 4096, /* added to both sides, so that an empty case has neighbours */
    FEW_VALUES = 16   /* an integer with no more is drawn like a choice; the others are sizes */
};

double case_work(const test_case *c) {
    const work w = c->suite->estimate(c);
    return w.bytes_read + w.bytes_written + w.operations;
}

int32_t choice_count(const param *p) {
    int32_t count = 1;
    while (p->choices[count])
        count++;
    return count;
}

bool param_is_recipe_list(const param *p) {
    return p->kind == PARAM_CHOICE && p->flags & PARAM_RECIPE &&
           choice_count(p) > (p->flags & PARAM_HEADLINE ? MOST_TYPES : 2);
}

bool param_is_size(const param *p) {
    return p->kind == PARAM_INTEGER && p->highest - p->lowest >= FEW_VALUES;
}

bool param_is_few(const param *p) {
    return p->kind != PARAM_REAL && !param_is_size(p);
}

int32_t param_few_count(const param *p) {
    return p->kind == PARAM_CHOICE ? choice_count(p) : (int32_t)(p->highest - p->lowest) + 1;
}

bool param_is_dimension(const param *p) {
    return param_is_size(p) && p->flags & PARAM_HEADLINE && p->flags & PARAM_RECIPE;
}

/* From `value` to twice or half of it, in small steps as often as in large ones. */
static double resized(double value, bool grows, uint64_t key) {
    const double reach = random_below(key, 1, 2) ? fabs(value) / (grows ? 1 : 2) : 3;
    const double step = 1 + floor(random_unit(key, 2) * reach);
    return grows ? value + step : value > 0 ? fmax(value - step, 1) : value;
}

static double drawn(const param *p, double value, variation kind, uint64_t key) {
    if (p->kind == PARAM_CHOICE)
        return (double)random_below(key, 0, param_is_recipe_list(p) ? 2 : choice_count(p));
    if (param_is_size(p))
        value = resized(value, kind == VARY_LARGER || (kind != VARY_SMALLER && random_below(key, 0, 2)), key);
    else if (p->kind == PARAM_INTEGER)
        value = p->lowest + (double)random_below(key, 0, (int64_t)(p->highest - p->lowest) + 1);
    else /* in eighths, which keep ids short and exact arithmetic exact */
        value = (value == 0 ? 8 : value) * (double)(4 + random_below(key, 0, 13)) / 8;
    return fmin(fmax(value, p->lowest), p->highest);
}

static bool is_near(const test_case *c, const test_case *other) {
    if (case_refuse(other).code != CVP_OK)
        return false;
    const double ratio = (case_work(other) + FREE_WORK) / (case_work(c) + FREE_WORK);
    return ratio <= WORK_FACTOR && ratio >= 1.0 / WORK_FACTOR;
}

static test_case with_other_settings(const test_case *c, variation kind, uint64_t key) {
    test_case changed = *c, next;
    for (int32_t i = 0; c->suite->params[i].key; i++) {
        const param *p = &c->suite->params[i];
        const bool is_meant = !(p->flags & PARAM_RECIPE) && (kind == VARY_SETTINGS || p->kind == PARAM_REAL);
        if (is_meant && case_vary_one(&changed, i, VARY_SETTINGS, random_key(key, p->key), &next) && is_near(c, &next))
            changed = next;
    }
    return changed;
}

test_case case_vary_by(const test_case *c, variation kind, uint64_t key) {
    test_case reseeded = *c;
    reseeded.seed = (uint32_t)(1 + random_below(key, 0, 999999));
    reseeded.seed += reseeded.seed == c->seed;
    reseeded.drill = DRILL_NONE;
    if (kind == VARY_SETTINGS || kind == VARY_VALUES)
        return with_other_settings(&reseeded, kind, key);

    for (int32_t attempt = 0; kind != VARY_DATA && attempt < ATTEMPTS; attempt++) {
        const uint64_t draws = random_bits(random_key(key, "attempt"), (uint64_t)attempt);
        /* Later attempts change less, for the suites that accept few combinations. */
        const double share = 0.9 * (1 - 0.8 * attempt / ATTEMPTS);
        test_case other = reseeded;
        for (int32_t i = 0; c->suite->params[i].key; i++) {
            const param *p = &c->suite->params[i];
            if (param_is_size(p) && p->flags & PARAM_HEADLINE && !isnan(c->values[i]) &&
                random_unit(draws, (uint64_t)i) < share)
                other.values[i] = drawn(p, c->values[i], kind, random_key(draws, p->key));
        }
        if (!case_equals(&other, &reseeded) && is_near(c, &other))
            return other;
    }
    return reseeded;
}

bool case_vary_one(const test_case *c, int32_t index, variation direction, uint64_t key, test_case *other) {
    *other = *c;
    for (uint64_t attempt = 0; attempt < ATTEMPTS && !isnan(c->values[index]); attempt++) {
        other->values[index] = drawn(&c->suite->params[index], c->values[index], direction, random_bits(key, attempt));
        if (!case_equals(other, c) && is_near(c, other))
            return true;
    }
    return false;
}
