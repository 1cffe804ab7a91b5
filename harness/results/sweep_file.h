/* Reading sweep.csv. */
#ifndef HARNESS_RESULTS_SWEEP_FILE_H
#define HARNESS_RESULTS_SWEEP_FILE_H

#include "harness/engine/calls/outcome.h"
#include "harness/engine/cases/case.h"

typedef struct sweep_row {
    test_case c;
    char backend[NAME_SIZE], variant[NAME_SIZE];
    verdict verdict;
    /* NaN where the file has none: all of them unless the verdict is a pass, and the floor for a host backend. */
    double median_ns, low_ns, high_ns, samples, floor_ns, bytes, operations;
} sweep_row;

typedef struct sweep_file {
    sweep_row *rows; /* grouped by case, and otherwise in the file's order */
    int64_t count;
} sweep_file;

/* `path` is the CSV file itself. A passed row has a median above 0. Free the file whatever this returns. */
cvp_status sweep_file_read(const char *path, sweep_file *file);

/* The first row after `first` that belongs to another case, or the count. */
int64_t sweep_case_end(const sweep_file *file, int64_t first);

void sweep_file_free(sweep_file *file);

#endif
