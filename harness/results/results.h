/* The tables of a run. Rows are flushed as they come, so an interrupted run stays readable. */
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include <stdio.h>

#include "harness/base/text.h"
#include "harness/engine/calls/ceiling.h"
#include "harness/engine/calls/outcome.h"
#include "harness/results/steadiness.h"
#include "harness/results/tables.h"

typedef struct result_table {
    table_id id;
    FILE *stream;
    char *path;
    int64_t rows; /* results in it */
} result_table;

typedef struct result_row {
    const test_case *c; /* valid only while the row is handed over */
    const char *backend, *profile, *mode;
    const outcome *outcome;
    int64_t number;   /* in its table, from 0 */
    time_floor floor; /* NaN for a host backend */
    bool has_tolerance;
} result_row;

/* Creates FOLDER/NAME.csv. Close the table whatever this returns. */
cvp_status result_table_open(result_table *table, const char *folder, table_id id);

/* False if another program has saved the table. */
bool result_table_can_resume(const char *folder, table_id id);

/* Like result_table_open, but keeps the whole rows that are there. A sweep loses those of its last case, which may lack
 * some, unless that has a fault. */
cvp_status result_table_resume(result_table *table, const char *folder, table_id id);

cvp_status result_table_add(result_table *table, const result_row *row);

/* Returns once the disk has the rows, so that the run may then be marked finished. */
cvp_status result_table_close(result_table *table);

typedef struct repeated_row {
    int64_t number;
    repeat_tally again;
} repeated_row;

/* Closes a check's table, and replaces it by one in which these rows, which are in order, have their repeats. */
cvp_status result_table_close_with_repeats(result_table *table, const repeated_row *rows, int64_t count);

static inline int64_t count_faults(const int64_t verdicts[VERDICT_COUNT]) {
    return verdicts[VERDICT_FAIL] + verdicts[VERDICT_CRASH] + verdicts[VERDICT_TIMEOUT];
}

int64_t count_results(const int64_t verdicts[VERDICT_COUNT]);

/* "12 passed, 0 failed, 3 waived" */
short_text tally_text(const int64_t verdicts[VERDICT_COUNT]);

/* "worst error 0.0002 beyond the usual bound, recall 0.9985". */
short_text inexactness_text(inexactness seen);

#endif
