/* A stored sweep, with its ids parsed into this build's cases. */
#ifndef HARNESS_RESULTS_SWEEP_FILE_H
#define HARNESS_RESULTS_SWEEP_FILE_H

#include "harness/engine/cases/case.h"
#include "harness/results/stored_run.h"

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
    /* The swept backend's faults, waived or not, in the run's other tables, as far as those have been read. */
    sweep_row *other_faults;
    int64_t other_fault_count;
} sweep_file;

/* Reads the run's sweep.csv, unless that is done. A passed row has a median above 0. Free the file whatever this
 * returns. */
cvp_status sweep_file_read(stored_run *run, sweep_file *file);

/* The first row after `first` that belongs to another case, or the count. */
int64_t sweep_case_end(const sweep_file *file, int64_t first);

void sweep_file_free(sweep_file *file);

#endif
