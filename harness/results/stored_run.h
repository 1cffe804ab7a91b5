/* A run's folder, read back. Ids stay text, so runs of other versions and of unknown routines open whole. */
#ifndef HARNESS_RESULTS_STORED_RUN_H
#define HARNESS_RESULTS_STORED_RUN_H

#include "harness/base/text_pool.h"
#include "harness/results/run_file.h"

/* A row of check.csv, soak.csv or bench.csv. Texts are never NULL, and numbers that the file lacks are NaN. A row of
 * bench.csv has a time above 0 if it is a pass, and no figures otherwise. */
typedef struct stored_row {
    const char *id, *backend, *variant, *mode, *profile, *detail;
    verdict verdict; /* without that column, a pass if there is a time; a word unknown here is a `fail` */
    double median_ns, low_ns, high_ns, ceiling_share;
    const double *samples;
    int32_t sample_count;
} stored_row;

typedef struct stored_table {
    stored_row *rows; /* in the file's order; none if there is no such file */
    int64_t count;
    bool exists;
} stored_table;

/* STORED_MEDIANS is a quicker STORED_TIMES, without the other figures. */
enum { STORED_CHECKS = 1, STORED_TIMES = 2, STORED_SAMPLES = 4, STORED_MEDIANS = 8, STORED_SOAK = 16 };

typedef struct stored_run {
    char *folder;
    const char *name; /* the folder's last part */
    run_file facts;
    double started;   /* seconds since 1970 */
    bool is_finished; /* unless run.csv says otherwise, or counts more rows than a table that was read has */
    stored_table checks, times, soak;
    text_pool texts;
    double *samples;
} stored_run;

/* Reads run.csv and the `parts` (STORED_...) that exist; samples bring the times with them. Any failure is
 * CVP_BAD_ARGUMENT. Free the run whatever this returns. */
cvp_status stored_run_read(const char *folder, uint32_t parts, stored_run *run);

/* FOLDER/NAME.csv, or NAME.csv.gz if there is only that; free it. */
char *stored_table_path(const char *folder, const char *name);

/* As strcmp: by `started`, and then by name. */
int32_t stored_run_order(const stored_run *a, const stored_run *b);

/* A text that tells apart the rows of a bench.csv; free it. */
char *stored_row_key(const char *id, const char *backend, const char *variant);

void stored_run_free(stored_run *run);

#endif
