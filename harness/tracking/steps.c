/* Three stages: a best fit with a low price per step proposes steps, the weakest are dropped until all that remain are
 * beyond chance, and each is then moved to its likeliest night. Costs are negative log-likelihoods. */
#include "harness/tracking/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"

static const double BEND = 2.5, WILD = 4; /* in deviations */
static const double PROPOSAL_PRICE = 4;
static const double DECIDING_DEVIATIONS = 4; /* about where a step becomes certain */

typedef struct fit {
    const history_point *points;
    double *values; /* logarithms of times */
    int32_t count;
    double deviation;
    double cautious_deviation; /* widened for the doubt in its estimate */
} fit;

/* Gaussian near the level, linear in the tails, and the same for any wild value. */
static double cost_of(double deviations) {
    const double size = fabs(deviations) < WILD ? fabs(deviations) : WILD;
    return size < BEND ? size * size / 2 : BEND * (size - BEND / 2);
}

static double stretch_cost(const fit *f, stretch s) {
    double cost = 0;
    for (int32_t i = s.first; i < s.end; i++)
        cost += cost_of((f->values[i] - s.level) / f->cautious_deviation);
    return cost;
}

/* Descends from `level` to the nearest least cost. */
static stretch settle(const fit *f, int32_t first, int32_t end, double level) {
    for (int32_t round = 0; round < 3; round++) {
        double pull = 0, weights = 0;
        for (int32_t i = first; i < end; i++) {
            const double size = fabs(f->values[i] - level) / f->cautious_deviation;
            const double weight = size >= WILD ? 0 : size > BEND ? BEND / size : 1;
            pull += weight * (f->values[i] - level);
            weights += weight;
        }
        level += weights > 0 ? pull / weights : 0;
    }
    return (stretch){first, end, level};
}

static stretch joined(const fit *f, stretch a, stretch b) {
    const stretch from_a = settle(f, a.first, b.end, a.level), from_b = settle(f, a.first, b.end, b.level);
    return stretch_cost(f, from_a) <= stretch_cost(f, from_b) ? from_a : from_b;
}

