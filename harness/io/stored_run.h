/* A run's folder, read back. Ids stay text, so runs of other versions and of unknown routines open whole. */
#ifndef HARNESS_IO_STORED_RUN_H
#define HARNESS_IO_STORED_RUN_H

#include "harness/io/run_file.h"

/* A row of check.csv or bench.csv. Texts are never NULL, and numbers that the file lacks are NaN. */
typedef struct stored_row {
    const char *id, *backend, *variant, *mode, *profile, *detail;
    verdict verdict; /* without that column, a pass if there is a time */
    double median_ns, low_ns, high_ns, ceiling_share;
    const double *samples;
    int32_t sample_count;
} stored_row;

typedef struct stored_table {
    stored_row *rows; /* in the file's order; none if there is no such file */
    int64_t count;
} stored_table;

enum { STORED_CHECKS = 1, STORED_TIMES = 2, STORED_SAMPLES = 4 };

typedef struct stored_run {
    char *folder;
    const char *name; /* the folder's last part */
    run_file facts;
    bool is_finished; /* unless run.csv says otherwise */
    stored_table checks, times;
    struct stored_texts *texts;
} stored_run;

/* Reads run.csv and the `parts` (STORED_...) that exist. Free the run whatever this returns. */
cvp_status stored_run_read(const char *folder, uint32_t parts, stored_run *run);
void stored_run_free(stored_run *run);

#endif
