#include "harness/cli/tested.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/outcome.h"
#include "harness/engine/cases/domain.h"
#include "harness/engine/cases/vary.h"

/* More different numbers than this are shown as a range. So many choices are ways to make data, which no backend sees.
 */
enum { MOST_LISTED = 8 };

typedef struct values_met {
    value_set first; /* as many different ones as a set holds */
    double least, most;
    int64_t divisor; /* of the differences between whole ones */
    bool has_unset;
} values_met;

typedef struct axis_record {
    values_met taken, declined;
} axis_record;

typedef struct tested_variant {
    char name[NAME_SIZE];
    int64_t taken;
    axis_record *axes;
    int64_t *declined, declined_count; /* places in the list that the variants share */
} tested_variant;

typedef struct description {
    char values[CASE_MAX_AXES * sizeof(short_text)]; /* empty if there is nothing to say */
    int64_t declined;                                /* of the cases that have those values */
} description;

static tested_variant *variant_of(tested_domains *t, int32_t routine, const char *name) {
    for (int32_t i = 0; i < t->counts[routine]; i++)
        if (strcmp(t->variants[routine][i].name, name) == 0)
            return &t->variants[routine][i];
    t->variants[routine] = grow(t->variants[routine], t->counts[routine], sizeof(tested_variant));
    tested_variant *added = &t->variants[routine][t->counts[routine]++];
    *added = (tested_variant){.axes = allocate(CASE_MAX_AXES, sizeof(axis_record))};
    append_text(added->name, sizeof added->name, "%s", name);
    return added;
}

static void note(values_met *met, double value) {
    if (met->first.count == 0)
        met->least = met->most = value;
    if (met->first.count == 0 || !value_set_holds(&met->first, value))
        value_set_add_one(&met->first, value);
    if (fabs(value - met->least) < 0x1p53)
        met->divisor = common_divisor(met->divisor, (int64_t)fabs(value - met->least));
    met->has_unset |= isnan(value) != 0;
    met->least = fmin(met->least, value);
    met->most = fmax(met->most, value);
}

static void note_decline(case_list *shared, tested_variant *v, const test_case *c) {
    if (shared->count == 0 || !case_equals(c, &shared->cases[shared->count - 1]))
        case_list_add(shared, c);
    v->declined = grow(v->declined, v->declined_count, sizeof *v->declined);
    v->declined[v->declined_count++] = shared->count - 1;
}

void tested_add(tested_domains *t, const test_case *c, const char *variant, bool is_declined) {
    /* An empty mask is no mask, so an empty case may be taken with options that no other is. */
    if (case_values(c) == 0 && !is_declined)
        return;
    tested_variant *v = variant_of(t, suite_index(c->suite), variant);
    v->taken += !is_declined;
    if (is_declined)
        note_decline(&t->declined, v, c);
    for (int32_t axis = 0; suite_axis(c->suite, axis); axis++)
        note(is_declined ? &v->axes[axis].declined : &v->axes[axis].taken, case_on_axis(c, axis));
}

static int rising(const void *a, const void *b) {
    const double first = ((const value_span *)a)->first, second = ((const value_span *)b)->first;
    return isnan(first) || first < second ? -1 : first != second;
}

/* Empty if the axis does not tell the declined cases from the others. A range may fall a little short of a declined
 * value by chance, so only a wide gap counts, or a step. */
static value_set narrowed(const param *p, const axis_record *r) {
    const values_met *taken = &r->taken, *declined = &r->declined;
    value_set shown = taken->first;
    qsort(shown.spans, (size_t)shown.count, sizeof *shown.spans, rising);
    bool differs = false;
    if (shown.count <= MOST_LISTED) {
        for (int32_t i = 0; i < declined->first.count; i++)
            differs |= !value_set_holds(&shown, declined->first.spans[i].first);
    } else if (p->kind == PARAM_INTEGER) {
        shown = (value_set){1, {{taken->least, taken->most, (double)taken->divisor}}};
        if (taken->has_unset)
            value_set_add_one(&shown, (double)NAN);
        differs = taken->divisor > 1 || declined->most > 1.5 * taken->most || declined->least < taken->least - 1;
    }
    return differs ? shown : (value_set){0};
}

/* A rule such as "square" or "a power of two" shows only in the cases that are declined within the values. */
static void describe(const tested_domains *t, const suite *routine, const tested_variant *v, description *said) {
    if (v->taken == 0 || v->declined_count == 0)
        return;
    domain *all = allocate(1, sizeof *all), *one = allocate(1, sizeof *one);
    for (int32_t axis = 0; suite_axis(routine, axis); axis++) {
        *one = (domain){.suite = routine};
        all->sets[axis] = one->sets[axis] = narrowed(suite_axis(routine, axis), &v->axes[axis]);
        if (one->sets[axis].count > 0)
            append_text(said->values, sizeof said->values, "%s%s", *said->values ? "," : "", domain_text(one).text);
    }
    for (int64_t i = 0; i < v->declined_count; i++)
        said->declined += domain_holds(all, &t->declined.cases[v->declined[i]]);
    if (!*said->values && said->declined > v->taken)
        append_text(said->values, sizeof said->values, "all values");
    free(one);
    free(all);
}

static void print_routine(const tested_domains *t, int32_t index, bool *has_heading) {
    const tested_variant *variants = t->variants[index];
    const int32_t count = t->counts[index];
    description *said = allocate(count, sizeof *said);
    for (int32_t i = 0; i < count; i++)
        describe(t, all_suites[index], &variants[i], &said[i]);
    for (int32_t i = 0; i < count; i++) {
        int32_t earlier = 0, alike = 0;
        for (int32_t other = 0; other < count; other++)
            *(other < i ? &earlier : &alike) += strcmp(said[other].values, said[i].values) == 0;
        if (!*said[i].values || earlier > 0)
            continue;
        printf("%s  %s", *has_heading ? "" : "\nThe backend declined some cases, and was tested within these values:\n",
               all_suites[index]->name);
        *has_heading = true;
        if (alike < count)
            printf(alike > 1 ? " (%s and %d more)" : " (%s)", variants[i].name, alike - 1);
        printf(", %" PRId64 " cases: %s", variants[i].taken, said[i].values);
        if (said[i].declined > 0)
            printf("; %" PRId64 " more within them were declined", said[i].declined);
        putchar('\n');
    }
    free(said);
}

void tested_print(const tested_domains *t) {
    bool has_heading = false;
    for (int32_t i = 0; i < ROUTINE_COUNT; i++)
        print_routine(t, i, &has_heading);
}

void tested_free(tested_domains *t) {
    for (int32_t i = 0; i < ROUTINE_COUNT; i++) {
        for (int32_t v = 0; v < t->counts[i]; v++) {
            free(t->variants[i][v].axes);
            free(t->variants[i][v].declined);
        }
        free(t->variants[i]);
    }
    free(t->declined.cases);
}
