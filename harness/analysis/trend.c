#include "harness/analysis/trend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/analysis/steps.h"
#include "harness/engine/memory.h"

/* After this many runs a slowdown has been accepted, or ignored for good. */
enum { RECENT_RUNS = 30 };

/* Whether the series is in one of its device's latest runs. */
static bool goes_on(const history *h, const history_series *s) {
    int32_t missed = 0;
    for (int32_t run = s->points[s->count - 1].run + 1; run < h->run_count; run++)
        missed += strcmp(run_file_value(&h->runs[run].facts, "device"), s->device) == 0;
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

trend trend_of(const history *h) {
    spread *spreads = allocate(h->series_count, sizeof(spread));
    for (int64_t i = 0; i < h->series_count; i++)
        spreads[i] = spread_of(h->series[i].points, h->series[i].count);
    pool_spreads(spreads, h->series_count);

    trend t = {0};
    stretch *stretches = allocate(h->run_count, sizeof(stretch));
    for (int64_t i = 0; i < h->series_count; i++) {
        if (h->series[i].count < FEWEST_TREND_RUNS)
            continue;
        t.judged++;
        const int32_t count = find_stretches(h->series[i].points, h->series[i].count, spreads[i], stretches);
        for (int32_t k = 1; k < count; k++)
            add_change(&t, h, i, stretches[k - 1], stretches[k]);
    }
    free(stretches);
    free(spreads);
    return t;
}

void trend_free(trend *t) {
    free(t->changes);
    *t = (trend){0};
}
