/* The second half of history_read: from runs that have only their facts to series and troubles. */
#ifndef HARNESS_TRACKING_HISTORY_HISTORY_TABLES_H
#define HARNESS_TRACKING_HISTORY_HISTORY_TABLES_H

#include "harness/tracking/history/history.h"

typedef struct found_runs {
    stored_run *runs; /* oldest first, finished or not */
    int32_t *cards;
    int32_t count;
    bool ends_outside; /* the last lies outside the history, which may cover more than it was meant to */
} found_runs;

/* Takes over each run, but not the arrays. */
void read_tables(history *h, const found_runs *found);

void leave_out(history *h, const char *name, const char *reason);

#endif
