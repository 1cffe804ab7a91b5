/* Writes the tables of a run. Rows are flushed as they come, so an interrupted run stays readable. */
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include <stdio.h>

#include "harness/base/text.h"
#include "harness/engine/calls/ceiling.h"
#include "harness/engine/calls/outcome.h"
#include "harness/formats/csv.h"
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

cvp_status result_table_write_header(const result_table *table);

cvp_status result_table_add(result_table *table, const result_row *row);

/* Returns once the disk has the rows, so that the run may then be marked finished. */
cvp_status result_table_close(result_table *table);

/* The last cells of a row of check.csv. */
enum { REPEAT_COLUMNS = 3 };
void put_repeats(csv_row *row, repeat_tally again);

/* Whether a line ends within a quoted cell, given whether it starts in one. */
static inline bool ends_quoted(const char *line, bool quoted) {
    for (const char *c = line; *c; c++)
        quoted ^= *c == '"';
    return quoted;
}

#endif
