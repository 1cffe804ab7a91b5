#include "harness/engine/cases/domain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/suite.h"

static const char *const LEFT_OUT = "unset";

bool value_set_add(value_set *set, value_span more) {
    if (set->count == MOST_SPANS)
        return false;
    set->spans[set->count++] = more;
    return true;
}

bool value_set_add_one(value_set *set, double value) {
    return value_set_add(set, (value_span){value, value, 0});
}

static bool add_range(value_set *set, const whole_range *r) {
    const int64_t last = r->last - (r->last - r->first) % r->step;
    if (!r->multiplies)
        return value_set_add(set, (value_span){(double)r->first, (double)last, (double)r->step});
    bool fits = value_set_add_one(set, (double)r->first);
    for (int64_t value = r->first; value <= r->last / r->step; value *= r->step)
        fits &= value_set_add_one(set, (double)(value * r->step));
    return fits;
}

cvp_status value_set_parse(value_set *set, const param *p, const char *text) {
    bool fits = false;
    double value = 0;
    if (strcmp(text, LEFT_OUT) == 0 && isnan(param_default(p))) {
        fits = value_set_add_one(set, (double)NAN);
    } else if (strstr(text, "..") && p->kind != PARAM_CHOICE) {
        whole_range r;
        CVP_TRY(range_parse(text, &r));
        CVP_TRY(param_parse(p, number_text((double)r.first).text, &value));
        CVP_TRY(param_parse(p, number_text((double)r.last).text, &value));
        fits = add_range(set, &r);
    } else {
        CVP_TRY(param_parse(p, text, &value));
        fits = value_set_add_one(set, value);
    }
    return fits ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "%s: has more than %d values or ranges", p->key, MOST_SPANS);
}

static double nearest_in(value_span s, double value) {
    if (isnan(s.first) || isnan(value))
        return s.first;
    const double within = fmin(fmax(value, s.first), s.last);
    return s.step > 0 ? s.first + s.step * rint((within - s.first) / s.step) : within;
}

bool value_set_holds(const value_set *set, double value) {
    for (const value_span *s = set->spans; s < set->spans + set->count; s++)
        if (isnan(value) ? isnan(s->first) : nearest_in(*s, value) == value)
            return true;
    return set->count == 0;
}

/* Lengthens the last span by a value of the same listed span, if it keeps the step. */
static bool lengthen(value_span *s, double value) {
    const bool keeps_step = s->step == 0 || value - s->last == s->step;
    if (keeps_step)
        *s = (value_span){s->first, value, value - s->last};
    return keeps_step;
}

bool value_set_narrow(value_set *set, const value_set *listed) {
    value_set shared = {0};
    for (const value_span *s = listed->spans; s < listed->spans + listed->count; s++) {
        const int32_t earlier = shared.count;
        const int64_t steps = s->step > 0 ? (int64_t)((s->last - s->first) / s->step) : 0;
        for (int64_t i = 0; i <= steps; i++) {
            const double value = s->first + (double)i * s->step;
            if (value_set_holds(set, value) &&
                (shared.count == earlier || !lengthen(&shared.spans[shared.count - 1], value)))
                value_set_add_one(&shared, value);
        }
    }
    if (shared.count > 0)
        *set = shared;
    return shared.count > 0 || listed->count == 0;
}

static cvp_status parse_items(char *items, bool needs_all, domain *d) {
    cvp_status lacking[CASE_MAX_AXES] = {0};
    int32_t axis = -1;
    for (bool is_first = true; items; is_first = false) {
        char *value = strsep(&items, ",/");
        if (strchr(value, '='))
            axis = suite_axis_named(d->suite, strsep(&value, "="));
        else if (is_first)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not of the form key=value", value);
        if (axis < 0)
            continue;
        const cvp_status added = value_set_parse(&d->sets[axis], suite_axis(d->suite, axis), value);
        if (needs_all || d->sets[axis].count == MOST_SPANS)
            CVP_TRY(added);
        lacking[axis] = added;
    }
    for (axis = 0; axis < CASE_MAX_AXES; axis++)
        if (d->sets[axis].count == 0)
            CVP_TRY(lacking[axis]);
    return cvp_ok();
}

static cvp_status parse(const suite *routine, const char *text, bool needs_all, domain *d) {
    *d = (domain){.suite = routine};
    char *items = format_text("%s", text);
    const cvp_status status = parse_items(items, needs_all, d);
    free(items);
    return status;
}

cvp_status domain_parse(const suite *routine, const char *text, domain *d) {
    return parse(routine, text, true, d);
}

cvp_status domain_parse_shared(const suite *routine, const char *text, domain *d) {
    return parse(routine, text, false, d);
}

bool domain_holds(const domain *d, const test_case *c) {
    for (int32_t axis = 0; suite_axis(c->suite, axis); axis++)
        if (!value_set_holds(&d->sets[axis], case_on_axis(c, axis)))
            return false;
    return true;
}

static double moved_into(const value_set *set, double value, uint64_t key) {
    const value_span s = set->spans[random_below(key, 0, set->count)];
    /* The nearest alone would put all that lies beyond a range on its edge. */
    if (s.first < s.last && (value < s.first || value > s.last) && random_below(key, 1, 4) != 0)
        value = s.first + fmod(fabs(value), s.last - s.first + 1);
    /* A thin case would become an empty one, and a kernel for whole vectors would meet no long column. */
    if (value > 0 && nearest_in(s, value) == 0)
        value = s.step;
    return nearest_in(s, value);
}

static void move_all(const domain *d, uint64_t key, test_case *c) {
    for (int32_t axis = 0; suite_axis(c->suite, axis); axis++)
        if (!value_set_holds(&d->sets[axis], case_on_axis(c, axis)))
            case_set_axis(c, axis, moved_into(&d->sets[axis], case_on_axis(c, axis), random_bits(key, (uint64_t)axis)));
}

bool domain_fit(const domain *d, uint64_t key, test_case *c) {
    move_all(d, key, c);
    if (c->suite->settle) {
        c->suite->settle(c);
        move_all(d, key, c);
    }
    return case_refuse(c).code == CVP_OK;
}

static void append_span(short_text *shown, const param *p, value_span s) {
    append_text(shown->text, sizeof shown->text, "%s", isnan(s.first) ? LEFT_OUT : param_format(p, s.first).text);
    if (s.last > s.first)
        append_text(shown->text, sizeof shown->text, "..%s", number_text(s.last).text);
    if (s.last > s.first && s.step > 1)
        append_text(shown->text, sizeof shown->text, ":%s", number_text(s.step).text);
}

short_text domain_text(const domain *d) {
    short_text shown = {""};
    for (int32_t axis = 0; suite_axis(d->suite, axis); axis++) {
        const param *p = suite_axis(d->suite, axis);
        for (int32_t i = 0; i < d->sets[axis].count; i++) {
            append_text(shown.text, sizeof shown.text, "%s%s%s", *shown.text ? "," : "", i ? "" : p->key, i ? "" : "=");
            append_span(&shown, p, d->sets[axis].spans[i]);
        }
    }
    return shown;
}
