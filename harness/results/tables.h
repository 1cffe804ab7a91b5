/* Which tables a run can have, and their columns; see docs/results.md. */
#ifndef HARNESS_RESULTS_TABLES_H
#define HARNESS_RESULTS_TABLES_H

#include "core/base/base.h"

typedef enum table_id {
    TABLE_CHECK,
    TABLE_BENCH,
    TABLE_SAMPLES,
    TABLE_SWEEP,
    TABLE_SOAK,
    TABLE_TELEMETRY,
    TABLE_AUDIT,
    TABLE_STEPS,
    TABLE_COUNT
} table_id;

typedef enum table_kind { OF_VERDICTS, OF_TIMES, OF_SAMPLES, OF_READINGS, OF_RATIOS } table_kind;

typedef struct table_spec {
    const char *name;    /* of its file, without the ending */
    const char *command; /* that writes it; a command's main table has its name */
    table_kind kind;
} table_spec;

extern const table_spec table_specs[TABLE_COUNT];

/* The command's main table, or TABLE_COUNT. */
table_id table_of_command(const char *command);

static inline bool is_main_table(table_id id) {
    return table_specs[id].kind != OF_SAMPLES && table_specs[id].kind != OF_READINGS;
}

static inline bool has_verdicts(table_id id) {
    return table_specs[id].kind == OF_VERDICTS || table_specs[id].kind == OF_TIMES;
}

/* The first line, as it is written; telemetry.c has its own. */
const char *table_header(table_id id);

/* FOLDER/NAME.csv, or NAME.csv.gz if there is only that; free it. */
char *table_path(const char *folder, table_id id);

/* A known column's name as it is written, in small letters; any other as it is. */
const char *column_spelling(const char *column);

/* The significant digits with which a column is written; 0 for text, and for a column that is not known. */
int32_t column_digits(const char *column);

#endif
