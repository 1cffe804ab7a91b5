/* Writing CSV, and reading files of it by the names of their columns. */
#ifndef HARNESS_FORMATS_CSV_H
#define HARNESS_FORMATS_CSV_H

#include <stdio.h>

#include "core/text/csv_table.h"
#include "harness/base/text.h"

/* The significant digits in result files. */
enum { COUNT_DIGITS = 15, MEASURED_DIGITS = 4 };

typedef struct csv_row {
    FILE *stream;
    bool begun;
} csv_row;

/* Text that a spreadsheet would take for a formula gets an apostrophe before it, as a guard. Numbers get none. */
void csv_put_text(csv_row *row, const char *text);

/* The text of a cell without its guard. The readers apply this themselves. */
const char *csv_unguarded(const char *cell);

/* With this many significant digits; NaN leaves the field empty. */
void csv_put_number(csv_row *row, double value, int32_t digits);

void csv_end_row(csv_row *row);

/* With this many significant digits, or as many more as the value needs. */
short_text exact_number_text(double value, int32_t digits);

typedef cvp_csv csv_table;

/* The header is the line that has the `needed` names, which end with a NULL. Free the table whatever this returns. */
cvp_status csv_read_columns(const char *path, const char *const *needed, csv_table *table);
cvp_status csv_read_form(const char *path, cvp_csv_form form, csv_table *table);

/* The same for a file whose header is its first row. */
cvp_status csv_read_table(const char *path, csv_table *table);

/* The cell of a row (-1 is the header) under the named column. Without that column, NULL and an empty text. */
const char *csv_cell(const csv_table *table, int64_t row, const char *column);
const char *csv_text(const csv_table *table, int64_t row, const char *column);

/* The message names the column and the text; cvp_csv_blame adds the place. */
cvp_status csv_number(const csv_table *table, int64_t row, const char *column, double *value);

void csv_free_table(csv_table *table);

#endif
