#include "harness/tuning/tune_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/suite.h"
#include "harness/tuning/tuned_as.h"

/* With this weight on its square, a regret of 25% costs as much as ten of 5%. The cap keeps one wild time from shaping
 * the whole tree. */
static const double SQUARE_WEIGHT = 10, MOST_REGRET = 1.5;

static tune_set *set_of(tune_sets *sets, const suite *routine) {
    const char *family = tuned_as(routine);
    for (tune_set *set = sets->items; set < sets->items + sets->count; set++)
        if (strcmp(set->family, family) == 0)
            return set;
    sets->items = grow(sets->items, sets->count, sizeof(tune_set));
    sets->items[sets->count] = (tune_set){.family = family, .variants = {AUTO_VARIANT}, .variant_count = 1};
    return &sets->items[sets->count++];
}

static tune_point *point_of(tune_set *set, const test_case *c) {
    for (int64_t i = set->count - 1; i >= 0; i--)
        if (case_equals(&set->points[i].c, c))
            return &set->points[i];
    set->points = grow(set->points, set->count, sizeof(tune_point));
    set->points[set->count] = (tune_point){.c = *c};
    return &set->points[set->count++];
}

cvp_status tune_sets_add(tune_sets *sets, const test_case *c, const char *variant, verdict judged, median ns) {
    tune_set *set = set_of(sets, c->suite);
    int32_t v = 0;
    while (v < set->variant_count && strcmp(set->variants[v], variant) != 0)
        v++;
    if (v == TUNE_MOST_VARIANTS)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s has more than %d variants to tune", set->family, TUNE_MOST_VARIANTS - 1);
    if (v == set->variant_count)
        append_text(set->variants[set->variant_count++], NAME_SIZE, "%s", variant);
    set->failed[v] |= is_fault(judged);
    reading *r = &point_of(set, c)->readings[v];
    *r = (reading){.unsupported = judged == VERDICT_UNSUPPORTED};
    if (judged == VERDICT_PASS && ns.value > 0)
        r->ns = (median){.value = ns.value,
                         .low = ns.low > 0 ? ns.low : ns.value,
                         .high = isfinite(ns.high) ? fmax(ns.high, ns.value) : ns.value};
    return cvp_ok();
}

void tune_sets_bar(tune_sets *sets, const suite *routine, const char *variant) {
    for (tune_set *set = sets->items; set < sets->items + sets->count; set++)
        for (int32_t v = 0; v < set->variant_count; v++)
            set->failed[v] |= strcmp(set->family, tuned_as(routine)) == 0 && strcmp(set->variants[v], variant) == 0;
}

void tune_sets_free(tune_sets *sets) {
    for (int64_t i = 0; i < sets->count; i++) {
        free(sets->items[i].points);
        free(sets->items[i].policies);
        free(sets->items[i].losses);
    }
    free(sets->items);
    *sets = (tune_sets){0};
}

static void keep_timed_points(tune_set *set) {
    int64_t kept = 0;
    for (tune_point *p = set->points; p < set->points + set->count; p++) {
        p->best_ns = p->best_high_ns = HUGE_VAL;
        for (int32_t v = TUNE_DEFAULT + 1; v < set->variant_count; v++) {
            if (!set->failed[v] && p->readings[v].ns.value > 0) {
                p->best_ns = fmin(p->best_ns, p->readings[v].ns.value);
                p->best_high_ns = fmin(p->best_high_ns, p->readings[v].ns.high);
            }
        }
        if (isfinite(p->best_ns))
            set->points[kept++] = *p;
    }
    set->count = kept;
}

static void name_routines(tune_set *set, bool with_unswept) {
    for (const suite *const *s = all_suites; *s; s++) {
        bool served = with_unswept && (*s)->tuned_with && strcmp((*s)->tuned_with, set->family) == 0;
        for (int64_t i = 0; i < set->count; i++)
            served |= set->points[i].c.suite == *s;
        if (served)
            append_text(set->routines, sizeof set->routines, "%s%s", *set->routines ? " " : "", (*s)->name);
    }
}

