#include "tests/analysis/simulation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/engine/cases/suite.h"
#include "harness/tracking/comparison.h"
#include "harness/tracking/trend.h"

enum { STEP_AGE = 5, STEP_GAP = 12, FIRST_STEP = 20 };

const scenario scenarios[] = {
    {"Gaussian, 1 to 3%", 0.01, 0.03, .outlier_share = 0.01},
    {"Gaussian, all 3%", 0.03, 0.03, .outlier_share = 0.01},
    {"t(3), 1 to 3%, untidy", 0.01, 0.03, 3, 0.02, .is_untidy = true},
    {"Gaussian, 1 to 3%, untidy, three steps", 0.01, 0.03, 0, 0.02, true, .earlier_steps = 2},
    {"Gaussian, 1 to 3%, steps down", 0.01, 0.03, 0, 0.02, .step = 0.9},
    {"Gaussian, all 3%, 2% outliers, steps on one night", 0.03, 0.03, 0, 0.02, .is_shared = true},
    {"Gaussian, all 3%, 2% outliers", 0.03, 0.03, .outlier_share = 0.02},
    {"Gaussian, all 3%, untidy", 0.03, 0.03, 0, 0.02, .is_untidy = true},
    {"t(5), all 3%", 0.03, 0.03, 5, .outlier_share = 0.01},
    {"t(3), all 3%", 0.03, 0.03, 3, .outlier_share = 0.01},
    {"Gaussian, 0.05 to 0.3%, untidy", 0.0005, 0.003, 0, 0.02, .is_untidy = true},
};
const int32_t scenario_count = CVP_COUNT(scenarios);

/* What a random number is drawn for. */
enum { BASE, NOISE, LATE, START, NIGHT, ABSENT, WILD, WILD_SIZE, WILD_TWICE, NORMALS };

static double drawn(const simulation *s, int32_t index, int32_t night, int32_t purpose) {
    const uint64_t seed = s->seed + (uint64_t)(purpose >= WILD ? s->card : 0);
    const uint64_t key = random_bits(random_bits(seed, (uint64_t)index), (uint64_t)night);
    return ((double)(random_bits(key, (uint64_t)purpose) >> 12) + 0.5) * 0x1p-52;
}

static double normal(const simulation *s, int32_t index, int32_t night, int32_t which) {
    return sqrt(-2 * log(drawn(s, index, night, NORMALS + 2 * which))) *
           cos(2 * M_PI * drawn(s, index, night, NORMALS + 2 * which + 1));
}

static double unit_noise(const simulation *s, int32_t index, int32_t night) {
    const int32_t freedom = s->scenario->tail_freedom;
    double squares = 0;
    for (int32_t i = 1; i <= freedom; i++)
        squares += pow(normal(s, index, night, i), 2);
    return normal(s, index, night, 0) * (freedom > 0 ? sqrt((freedom - 2) / squares) : 1);
}

static int32_t first_night(const simulation *s, int32_t index) {
    const bool is_late = s->scenario->is_untidy && drawn(s, index, 0, LATE) < 0.2;
    return is_late ? (int32_t)(drawn(s, index, 0, START) * s->nights / 4) : 0;
}

static bool is_present(const simulation *s, int32_t index, int32_t night) {
    return night >= first_night(s, index) && !(s->scenario->is_untidy && drawn(s, index, night, ABSENT) < 0.05);
}

int32_t step_night(const simulation *s, int32_t index) {
    int32_t latest = s->nights;
    for (int32_t times = 0; times < STEP_AGE;)
        times += is_present(s, index, --latest);
    if (s->scenario->is_shared)
        return latest;
    const int32_t earliest = first_night(s, index) + FIRST_STEP + STEP_GAP * cvp_max(s->scenario->earlier_steps - 1, 0);
    return (int32_t)cvp_min(earliest + (int32_t)(drawn(s, index, 0, NIGHT) * (latest + 1 - earliest)), latest);
}

static double outlier_factor(const simulation *s, int32_t index, int32_t night) {
    const scenario *c = s->scenario;
    const double starts = c->outlier_share / (c->is_untidy ? 1.25 : 1);
    if (c->is_untidy && (night == s->nights / 5 || night == 2 * s->nights / 3))
        return night == s->nights / 5 ? 1.5 : 1.08;
    if (drawn(s, index, night, WILD) < starts)
        return 1.5 + 3.5 * drawn(s, index, night, WILD_SIZE);
    if (c->is_untidy && drawn(s, index, night - 1, WILD) < starts && drawn(s, index, night - 1, WILD_TWICE) < 0.25)
        return 1.5 + 3.5 * drawn(s, index, night - 1, WILD_SIZE);
    return 1;
}

double simulated_ns(const simulation *s, int32_t index, int32_t night) {
    const scenario *c = s->scenario;
    if (!is_present(s, index, night))
        return (double)NAN;
    const double noise = c->least_noise + (c->most_noise - c->least_noise) * drawn(s, index, 0, NOISE);
    double ns = 6000 * pow(1000, drawn(s, index, 0, BASE)) * exp(noise * unit_noise(s, index, night));
    for (int32_t k = 0; index < s->changed && k <= c->earlier_steps; k++)
        if (night >= step_night(s, index) - k * STEP_GAP)
            ns *= pow(c->step > 0 ? c->step : 1.1, k % 2 ? -1 : 1);
    ns *= exp(c->common_noise * normal(s, -1, night, 0));
    ns *= outlier_factor(s, index, night);
    return c->is_untidy ? 32 * round(ns / 32) : ns;
}

