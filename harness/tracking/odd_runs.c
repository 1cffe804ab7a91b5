#include "harness/tracking/odd_runs.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"

/* A run is odd as a whole by the word of this many series or more. */
enum { FEWEST_WITNESSES = 10 };
static const double ODD_DEVIATIONS = 1.25;

/* Of a time's distance from the mean of its neighbours, the median is 0.83 deviations. */
static const double WIDEST_EVEN_SCATTER = 1.1;

typedef struct run_excess {
    int64_t members, lean;
    double *values, *deviations; /* only of an odd run: each time's logarithm less its neighbours', and its spread */
    int32_t count;
    double factor; /* NaN if the run is to be left out */
} run_excess;

static bool is_odd(const run_excess *run) {
    return run->members >= FEWEST_WITNESSES && 2 * llabs(run->lean) > run->members;
}

/* The next point, or for the newest the last but two. */
static double other_neighbour(const history_series *s, const history_point *p) {
    return p + 1 < s->points + s->count ? p[1].ns : p[-2].ns;
}

static void count_leanings(run_excess *runs, const history_series *s, spread noise) {
    const double factor = exp(ODD_DEVIATIONS * noise.deviation);
    for (const history_point *p = s->points + 1; noise.freedom > 0 && p < s->points + s->count; p++) {
        const double other = other_neighbour(s, p);
        runs[p->run].members++;
        runs[p->run].lean += (p->ns > factor * fmax(p[-1].ns, other)) - (factor * p->ns < fmin(p[-1].ns, other));
    }
}

static void gather_excesses(run_excess *runs, const history_series *s, spread noise) {
    for (const history_point *p = s->points + 1; noise.freedom > 0 && p < s->points + s->count; p++) {
        run_excess *run = &runs[p->run];
        if (!is_odd(run))
            continue;
        if (!run->values) {
            run->values = allocate(run->members, sizeof(double));
            run->deviations = allocate(run->members, sizeof(double));
        }
        run->values[run->count] = log(p->ns / sqrt(p[-1].ns * other_neighbour(s, p)));
        run->deviations[run->count++] = noise.deviation;
    }
}

static double common_factor(run_excess *run) {
    const double common = median_of(run->values, run->count).value;
    for (int32_t i = 0; i < run->count; i++)
        run->values[i] = fabs(run->values[i] - common) / run->deviations[i];
    return median_of(run->values, run->count).value < WIDEST_EVEN_SCATTER ? exp(common) : (double)NAN;
}

history with_odd_runs_evened(const history *h, const spread *spreads) {
    run_excess *runs = allocate(h->run_count, sizeof(run_excess));
    for (int64_t i = 0; i < h->series_count; i++)
        count_leanings(runs, &h->series[i], spreads[i]);
    for (int64_t i = 0; i < h->series_count; i++)
        gather_excesses(runs, &h->series[i], spreads[i]);
    for (run_excess *run = runs; run < runs + h->run_count; run++) {
        run->factor = run->count > 0 ? common_factor(run) : 1;
        free(run->values);
        free(run->deviations);
    }
    history usual = *h;
    usual.series = allocate(h->series_count, sizeof(history_series));
    for (int64_t i = 0; i < h->series_count; i++) {
        const history_series *all = &h->series[i];
        history_series *kept = &usual.series[i];
        *kept = (history_series){.card = all->card, .points = allocate(all->count, sizeof(history_point))};
        for (const history_point *p = all->points; p < all->points + all->count; p++)
            if (!isnan(runs[p->run].factor))
                kept->points[kept->count++] = (history_point){p->run, p->ns / runs[p->run].factor};
    }
    free(runs);
    return usual;
}
