/* Fits the costs of operations to a sweep's times, so that the cheapest estimate is the fastest variant. */
#ifndef HARNESS_TUNING_COST_FIT_H
#define HARNESS_TUNING_COST_FIT_H

#include "core/dispatch/choice.h"
#include "harness/tuning/tune_tree.h"

/* A variant among which the default chooses, on one case. */
typedef struct cost_sample {
    cvp_terms terms;
    double ns;
} cost_sample;

typedef struct cost_case {
    const tune_point *point;
    int64_t first, end; /* its samples */
} cost_case;

typedef struct cost_data {
    cost_case *cases;
    cost_sample *samples;
    int64_t count, sample_count;
} cost_data;

/* Of the prepared sets, the cases whose default rests on estimates. */
cost_data cost_data_of(const tune_sets *sets, cvp_card card);
void cost_data_free(cost_data *data);

/* Depends on the data alone, not on any earlier costs. An operation that no case has stays unknown. */
cvp_costs fit_costs(const cost_data *data);

/* log(time / best time) of the variant that those costs choose for a case. */
double regret_at_costs(const cost_data *data, int64_t index, const cvp_costs *costs);

/* The same for each case, at costs that were fitted without it. Free the array. */
double *held_out_regrets(const cost_data *data);

#endif
