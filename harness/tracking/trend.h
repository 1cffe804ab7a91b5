/* The runs at which a history's series changed. docs/tracking.md gives the method and its error rates. */
#ifndef HARNESS_TRACKING_TREND_H
#define HARNESS_TRACKING_TREND_H

#include "harness/tracking/history/history.h"

enum { FEWEST_TREND_RUNS = 6 };

typedef struct change_point {
    int64_t series;             /* its place in history.series */
    int32_t run, previous_run;  /* in history.runs: the series' first run after the change, and its last before it */
    double before_ns, after_ns; /* the levels on either side */
    double ratio;               /* after / before, so above 1 is slower */
    bool is_open;               /* a recent slowdown that no later change has followed, in a series that goes on */
    environment_changes environment; /* from `previous_run` to `run` */
} change_point;

typedef struct trend {
    change_point *changes; /* by series, and then by run */
    int64_t count;
    int64_t judged; /* series with FEWEST_TREND_RUNS times or more */
} trend;

/* The result points into the history. */
trend trend_of(const history *h);

void trend_free(trend *t);

#endif
