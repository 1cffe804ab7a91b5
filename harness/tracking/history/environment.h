/* What differs between the settings of two runs, of all that can change a time or a verdict. */
#ifndef HARNESS_TRACKING_HISTORY_ENVIRONMENT_H
#define HARNESS_TRACKING_HISTORY_ENVIRONMENT_H

#include "harness/results/run_file.h"

enum { ENVIRONMENT_KEYS = 18 };

/* The values belong to the runs, and one of them may be empty. */
typedef struct fact_change {
    const char *key, *before, *after;
} fact_change;

typedef struct environment_changes {
    fact_change items[ENVIRONMENT_KEYS]; /* device, driver, toolkit and commit come first */
    int32_t count;
} environment_changes;

environment_changes environment_between(const run_file *before, const run_file *after);

/* The run's driver; empty if it has none, or if the changes name it. */
const char *unchanged_driver(const run_file *facts, const environment_changes *changes);

#endif
