/* Two aims are blended: that each estimate is near its time, which makes the costs hold beyond the sweep, and that the
 * choice has little regret. The first alone leads the way, since the second is flat wherever the estimates are far off.
 */
#include "harness/tuning/cost_fit.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"

enum { FOLDS = 5, NO_FOLD = -1, MOST_CANDIDATES = 32 };

typedef struct stage {
    int32_t steps;
    double choice_weight;
    double softness; /* estimates whose logarithms are this close share the choice */
} stage;

static const stage stages[] = {{100, 0, 1}, {30, 3, 0.1}, {50, 3, 0.025}};

static void add_case(cost_data *data, const tune_set *set, const tune_point *point, cvp_card card) {
    const cvp_features features = case_features(&point->c);
    const int64_t first = data->sample_count;
    for (int32_t v = TUNE_DEFAULT + 1; v < set->variant_count && data->sample_count - first < MOST_CANDIDATES; v++) {
        cost_sample sample = {.ns = point->readings[v].ns.value};
        if (set->failed[v] || sample.ns <= 0 || !cvp_count_operations(&features, set->variants[v], card, &sample.terms))
            continue;
        data->samples = grow(data->samples, data->sample_count, sizeof sample);
        data->samples[data->sample_count++] = sample;
    }
    if (data->sample_count > first) {
        data->cases = grow(data->cases, data->count, sizeof(cost_case));
        data->cases[data->count++] = (cost_case){point, first, data->sample_count};
    }
}

cost_data cost_data_of(const tune_sets *sets, cvp_card card) {
    cost_data data = {0};
    for (const tune_set *set = sets->items; set < sets->items + sets->count; set++)
        for (int64_t i = 0; i < set->count; i++)
            add_case(&data, set, &set->points[i], card);
    return data;
}

void cost_data_free(cost_data *data) {
    free(data->cases);
    free(data->samples);
    *data = (cost_data){0};
}

static int32_t fold_of(int64_t index) {
    return (int32_t)random_below(random_key(0, "cost folds"), (uint64_t)index, FOLDS);
}

/* Each operation starts as a small share of the time in which it weighs most. */
static cvp_costs first_guess(const cost_data *data, int32_t left_out) {
    const double share = 0.25;
    cvp_costs costs = {0};
    for (int64_t i = 0; i < data->count; i++) {
        for (int64_t s = data->cases[i].first; s < data->cases[i].end && fold_of(i) != left_out; s++) {
            const cost_sample *sample = &data->samples[s];
            for (const cvp_term *t = sample->terms.items; t < sample->terms.items + sample->terms.count; t++) {
                for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++) {
                    double *ns = &costs.ns[t->operation][limit];
                    if (t->count[limit] > 0 && (*ns == 0 || *ns * t->count[limit] > share * sample->ns))
                        *ns = share * sample->ns / t->count[limit];
                }
            }
        }
    }
    return costs;
}

/* `pull` is the loss's slope along the logarithm of this estimate. */
static void add_slopes(const cvp_terms *terms, const cvp_estimate *e, double pull, cvp_costs *slopes) {
    double per_ns[CVP_PASS_COUNT][CVP_LIMIT_COUNT];
    for (cvp_pass pass = 0; pass < CVP_PASS_COUNT; pass++)
        for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++)
            per_ns[pass][limit] =
                e->pass_ns[pass] > 0 ? pull * e->limit_ns[pass][limit] / (e->pass_ns[pass] * e->ns) : 0;
    for (const cvp_term *t = terms->items; t < terms->items + terms->count; t++)
        for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++)
            slopes->ns[t->operation][limit] += per_ns[t->pass][limit] * t->count[limit];
}

