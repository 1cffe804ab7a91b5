#include "harness/tracking/trend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/steps.h"

/* After this many runs a slowdown has been accepted, or ignored for good. */
enum { RECENT_RUNS = 30 };

/* A run is odd as a whole by the word of this many series or more. */
enum { FEWEST_WITNESSES = 10 };
static const double ODD_DEVIATIONS = 1.25;

enum { PLAIN_RUN_WEIGHT = 3, CHANGED_RUN_WEIGHT = 15 };

/* Whether the series is in one of its device's latest runs. */
static bool goes_on(const history *h, const history_series *s) {
    int32_t missed = 0;
    for (int32_t run = s->points[s->count - 1].run + 1; run < h->run_count; run++)
        missed += strcmp(device_of(&h->runs[run]), s->device) == 0;
    return missed < FEWEST_LEVEL_RUNS;
}

static void add_change(trend *t, const history *h, int64_t index, stretch before, stretch after) {
    const history_series *s = &h->series[index];
    change_point change = {.series = index,
                           .run = s->points[after.first].run,
                           .previous_run = s->points[after.first - 1].run,
                           .before_ns = exp(before.level),
                           .after_ns = exp(after.level),
                           .ratio = exp(after.level - before.level)};
    change.is_open =
        change.ratio > 1 && after.end == s->count && after.end - after.first <= RECENT_RUNS && goes_on(h, s);
    change.environment = environment_between(&h->runs[change.previous_run].facts, &h->runs[change.run].facts);
    t->changes = grow(t->changes, t->count, sizeof(change_point));
    t->changes[t->count++] = change;
}

/* The runs in which most series stand out, to the same side, from both of their neighbours. Free the flags. */
static bool *find_odd_runs(const history *h, const spread *spreads) {
    int64_t *members = allocate(h->run_count, sizeof(int64_t)), *lean = allocate(h->run_count, sizeof(int64_t));
    for (int64_t i = 0; i < h->series_count; i++) {
        const history_series *s = &h->series[i];
        const double factor = exp(ODD_DEVIATIONS * spreads[i].deviation);
        for (const history_point *p = s->points + 1; spreads[i].freedom > 0 && p < s->points + s->count - 1; p++) {
            members[p->run]++;
            lean[p->run] += (p->ns > factor * fmax(p[-1].ns, p[1].ns)) - (factor * p->ns < fmin(p[-1].ns, p[1].ns));
        }
    }
    bool *is_odd = allocate(h->run_count, sizeof(bool));
    for (int32_t run = 0; run < h->run_count; run++)
        is_odd[run] = members[run] >= FEWEST_WITNESSES && 2 * llabs(lean[run]) > members[run];
    free(lean);
    free(members);
    return is_odd;
}

/* Shares all but the series with `h`. */
static history without_odd_runs(const history *h, const spread *spreads) {
    bool *is_odd = find_odd_runs(h, spreads);
    history usual = *h;
    usual.series = allocate(h->series_count, sizeof(history_series));
    for (int64_t i = 0; i < h->series_count; i++) {
        const history_series *all = &h->series[i];
        history_series *kept = &usual.series[i];
        *kept = (history_series){.device = all->device, .points = allocate(all->count, sizeof(history_point))};
        for (int32_t k = 0; k < all->count; k++)
            if (!is_odd[all->points[k].run])
                kept->points[kept->count++] = all->points[k];
    }
    free(is_odd);
    return usual;
}

/* A step is likelier where the environment changed. */
static double *weigh_runs(const history *h) {
    double *weights = allocate(h->run_count, sizeof(double));
    for (int32_t run = 0; run < h->run_count; run++) {
        int32_t previous = run - 1;
        while (previous >= 0 && strcmp(device_of(&h->runs[previous]), device_of(&h->runs[run])) != 0)
            previous--;
        const bool changed =
            previous >= 0 && environment_between(&h->runs[previous].facts, &h->runs[run].facts).count > 0;
        weights[run] = changed ? CHANGED_RUN_WEIGHT : PLAIN_RUN_WEIGHT;
    }
    return weights;
}

static trend find_changes(const history *h, const spread *spreads, const double *weights, stretch *stretches) {
    trend t = {0};
    for (int64_t i = 0; i < h->series_count; i++) {
        const int32_t count =
            spreads[i].freedom > 0 ? find_stretches(&h->series[i], spreads[i], weights, stretches) : 0;
        t.judged += count > 0;
        for (int32_t k = 1; k < count; k++)
            add_change(&t, h, i, stretches[k - 1], stretches[k]);
    }
    return t;
}

/* One cause usually moves many series, so each step is placed again, with a weight for each step of the others. */
static void gather_changes(trend *t, const history *h, const spread *spreads, double *weights, stretch *stretches) {
    const trend first = *t;
    *t = (trend){.judged = first.judged};
    for (int64_t i = 0; i < first.count; i++)
        weights[first.changes[i].run]++;
    for (int64_t i = 0, end = 0; i < first.count; i = end) {
        const int64_t index = first.changes[i].series;
        for (; end < first.count && first.changes[end].series == index; end++)
            weights[first.changes[end].run]--;
        const int32_t count = find_stretches(&h->series[index], spreads[index], weights, stretches);
        for (int32_t k = 1; k < count; k++)
            add_change(t, h, index, stretches[k - 1], stretches[k]);
        for (int64_t own = i; own < end; own++)
            weights[first.changes[own].run]++;
    }
    free(first.changes);
}

trend trend_of(const history *h) {
    spread *spreads = allocate(h->series_count, sizeof(spread));
    stretch *stretches = allocate(h->run_count, sizeof(stretch));
    for (int64_t i = 0; i < h->series_count; i++)
        spreads[i] = spread_of(h->series[i].points, h->series[i].count);
    pool_spreads(spreads, h->series_count);

    const history usual = without_odd_runs(h, spreads);
    for (int64_t i = 0; i < h->series_count; i++) {
        const history_series *s = &usual.series[i];
        spreads[i] = s->count < FEWEST_TREND_RUNS ? (spread){0} : residual_spread(s, spreads[i], stretches);
    }
    pool_spreads(spreads, h->series_count);

    double *weights = weigh_runs(h);
    trend t = find_changes(&usual, spreads, weights, stretches);
    gather_changes(&t, &usual, spreads, weights, stretches);
    for (int64_t i = 0; i < h->series_count; i++)
        free(usual.series[i].points);
    free(usual.series);
    free(weights);
    free(stretches);
    free(spreads);
    return t;
}

void trend_free(trend *t) {
    free(t->changes);
    *t = (trend){0};
}
