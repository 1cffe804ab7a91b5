/* Adds to a check's table how its faults fared when they were run again. */
#ifndef HARNESS_RESULTS_REPEATS_H
#define HARNESS_RESULTS_REPEATS_H

#include "harness/results/results.h"

typedef struct repeated_row {
    int64_t number;
    repeat_tally again;
} repeated_row;

/* Closes a check's table, and replaces it by one in which these rows, which are in order, have their repeats. */
cvp_status result_table_close_with_repeats(result_table *table, const repeated_row *rows, int64_t count);

#endif
