#include "harness/engine/cases/shrink.h"

#include <math.h>

#include "harness/engine/cases/param.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/cases/vary.h"

/* Another id has other data, so a fault that depends on the data may need a few draws to show again. */
enum { SEEDS_TRIED = 3 };

typedef struct search {
    test_case best;
    case_attempt try_case;
    void *context;
    bool has_given_up;
} search;

static bool adopt(search *s, test_case candidate) {
    test_case valid;
    if (case_parse(case_format(&candidate).text, &valid).code != CVP_OK || case_work(&valid) > case_work(&s->best))
        return false;
    for (uint32_t seed = 0; seed < SEEDS_TRIED && !s->has_given_up; seed++) {
        valid.seed = seed;
        const attempt result = s->try_case(s->context, &valid);
        s->has_given_up = result == ATTEMPT_GIVE_UP;
        if (result == ATTEMPT_FAILED) {
            s->best = valid;
            return true;
        }
    }
    return false;
}

static bool adopt_value(search *s, int32_t index, double value) {
    test_case candidate = s->best;
    candidate.values[index] = value;
    return adopt(s, candidate);
}

/* Steps of falling size, not a bisection: faults come and go with a size's remainder. */
static bool lower(search *s, int32_t index, double least) {
    bool changed = false;
    if (s->best.values[index] > least && adopt_value(s, index, least))
        return true;
    for (int32_t power = ilogb(fmax(s->best.values[index], 1)); power >= 0; power--)
        if (s->best.values[index] - ldexp(1, power) > least)
            changed |= adopt_value(s, index, s->best.values[index] - ldexp(1, power));
    return changed;
}

static bool is_default(const param *p, double value) {
    return value == param_default(p) || (isnan(value) && isnan(param_default(p)));
}

/* Once only, since a default may be larger than the lowered value. */
static void drop_options(search *s) {
    const param *params = s->best.suite->params;
    for (int32_t i = 0; params[i].key; i++)
        if (!(params[i].flags & PARAM_HEADLINE) && !is_default(&params[i], s->best.values[i]))
            adopt_value(s, i, param_default(&params[i]));
    test_case plain = s->best;
    plain.layout = LAYOUT_CONTIGUOUS;
    if (s->best.layout != plain.layout)
        adopt(s, plain);
}

static bool lower_all(search *s) {
    const param *params = s->best.suite->params;
    bool changed = false;
    /* An empty matrix is a case of its own kind, and seldom the same fault. */
    for (int32_t i = 0; params[i].key; i++)
        if (params[i].kind == PARAM_INTEGER &&
            (params[i].flags & PARAM_HEADLINE || !is_default(&params[i], s->best.values[i])))
            changed |= lower(s, i, fmax(params[i].lowest, 1));
    return changed;
}

test_case shrink_case(const test_case *failing, case_attempt try_case, void *context) {
    if (failing->files)
        return *failing;
    search s = {*failing, try_case, context, false};
    lower_all(&s);
    drop_options(&s);
    while (lower_all(&s))
        continue;
    return s.best;
}
