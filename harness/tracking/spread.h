/* How much a case's time varies from run to run. All of it works on logarithms of times. */
#ifndef HARNESS_TRACKING_SPREAD_H
#define HARNESS_TRACKING_SPREAD_H

#include "harness/tracking/history/history.h"

/* The least that a spread is taken from, and how far back a comparison looks for one. */
enum { FEWEST_SPREAD_RUNS = 5, SPREAD_RUNS = 60 };

/* A change below this is never reported, however certain it is. */
#define LEAST_EFFECT 0.02

typedef struct spread {
    double deviation; /* the standard deviation of one run */
    double freedom;   /* the degrees of freedom of that estimate; 0 if there is none */
    bool is_floor;    /* the runs varied less than least_deviation */
} spread;

/* The floor of every estimate: nights with equal medians do not promise that the next is equal too. */
double least_deviation(double ns);

/* From successive differences, so that neither steps nor outliers inflate it. None from under FEWEST_SPREAD_RUNS. */
spread spread_of(const history_point *points, int32_t count);

/* Draws each estimate towards the others, the more so the fewer runs it has and the more alike they are. */
void pool_spreads(spread *spreads, int64_t count);

/* The multiple of an estimated deviation that chance exceeds as rarely as `z` true ones, and the inverse. */
double student_from_normal(double z, double freedom);
double normal_from_student(double t, double freedom);

/* The chance of exceeding `z` deviations, and the inverse. */
double normal_tail(double z);
double normal_quantile(double tail);

#endif
