/* A run's folder, read back. Ids stay text, so runs of other versions and of unknown routines open whole. */
#ifndef HARNESS_RESULTS_STORED_RUN_H
#define HARNESS_RESULTS_STORED_RUN_H

#include "harness/base/text_pool.h"
#include "harness/formats/csv.h"
#include "harness/results/run_file.h"
#include "harness/results/steadiness.h"
#include "harness/results/tables.h"

/* A row of a main table; each of an audit is a pass. Texts are never NULL, and numbers that the file lacks are NaN. A
 * row of bench.csv or sweep.csv has a time above 0 if it is a pass, and no figures otherwise. */
typedef struct stored_row {
    const char *id, *backend, *variant, *mode, *profile, *detail;
    int64_t line;
    verdict verdict; /* without that column, a pass if there is a time; a word unknown here is a `fail` */
    int32_t sample_count;
    const double *samples;
    double median_ns, low_ns, high_ns, ceiling_share, floor_ns, bytes, operations;
    double samples_taken; /* as its own column says */
    repeat_tally again;
} stored_row;

typedef struct stored_table {
    char *path;       /* NULL unless it was asked for */
    stored_row *rows; /* in the file's order; the samples go to the rows of bench.csv instead */
    int64_t count;
    bool exists;
    cvp_status status; /* why it cannot be read, if so; it then has no rows */
    uint64_t digest;   /* 0 with STORED_ONLY_MEDIANS */
    csv_table cells;   /* only with STORED_CELLS */
} stored_table;

enum {
    STORED_CHECKS = 1 << TABLE_CHECK,
    STORED_TIMES = 1 << TABLE_BENCH,
    STORED_SAMPLES = 1 << TABLE_SAMPLES, /* brings the times with it */
    STORED_SWEEP = 1 << TABLE_SWEEP,
    STORED_SOAK = 1 << TABLE_SOAK,
    STORED_ONLY_MEDIANS = 1 << TABLE_COUNT, /* quicker, for want of the other figures */
    STORED_CELLS = 2 << TABLE_COUNT,
    STORED_LOOSE = 4 << TABLE_COUNT, /* the folder needs no run.csv, and that no particular keys */
    STORED_WHOLE = 8 << TABLE_COUNT, /* all other tables too; a failure to read one of those is only in its status */
};

typedef struct stored_run {
    char *folder;
    const char *name; /* the folder's last part */
    run_file facts;
    double started;   /* seconds since 1970 */
    bool is_finished; /* unless run.csv says otherwise, or counts more rows than a table that was read has */
    union {
        stored_table tables[TABLE_COUNT];
        struct {
            stored_table checks, times, sampled, sweep, soak, telemetry;
        };
    };
    double new_ecc_errors; /* uncorrected ones, by the telemetry */
    text_pool texts;
    double *samples;
} stored_run;

/* Reads run.csv and the `parts` (STORED_...) that exist. Any failure is CVP_BAD_ARGUMENT. Free the run whatever this
 * returns. */
cvp_status stored_run_read(const char *folder, uint32_t parts, stored_run *run);

/* Adds further parts to a run that has been read. */
cvp_status stored_run_read_more(stored_run *run, uint32_t parts);

/* Whether run.csv counts the table as part of the run. Of a run made by hand, any table that exists is. */
bool stored_run_has(const stored_run *run, table_id id);

/* As strcmp: by `started`, and then by name. */
int32_t stored_run_order(const stored_run *a, const stored_run *b);

/* A text that tells apart the rows of a bench.csv; free it. */
char *stored_row_key(const char *id, const char *backend, const char *variant);

void stored_run_free(stored_run *run);

#endif
