/* CSV through libcsv. */
#ifndef HARNESS_IO_CSV_H
#define HARNESS_IO_CSV_H

#include <stdio.h>

#include "core/base.h"

typedef struct csv_row {
    FILE *stream;
    bool begun;
} csv_row;

/* Text that a spreadsheet would take for a formula gets an apostrophe before it, as a guard. Numbers get none. */
void csv_put_text(csv_row *row, const char *text);

/* The text of a cell without its guard. csv_read_table applies this itself. */
const char *csv_unguarded(const char *cell);

/* With this many significant digits; NaN leaves the field empty. */
void csv_put_number(csv_row *row, double value, int32_t digits);

void csv_end_row(csv_row *row);

typedef struct csv_table {
    char **cells; /* row by row, the header first */
    int64_t rows; /* without the header */
    int32_t cols;
    int64_t *lines; /* on which each row ends, the header first */
    char decimal_mark;
    bool ends_within_line;
} csv_table;

/* The header tells whether commas, semicolons or tabs part the fields. Blank rows are skipped. Free the table whatever
 * this returns. */
cvp_status csv_read_table(const char *path, csv_table *table);

/* The cell of a row (-1 is the header) under the named column, or NULL if there is no such column. */
const char *csv_cell(const csv_table *table, int64_t row, const char *column);

/* The cell under a column that exists, as a number. The message names the column and the text, but not the place. */
cvp_status csv_number(const csv_table *table, int64_t row, const char *column, double *value);

/* The same two for a file whose first row need not be a header. */
cvp_status csv_read_cells(const char *path, csv_table *table);
cvp_status csv_number_in(const csv_table *table, const char *cell, const char *column, double *value);

static inline int64_t csv_line(const csv_table *table, int64_t row) {
    return table->lines ? table->lines[row + 1] : 1;
}

void csv_free_table(csv_table *table);

#endif
