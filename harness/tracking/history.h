/* A folder of runs, reduced to each run's facts and each series' times. */
#ifndef HARNESS_TRACKING_HISTORY_H
#define HARNESS_TRACKING_HISTORY_H

#include "harness/results/stored_run.h"

typedef struct history_point {
    int32_t run; /* its place in history.runs */
    double ns;
} history_point;

typedef struct history_series {
    const char *device, *id, *backend, *variant;
    history_point *points; /* oldest first; only the runs that have a time for it, so at least one */
    int32_t count;
} history_series;

typedef struct left_out_run {
    char *name, *reason;
} left_out_run;

typedef struct history {
    stored_run *runs; /* the finished ones, oldest first, without their tables */
    int32_t run_count;
    history_series *series; /* in the order of their first appearance */
    int64_t series_count;
    left_out_run *left_out; /* folders that are unfinished, unreadable or no runs, by name; tell the user */
    int32_t left_out_count;
    text_pool texts;
} history;

/* Fails only if the folder cannot be listed or is itself a run, so there may be no runs. Plain files, and names that
 * start with a dot, are ignored. Free the history whatever this returns. */
cvp_status history_read(const char *folder, history *h);

void history_free(history *h);

#endif
