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
} values_met;

typedef struct axis_record {
    values_met taken, declined;
} axis_record;

typedef struct tested_variant {
    char name[NAME_SIZE];
    int64_t taken;
    axis_record *axes;
} tested_variant;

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
    met->least = fmin(met->least, value);
    met->most = fmax(met->most, value);
}

void tested_add(tested_domains *t, const test_case *c, const char *variant, bool is_declined) {
    /* An empty mask is no mask, so an empty case may be taken with options that no other is. */
    if (case_values(c) == 0 && !is_declined)
        return;
    tested_variant *v = variant_of(t, suite_index(c->suite), variant);
    v->taken += !is_declined;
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
        differs = taken->divisor > 1 || declined->most > 1.5 * taken->most || declined->least < taken->least - 1;
    }
    return differs ? shown : (value_set){0};
}

static short_text describe(const suite *routine, const tested_variant *v) {
    domain *d = allocate(1, sizeof *d);
    d->suite = routine;
    for (int32_t axis = 0; v->taken > 0 && v->axes[0].declined.first.count > 0 && suite_axis(routine, axis); axis++)
        d->sets[axis] = narrowed(suite_axis(routine, axis), &v->axes[axis]);
    const short_text text = domain_text(d);
    free(d);
    return text;
}

static void print_routine(const suite *routine, const tested_variant *variants, int32_t count, bool *has_heading) {
    short_text *texts = allocate(count, sizeof *texts);
    for (int32_t i = 0; i < count; i++)
        texts[i] = describe(routine, &variants[i]);
    for (int32_t i = 0; i < count; i++) {
        int32_t earlier = 0, alike = 0;
        for (int32_t other = 0; other < count; other++)
            *(other < i ? &earlier : &alike) += strcmp(texts[other].text, texts[i].text) == 0;
        if (!*texts[i].text || earlier > 0)
            continue;
        printf("%s  %s", *has_heading ? "" : "\nThe backend declined some cases, and was tested within these values:\n",
               routine->name);
        *has_heading = true;
        if (alike < count)
            printf(alike > 1 ? " (%s and %d more)" : " (%s)", variants[i].name, alike - 1);
        printf(", %" PRId64 " cases: %s\n", variants[i].taken, texts[i].text);
    }
    free(texts);
}

void tested_print(const tested_domains *t) {
    bool has_heading = false;
    for (int32_t i = 0; i < ROUTINE_COUNT; i++)
        print_routine(all_suites[i], t->variants[i], t->counts[i], &has_heading);
}

void tested_free(tested_domains *t) {
    for (int32_t i = 0; i < ROUTINE_COUNT; i++) {
        for (int32_t v = 0; v < t->counts[i]; v++)
            free(t->variants[i][v].axes);
        free(t->variants[i]);
    }
}