/* NaN if the features do not fit the axis. */
static double position_on(tune_axis *axis, const cvp_features *features) {
    for (const cvp_feature *f = features->items; f < features->items + features->count; f++) {
        if (strcmp(f->key, axis->key) != 0)
            continue;
        if (!f->text)
            return f->number >= 0 && f->number < 0x1p53 && f->number == floor(f->number) ? f->number : (double)NAN;
        int32_t i = 0;
        while (i < axis->text_count && strcmp(axis->texts[i], f->text) != 0)
            i++;
        if (i == axis->text_count && i < TUNE_MOST_TEXTS)
            axis->texts[axis->text_count++] = f->text;
        return i < TUNE_MOST_TEXTS ? i : (double)NAN;
    }
    return (double)NAN;
}

static void find_axes(tune_set *set) {
    const cvp_features first = case_features(&set->points[0].c);
    for (int32_t f = 0; f < first.count; f++) {
        tune_axis *axis = &set->axes[set->axis_count];
        *axis = (tune_axis){.key = first.items[f].key};
        bool usable = true;
        for (tune_point *p = set->points; usable && p < set->points + set->count; p++) {
            const cvp_features features = case_features(&p->c);
            p->at[set->axis_count] = position_on(axis, &features);
            usable = !isnan(p->at[set->axis_count]);
        }
        set->axis_count += usable;
    }
}

static void list_policies(tune_set *set) {
    bool partial[TUNE_MOST_VARIANTS] = {false};
    for (int64_t i = 0; i < set->count; i++)
        for (int32_t v = 0; v < set->variant_count; v++)
            partial[v] |= set->points[i].readings[v].unsupported;
    set->policies = allocate(set->variant_count * set->variant_count, sizeof(policy));
    for (int32_t v = 0; v < set->variant_count; v++)
        if (v == TUNE_DEFAULT || !set->failed[v])
            set->policies[set->policy_count++] = (policy){v, TUNE_DEFAULT};
    set->plain_count = set->policy_count;
    for (int32_t a = 1; a < set->plain_count; a++)
        for (int32_t b = 1; partial[set->policies[a].first] && b < set->plain_count; b++)
            if (a != b)
                set->policies[set->policy_count++] = (policy){set->policies[a].first, set->policies[b].first};
}

const reading *policy_reading(policy p, const reading *readings) {
    return &readings[!readings[p.first].unsupported    ? p.first
                     : !readings[p.second].unsupported ? p.second
                                                       : TUNE_DEFAULT];
}

double policy_regret(policy p, const tune_point *point) {
    const double ns = policy_reading(p, point->readings)->ns.value;
    return ns > 0 ? fmax(log(ns / point->best_ns), 0) : MOST_REGRET;
}

double loss_of_regret(double regret) {
    const double capped = fmin(fmax(regret, 0), MOST_REGRET);
    return capped + SQUARE_WEIGHT * capped * capped;
}

/* Only the regret that noise cannot explain costs anything. */
static double loss_of(policy p, const tune_point *point) {
    const median ns = policy_reading(p, point->readings)->ns;
    const double sure = ns.value > 0 ? log(ns.low / point->best_high_ns) : MOST_REGRET;
    return loss_of_regret(fmin(policy_regret(p, point) - TUNE_LEAST_NOISE, sure));
}

void tune_set_weigh(tune_set *set) {
    for (int64_t i = 0; i < set->count; i++)
        for (int32_t p = 0; p < set->policy_count; p++)
            set->losses[i * set->policy_count + p] = loss_of(set->policies[p], &set->points[i]);
}

void tune_set_prepare(tune_set *set, bool with_unswept) {
    keep_timed_points(set);
    if (set->count == 0)
        return;
    name_routines(set, with_unswept);
    find_axes(set);
    list_policies(set);
    set->losses = allocate(set->count * set->policy_count, sizeof(double));
    tune_set_weigh(set);
}