static void add_case_slopes(const cost_data *data, const cost_case *c, const cvp_costs *costs, const stage *aim,
                            cvp_costs *slopes) {
    const cost_sample *samples = data->samples + c->first;
    const int64_t count = c->end - c->first;
    cvp_estimate estimates[MOST_CANDIDATES];
    double errors[MOST_CANDIDATES], chances[MOST_CANDIDATES], losses[MOST_CANDIDATES];
    double least = HUGE_VAL, all_chances = 0, expected_loss = 0;
    for (int64_t i = 0; i < count; i++) {
        estimates[i] = cvp_estimate_of(&samples[i].terms, costs);
        errors[i] = log(estimates[i].ns / samples[i].ns);
        least = fmin(least, estimates[i].ns);
    }
    for (int64_t i = 0; i < count; i++) {
        chances[i] = pow(least / estimates[i].ns, 1 / aim->softness);
        losses[i] = loss_of_regret(log(samples[i].ns / c->point->best_ns));
        all_chances += chances[i];
        expected_loss += chances[i] * losses[i];
    }
    expected_loss /= all_chances;
    for (int64_t i = 0; i < count; i++) {
        const double nearness = c->point->best_ns / samples[i].ns; /* a loser's time matters less */
        const double to_choose = chances[i] / all_chances * (expected_loss - losses[i]) / aim->softness;
        add_slopes(&samples[i].terms, &estimates[i], nearness * errors[i] + aim->choice_weight * to_choose, slopes);
    }
}

/* Resilient descent: each cost moves against the sign of its slope, by a factor that grows while the sign stays. That
 * needs no scale, and keeps costs positive. */
static void descend(const cost_data *data, int32_t left_out, const stage *aim, const cvp_costs *guess,
                    cvp_costs *costs) {
    static const double FIRST_STRIDE = 0.02, LONGEST_STRIDE = 0.3, GROWTH = 1.2, SHRINKAGE = 0.5;
    static const double LEAST_SHARE = 0.01; /* of the guess; from further down a cost would not come back */
    cvp_costs strides = {0}, earlier = {0};
    for (int32_t step = 0; step < aim->steps; step++) {
        cvp_costs slopes = {0};
        for (int64_t i = 0; i < data->count; i++)
            if (fold_of(i) != left_out)
                add_case_slopes(data, &data->cases[i], costs, aim, &slopes);
        for (cvp_operation operation = 0; operation < CVP_OPERATION_COUNT; operation++) {
            for (cvp_limit limit = 0; limit < CVP_LIMIT_COUNT; limit++) {
                double *stride = &strides.ns[operation][limit], *slope = &slopes.ns[operation][limit];
                double *ns = &costs->ns[operation][limit];
                const double agreement = *slope * earlier.ns[operation][limit];
                if (step == 0)
                    *stride = FIRST_STRIDE;
                if (agreement != 0)
                    *stride = fmin(*stride * (agreement > 0 ? GROWTH : SHRINKAGE), LONGEST_STRIDE);
                if (agreement < 0)
                    *slope = 0;
                if (*slope != 0)
                    *ns = fmax(*ns * exp(-copysign(*stride, *slope)), LEAST_SHARE * guess->ns[operation][limit]);
            }
        }
        earlier = slopes;
    }
}

static cvp_costs fit_without(const cost_data *data, int32_t left_out) {
    const cvp_costs guess = first_guess(data, left_out);
    cvp_costs costs = guess;
    for (int32_t i = 0; i < CVP_COUNT(stages); i++)
        descend(data, left_out, &stages[i], &guess, &costs);
    return costs;
}

cvp_costs fit_costs(const cost_data *data) {
    return fit_without(data, NO_FOLD);
}

double regret_at_costs(const cost_data *data, int64_t index, const cvp_costs *costs) {
    const cost_case *c = &data->cases[index];
    double least = HUGE_VAL, chosen_ns = 0;
    for (const cost_sample *sample = data->samples + c->first; sample < data->samples + c->end; sample++) {
        const double estimated = cvp_estimate_of(&sample->terms, costs).ns;
        if (estimated < least) {
            least = estimated;
            chosen_ns = sample->ns;
        }
    }
    return log(chosen_ns / c->point->best_ns);
}

double *held_out_regrets(const cost_data *data) {
    double *regrets = allocate(data->count, sizeof *regrets);
    for (int32_t fold = 0; fold < FOLDS; fold++) {
        const cvp_costs costs = fit_without(data, fold);
        for (int64_t i = 0; i < data->count; i++)
            if (fold_of(i) == fold)
                regrets[i] = regret_at_costs(data, i, &costs);
    }
    return regrets;
}