static double median_of_three(double a, double b, double c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* The medians of five neighbours, which two outliers do not reach, thinned to half a deviation apart. */
static int32_t candidate_levels(const fit *f, double *levels) {
    const int32_t medians = f->count - 4;
    for (int32_t i = 0; i < medians; i++) {
        const double *v = f->values + i; /* neither the least nor the greatest of four is the median of five */
        levels[i] =
            median_of_three(fmax(fmin(v[0], v[1]), fmin(v[2], v[3])), fmin(fmax(v[0], v[1]), fmax(v[2], v[3])), v[4]);
    }
    sort_ascending(levels, medians);
    int32_t kept = 1;
    for (int32_t i = 1; i < medians; i++)
        if (levels[i] - levels[kept - 1] >= f->deviation / 2)
            levels[kept++] = levels[i];
    return kept;
}

/* Viterbi's algorithm over the candidate levels. */
static int32_t propose(const fit *f, double price, stretch *stretches) {
    double *levels = allocate(f->count, sizeof(double));
    const int32_t level_count = candidate_levels(f, levels);
    struct path {
        double cost;
        int32_t since;
    } *paths = allocate(level_count, sizeof(struct path));
    stretch *last = allocate(f->count, sizeof(stretch)); /* of the best fit that ends at each point */
    double best = 0;
    for (int32_t i = 0; i < f->count; i++) {
        const double after_step = best + price;
        best = (double)INFINITY;
        for (int32_t k = 0; k < level_count; k++) {
            if (paths[k].cost > after_step)
                paths[k] = (struct path){after_step, i};
            paths[k].cost += cost_of((f->values[i] - levels[k]) / f->cautious_deviation);
            if (paths[k].cost < best) {
                best = paths[k].cost;
                last[i] = (stretch){paths[k].since, i + 1, levels[k]};
            }
        }
    }
    int32_t count = 0;
    for (int32_t end = f->count; end > 0; end = last[end - 1].first)
        count++;
    for (int32_t end = f->count, at = count; end > 0; end = last[end - 1].first)
        stretches[--at] = settle(f, last[end - 1].first, end, last[end - 1].level);
    free(last);
    free(paths);
    free(levels);
    return count;
}

/* How many of a stretch's values are near its level, and nearer to it than to the other. */
static int32_t support(const fit *f, stretch s, double other_level) {
    int32_t count = 0;
    for (int32_t i = s.first; i < s.end; i++)
        count += fabs(f->values[i] - s.level) < fmin(WILD * f->cautious_deviation, fabs(f->values[i] - other_level));
    return count;
}

/* Set by simulation (docs/tracking.md). False alarms are spent where they buy most, on slowdowns of 6% or more that
 * have lasted four nights; a younger step, a smaller one and a speed-up each need more evidence. */
static double needed_gain(double step, int64_t agreeing) {
    return 7.2 + (agreeing == FEWEST_LEVEL_RUNS ? 3 : 0) + 5 * fmax(0, log(0.06 / fabs(step))) + (step < 0 ? 2 : 0);
}

/* Below 0 if the step between two stretches does not stand. A stretch of outliers ranks lowest, so that it is gone
 * before the steps beside it are judged. */
static double surplus(const fit *f, stretch a, stretch b) {
    const int64_t agreeing = cvp_min(support(f, a, b.level), support(f, b, a.level));
    const double step = b.level - a.level;
    if (agreeing < FEWEST_LEVEL_RUNS)
        return (double)agreeing - 1000;
    if (fabs(step) < log1p(LEAST_EFFECT))
        return fabs(step) - 100;
    return stretch_cost(f, joined(f, a, b)) - stretch_cost(f, a) - stretch_cost(f, b) - needed_gain(step, agreeing);
}

static int32_t prune(const fit *f, stretch *stretches, int32_t count) {
    for (; count > 1; count--) {
        int32_t weakest = 0;
        double least = 0;
        for (int32_t i = 1; i < count; i++) {
            const double found = surplus(f, stretches[i - 1], stretches[i]);
            if (found < least) {
                least = found;
                weakest = i;
            }
        }
        if (weakest == 0)
            break;
        stretches[weakest - 1] = joined(f, stretches[weakest - 1], stretches[weakest]);
        memmove(&stretches[weakest], &stretches[weakest + 1], (size_t)(count - weakest - 1) * sizeof(stretch));
    }
    return count;
}

/* Moves a step to the night that most likely is within one of the truth, and among equals to the likeliest. */
static void place(const fit *f, const double *run_weights, stretch *a, stretch *b) {
    double *odds = allocate(f->count + 1, sizeof(double)), sum = 0, most = -(double)INFINITY;
    for (int32_t i = a->first + 1; i < b->end; i++) {
        const double value = f->values[i - 1];
        odds[i] = sum += cost_of((value - b->level) / f->deviation) - cost_of((value - a->level) / f->deviation);
        most = fmax(most, sum);
    }
    for (int32_t i = a->first + 1; i < b->end; i++)
        odds[i] = exp(odds[i] - most) * run_weights[f->points[i].run];
    int32_t night = b->first;
    double best = 0;
    for (int32_t i = a->first + FEWEST_LEVEL_RUNS; i <= b->end - FEWEST_LEVEL_RUNS; i++) {
        const double score = odds[i - 1] + 1.1 * odds[i] + odds[i + 1];
        if (score > best) {
            best = score;
            night = i;
        }
    }
    free(odds);
    *a = settle(f, a->first, night, a->level);
    *b = settle(f, night, b->end, b->level);
}

/* Free its values. */
static fit fit_of(const history_series *s, double deviation, double caution) {
    double *values = allocate(s->count, sizeof(double));
    for (int32_t i = 0; i < s->count; i++)
        values[i] = log(s->points[i].ns);
    return (fit){s->points, values, s->count, deviation, caution * deviation};
}

spread residual_spread(const history_series *s, spread noise, stretch *stretches) {
    const fit f = fit_of(s, noise.deviation, 1);
    const int32_t found = propose(&f, PROPOSAL_PRICE + 1, stretches);
    double squares = 0, freedom = 0;
    for (const stretch *one = stretches; one < stretches + found; one++) {
        int32_t kept = 0;
        for (int32_t i = one->first; i < one->end; i++) {
            const double residual = f.values[i] - one->level;
            if (fabs(residual) < (WILD + 0.5) * noise.deviation) {
                squares += residual * residual;
                kept++;
            }
        }
        freedom += (double)cvp_max(kept - 1, 0);
    }
    free(f.values);
    const double least = least_deviation(s->points[s->count - 1].ns);
    if (freedom < FEWEST_LEVEL_RUNS)
        return noise;
    const double deviation = sqrt(squares / freedom);
    return (spread){fmax(deviation, least), freedom, deviation <= least};
}

int32_t find_stretches(const history_series *s, spread noise, const double *run_weights, stretch *stretches) {
    const double caution = student_from_normal(DECIDING_DEVIATIONS, noise.freedom) / DECIDING_DEVIATIONS;
    const fit f = fit_of(s, noise.deviation, caution);
    const int32_t found = prune(&f, stretches, propose(&f, PROPOSAL_PRICE, stretches));
    for (int32_t i = 1; i < found; i++)
        place(&f, run_weights, &stretches[i - 1], &stretches[i]);
    free(f.values);
    return found;
}
