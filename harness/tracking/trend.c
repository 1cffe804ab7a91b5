#include "harness/tracking/trend.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/tracking/odd_runs.h"
#include "harness/tracking/steps.h"

/* After this many runs a slowdown has been accepted, or ignored for good. */
enum { RECENT_RUNS = 30 };

enum { PLAIN_RUN_WEIGHT = 3, CHANGED_RUN_WEIGHT = 15 };

/* Whether the series is in one of its card's latest runs. */
static bool goes_on(const history *h, const history_series *s) {
    return h->cards[s->card].run_count - h->standings[s->points[s->count - 1].run].place <= FEWEST_LEVEL_RUNS;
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

/* A step is likelier where the environment changed. */
static double *weigh_runs(const history *h) {
    double *weights = allocate(h->run_count, sizeof(double));
    for (int32_t run = 0; run < h->run_count; run++) {
        const int32_t previous = h->standings[run].previous;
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

    const history usual = with_odd_runs_evened(h, spreads);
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
