#include "harness/tuning/table_file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/engine/cases/suite.h"
#include "harness/formats/csv.h"

typedef struct table_writer {
    FILE *stream;
    const char *keys[CVP_MOST_FEATURES];
    int32_t key_count;
    int32_t cost_columns;
    int64_t rules;
} table_writer;

static int32_t axis_named(const tune_set *set, const char *key) {
    for (int32_t axis = 0; axis < set->axis_count; axis++)
        if (strcmp(set->axes[axis].key, key) == 0)
            return axis;
    return -1;
}

/* Whether the extent has every text that the routine takes, so that its cell can stay empty. */
static bool has_every_text(const tune_set *set, int32_t axis, extent e) {
    for (const param *p = set->points[0].c.suite->params; p->key; p++)
        if (p->choices && strcmp(p->key, set->axes[axis].key) == 0)
            return p->choices[__builtin_popcount(e.texts)] == NULL;
    return false;
}

static short_text cell_text(const tune_set *set, int32_t axis, extent e) {
    short_text cell = {""};
    if (e.texts) {
        if (!has_every_text(set, axis, e))
            append_text(cell.text, sizeof cell.text, "%s", set->axes[axis].texts[__builtin_ctz(e.texts)]);
        return cell;
    }
    if (isfinite(e.least))
        append_text(cell.text, sizeof cell.text, "%.0f", e.least);
    if (e.least != e.most && (isfinite(e.least) || isfinite(e.most)))
        append_text(cell.text, sizeof cell.text, "..");
    if (e.least != e.most && isfinite(e.most))
        append_text(cell.text, sizeof cell.text, "%.0f", e.most);
    return cell;
}

static void put_rule(table_writer *w, const tune_set *set, const region *r, int32_t variant) {
    csv_row row = {.stream = w->stream};
    csv_put_text(&row, set->routines);
    for (int32_t i = 0; i < w->key_count; i++) {
        const int32_t axis = axis_named(set, w->keys[i]);
        csv_put_text(&row, axis < 0 ? "" : cell_text(set, axis, r->along[axis]).text);
    }
    csv_put_text(&row, set->variants[variant]);
    for (int32_t i = 0; i < w->cost_columns; i++)
        csv_put_text(&row, "");
    csv_end_row(&row);
    w->rules++;
}

static bool texts_were_swept(const tune_set *set, region r) {
    for (int32_t axis = 0; axis < set->axis_count; axis++)
        r.along[axis] = (extent){-HUGE_VAL, HUGE_VAL, r.along[axis].texts};
    for (int64_t i = 0; i < set->count; i++)
        if (region_holds(set, &r, &set->points[i]))
            return true;
    return false;
}

/* A cell holds one text, so a set of them takes a row each. */
static void put_region(table_writer *w, const tune_set *set, region r, int32_t axis) {
    while (axis < set->axis_count && (!r.along[axis].texts || has_every_text(set, axis, r.along[axis])))
        axis++;
    if (axis < set->axis_count) {
        for (uint32_t rest = r.along[axis].texts; rest; rest &= rest - 1) {
            r.along[axis].texts = 1U << __builtin_ctz(rest);
            put_region(w, set, r, axis + 1);
        }
    } else if (texts_were_swept(set, r)) {
        const policy p = set->policies[r.choice];
        put_rule(w, set, &r, p.first);
        if (p.second != TUNE_DEFAULT)
            put_rule(w, set, &r, p.second);
    }
}

static void add_keys(table_writer *w, const tuning *t) {
    for (int32_t axis = 0; axis < t->set->axis_count; axis++) {
        bool is_new = false;
        for (int64_t i = 0; i < t->count; i++)
            is_new |= *cell_text(t->set, axis, t->regions[i].along[axis]).text != '\0';
        for (int32_t i = 0; i < w->key_count; i++)
            is_new &= strcmp(w->keys[i], t->set->axes[axis].key) != 0;
        if (is_new && w->key_count < CVP_MOST_FEATURES)
            w->keys[w->key_count++] = t->set->axes[axis].key;
    }
}

static void put_costs(const table_writer *w, const cvp_costs *costs, cvp_operation operation) {
    csv_row row = {.stream = w->stream};
    for (int32_t i = 0; i < w->key_count + 2; i++) /* with the routine and the variant */
        csv_put_text(&row, "");
    csv_put_text(&row, cvp_operation_name(operation));
    for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++)
        csv_put_number(&row, costs->ns[operation][limit], MEASURED_DIGITS);
    csv_end_row(&row);
}

