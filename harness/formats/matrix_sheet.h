/* Which rows of a table of numbers are titles, names and data. The rules are in docs/spreadsheets.md. */
#ifndef HARNESS_FORMATS_MATRIX_SHEET_H
#define HARNESS_FORMATS_MATRIX_SHEET_H

#include "core/text/csv_table.h"

typedef struct sheet {
    cvp_csv csv;
    int64_t header;           /* its row, or -1 */
    int64_t first;            /* the first row of numbers */
    int64_t width;            /* with the labels */
    bool header_skips_labels; /* it starts with the second column's name */
} sheet;

/* Fills in the rest from `csv`. */
cvp_status sheet_find_rows(sheet *s);

/* Of a column; empty if it has none. */
const char *sheet_name(const sheet *s, int64_t col);

/* Whether the column's name ends in a digit. */
bool sheet_is_numbered(const sheet *s, int64_t col);

/* Whether the first column counts the rows, from 0 or 1. */
bool sheet_counts_rows(const sheet *s);

/* 1 for TRUE, 0 for FALSE, and -1 for any other cell. */
int32_t truth_of(const char *cell);

#endif
