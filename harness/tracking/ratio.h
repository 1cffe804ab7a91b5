/* Whether the ratio of two times is more than chance, among many such ratios. */
#ifndef HARNESS_TRACKING_RATIO_H
#define HARNESS_TRACKING_RATIO_H

#include "harness/tracking/comparison.h"
#include "harness/tracking/spread.h"

/* In logarithms. */
typedef struct measured_ratio {
    double value;
    double below, above; /* its deviation on either side */
    double freedom;
    bool is_rough; /* a run's own interval is too wide to call anything the same */
} measured_ratio;

/* Both rows must have a time. */
measured_ratio measure_ratio(const stored_row *old_row, const stored_row *new_row, spread between_runs);

/* How many true deviations make a change, when these are some of `family` ratios. */
double critical_deviations(const measured_ratio *ratios, int64_t count, int64_t family);

/* Sets `ratio`, `low` and `high`, and returns slower, faster, same or unclear. */
compared_verdict judge_ratio(measured_ratio r, double critical, compared_case *result);

#endif
