/* Simulated nightly runs with known steps, and how often `trend` and `compare` are right about them. */
#ifndef TESTS_ANALYSIS_SIMULATION_H
#define TESTS_ANALYSIS_SIMULATION_H

#include "harness/tracking/history/history.h"

typedef struct scenario {
    const char *name;
    double least_noise, most_noise; /* the cases' standard deviations are uniform between these */
    int32_t tail_freedom;           /* Student's t, scaled to that deviation; 0 for Gaussian noise */
    double outlier_share;           /* of the times, which are multiplied by 1.5 to 5 */
    bool is_untidy; /* a quarter of the outliers last two nights, two whole nights are odd (x1.5 and x1.08), a twentieth
                       of the times are missing, a fifth of the cases appear late, and times are 32 ns ticks */
    double step;    /* the ratio of the steps; 0 for 1.1 */
    bool is_shared; /* all steps are on one night */
    int32_t earlier_steps; /* per changed case, before the one that is looked for */
    double common_noise;   /* the deviation of a factor that all of a night's times share */
} scenario;

extern const scenario scenarios[];
extern const int32_t scenario_count;

typedef struct simulation {
    const scenario *scenario;
    uint64_t seed;
    int32_t cases, nights;
    int32_t changed;   /* the first so many cases have steps */
    bool is_scattered; /* for try_compare: they lie evenly among the routines instead */
    int32_t card;      /* cards share their cases' levels and steps, but not their noise and outliers */
} simulation;

/* The night of a changed case's last step, after which it has five times or more. */
int32_t step_night(const simulation *s, int32_t index);

/* NaN where the night lacks the case. */
double simulated_ns(const simulation *s, int32_t index, int32_t night);

typedef struct trend_rates {
    double false_alarms; /* the share of unchanged cases for which any night of the replay reports a change */
    double found, exact; /* of steps five nights old: reported within one night of theirs, and on it */
} trend_rates;

trend_rates replay_trend(const simulation *s);

typedef struct compare_rates {
    double false_alarms; /* the share of comparisons with an unchanged case called slower */
    double same;         /* of the unchanged cases */
    double found;        /* of the changed ones */
    double caught;       /* the share of comparisons with a changed case called slower */
} compare_rates;

/* Compares the last two nights of `trials` simulations, with the earlier ones as the history. The changed cases are
 * slower by `slowdown` on the last night, and have no steps. */
compare_rates try_compare(const simulation *s, double slowdown, int32_t trials);

#endif