int64_t put_table(FILE *stream, const tuning *tunings, int64_t count, const cvp_costs *costs) {
    table_writer w = {.stream = stream, .cost_columns = costs ? 1 + CVP_LIMIT_COUNT : 0};
    for (int64_t i = 0; i < count; i++)
        add_keys(&w, &tunings[i]);
    csv_row header = {.stream = stream};
    csv_put_text(&header, "routine");
    for (int32_t i = 0; i < w.key_count; i++)
        csv_put_text(&header, w.keys[i]);
    csv_put_text(&header, "variant");
    if (costs)
        csv_put_text(&header, CVP_OPERATION_COLUMN);
    for (cvp_limit limit = 0; costs && limit < CVP_LIMIT_COUNT; limit++)
        csv_put_text(&header, cvp_cost_column(limit));
    csv_end_row(&header);
    for (const tuning *t = tunings; t < tunings + count; t++)
        for (int64_t i = 0; i < t->count; i++)
            put_region(&w, t->set, t->regions[i], 0);
    for (cvp_operation operation = 0; costs && operation < CVP_OPERATION_COUNT; operation++)
        if (cvp_knows_cost(costs, operation))
            put_costs(&w, costs, operation);
    return w.rules;
}

static void put_limits(FILE *stream, const tune_axis *axis, extent e, extent swept) {
    fputs(axis->key, stream);
    const char *before = " is ";
    for (int32_t i = 0; i < axis->text_count; i++) {
        if (e.texts >> i & 1) {
            fprintf(stream, "%s%s", before, axis->texts[i]);
            before = " or ";
        }
    }
    if (e.texts)
        return;
    if (e.least == e.most)
        fprintf(stream, " is %.0f", e.least);
    else if (e.least == swept.least)
        fprintf(stream, " is up to %.0f", e.most);
    else if (e.most == swept.most)
        fprintf(stream, " is over %.0f", e.least - 1);
    else
        fprintf(stream, " is %.0f to %.0f", e.least, e.most);
}

static void put_swept_range(FILE *stream, const tuning *t) {
    bool begun = false;
    for (int32_t axis = 0; axis < t->set->axis_count; axis++) {
        const extent e = t->swept.along[axis];
        if (!e.texts && !isfinite(e.least) && !isfinite(e.most))
            continue;
        fputs(begun ? ", " : "  the rules hold only in the swept range: ", stream);
        put_limits(stream, &t->set->axes[axis], e, (extent){-HUGE_VAL, HUGE_VAL, 0});
        begun = true;
    }
    fputs(begun ? "\n" : "", stream);
}

static void put_regions(FILE *stream, const tuning *t, const char *indent) {
    const tune_set *set = t->set;
    for (const region *r = t->regions; r < t->regions + t->count; r++) {
        const policy p = set->policies[r->choice];
        fprintf(stream, "%s%s", indent, set->variants[p.first]);
        if (p.second != TUNE_DEFAULT)
            fprintf(stream, " (else %s)", set->variants[p.second]);
        bool limited = false;
        for (int32_t axis = 0; axis < set->axis_count; axis++) {
            const extent e = r->along[axis], swept = t->swept.along[axis];
            if (e.least == swept.least && e.most == swept.most && e.texts == swept.texts)
                continue;
            fputs(limited ? ", " : " where ", stream);
            put_limits(stream, &set->axes[axis], e, swept);
            limited = true;
        }
        fputs(limited ? "\n" : " throughout the swept range\n", stream);
    }
}

void put_outline(FILE *stream, const tuning *t) {
    fputs("  the crossovers, in outline:\n", stream);
    put_regions(stream, t, "    ");
}

void put_thresholds(FILE *stream, const tuning *t) {
    if (t->count > 0)
        put_swept_range(stream, t);
    put_regions(stream, t, "  ");
    fprintf(stream, "  the default %s\n", t->count > 0 ? "elsewhere" : "everywhere");
}

void put_regret_heading(FILE *stream) {
    fprintf(stream, "  %-26s %6s %7s %9s\n", "time over the best:", "mean", "worst", "over 1.25");
}

void put_regret(FILE *stream, const char *label, regret_summary summary) {
    fprintf(stream, "  %-26s %6.3f %7.2f %9" PRId64 "\n", label, regret_mean_ratio(&summary), exp(summary.worst_log),
            summary.large);
}