/* With room for every night, and none in it yet. */
static history empty_history(const simulation *s) {
    history h = {.runs = allocate(s->nights, sizeof(stored_run)),
                 .standings = allocate(s->nights, sizeof(run_standing)),
                 .cards = allocate(1, sizeof(history_card)),
                 .card_count = 1,
                 .series = allocate(s->cases, sizeof(history_series)),
                 .series_count = s->cases};
    h.cards[0] = (history_card){"", "", .last_run = -1};
    for (int32_t i = 0; i < s->cases; i++) {
        char *id = format_text("%s/n=%d", all_suites[(int64_t)i * ROUTINE_COUNT / s->cases]->name, i);
        h.series[i] = (history_series){0, text_pool_keep(&h.texts, id), "gpu", "auto",
                                       .points = allocate(s->nights, sizeof(history_point))};
        free(id);
    }
    return h;
}

static void add_night(const simulation *s, history *h) {
    const int32_t night = h->run_count;
    history_append(h, (stored_run){.name = "", .started = night, .is_finished = true}, 0);
    for (int32_t i = 0; i < s->cases; i++) {
        const double ns = simulated_ns(s, i, night);
        if (!isnan(ns))
            h->series[i].points[h->series[i].count++] = (history_point){night, ns};
    }
}

/* Whether the newest night is the series' fifth since its step. */
static bool is_due(const simulation *s, const history *h, int32_t index) {
    const history_series *series = &h->series[index];
    const history_point *end = series->points + series->count;
    const int32_t night = step_night(s, index);
    return series->count > STEP_AGE && end[-1].run == h->run_count - 1 && end[-STEP_AGE].run >= night &&
           end[-STEP_AGE - 1].run < night;
}

trend_rates replay_trend(const simulation *s) {
    history h = empty_history(s);
    bool *alarmed = allocate(s->cases, sizeof(bool));
    trend_rates rates = {0};
    while (h.run_count < s->nights) {
        add_night(s, &h);
        trend t = trend_of(&h);
        for (int64_t i = 0; i < t.count; i++) {
            const change_point *change = &t.changes[i];
            const int32_t index = (int32_t)change->series;
            if (index >= s->changed) {
                rates.false_alarms += !alarmed[index];
                alarmed[index] = true;
            } else if (is_due(s, &h, index) &&
                       (change->ratio < 1) == (s->scenario->step > 0 && s->scenario->step < 1)) {
                const history_point *first = h.series[index].points + h.series[index].count - STEP_AGE;
                rates.found += change->run >= first[-1].run && change->run <= first[1].run;
                rates.exact += change->run == first->run;
            }
        }
        trend_free(&t);
    }
    free(alarmed);
    history_free(&h);
    return (trend_rates){rates.false_alarms / (s->cases - s->changed), rates.found / s->changed,
                         rates.exact / s->changed};
}

static stored_run night_as_run(const simulation *s, const history *h, int32_t night) {
    stored_run run = {.name = "", .started = night, .is_finished = true};
    run.times.rows = allocate(s->cases, sizeof(stored_row));
    for (; run.times.count < s->cases; run.times.count++)
        run.times.rows[run.times.count] = (stored_row){.id = h->series[run.times.count].id,
                                                       .backend = "gpu",
                                                       .variant = "auto",
                                                       .mode = "",
                                                       .detail = "",
                                                       .median_ns = simulated_ns(s, (int32_t)run.times.count, night),
                                                       .low_ns = (double)NAN,
                                                       .high_ns = (double)NAN};
    return run;
}

compare_rates try_compare(const simulation *s, double slowdown, int32_t trials) {
    compare_rates rates = {0};
    for (int32_t trial = 0; trial < trials; trial++) {
        const simulation steady = {s->scenario, random_bits(s->seed, (uint64_t)trial), s->cases, s->nights,
                                   .changed = 0};
        history h = empty_history(&steady);
        while (h.run_count < s->nights - 1)
            add_night(&steady, &h);
        stored_run old_run = night_as_run(&steady, &h, s->nights - 2),
                   new_run = night_as_run(&steady, &h, s->nights - 1);
        for (int32_t i = 0; i < s->changed; i++)
            new_run.times.rows[s->is_scattered ? i * (s->cases / s->changed) : i].median_ns *= slowdown;
        comparison c = compare_runs(&(comparison_request){&old_run, &new_run, .history = s->nights > 2 ? &h : NULL});
        bool has_alarm = false, has_find = false;
        for (int64_t i = 0; i < c.count; i++) {
            const int64_t index = strtoll(strchr(c.cases[i].id, '=') + 1, NULL, 10);
            const int64_t stride = s->is_scattered && s->changed > 0 ? s->cases / s->changed : 1;
            const bool is_changed = index % stride == 0 && index / stride < s->changed,
                       is_slower = c.cases[i].verdict == COMPARED_SLOWER;
            rates.found += is_changed && is_slower;
            rates.same += !is_changed && c.cases[i].verdict == COMPARED_SAME;
            has_find |= is_changed && is_slower;
            has_alarm |= !is_changed && is_slower;
        }
        rates.false_alarms += has_alarm;
        rates.caught += has_find;
        comparison_free(&c);
        stored_run_free(&new_run);
        stored_run_free(&old_run);
        history_free(&h);
    }
    return (compare_rates){rates.false_alarms / trials, rates.same / trials / (double)cvp_max(s->cases - s->changed, 1),
                           rates.found / trials / (double)cvp_max(s->changed, 1), rates.caught / trials};
}
