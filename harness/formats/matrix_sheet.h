/* A table of numbers on its way to a matrix. The rules are in docs/spreadsheets.md. */
#ifndef HARNESS_FORMATS_MATRIX_SHEET_H
#define HARNESS_FORMATS_MATRIX_SHEET_H

#include "core/text/csv_table.h"
#include "harness/formats/matrix_keys.h"

typedef struct sheet {
    cvp_csv csv;
    const matrix_keys *keys;
    int64_t header; /* its row, or -1 */
    int64_t first;  /* the first row of data */
    int64_t width;
    bool header_is_short; /* it starts with the second column's name, as R writes it */
    bool has_index;       /* the first column has no name, and holds the rows' names */
} sheet;

/* Fills in the rest from `csv` and `keys`, and takes the rows that are no data out from below the header. */
cvp_status sheet_lay_out(sheet *s);

/* Of a column; empty if it has none. */
const char *sheet_name(const sheet *s, int64_t col);

/* The length of a name without the number at its end. */
size_t stem_length(const char *name);

/* Whether a cell is text: no number or truth value, and no spoilt or missing one. */
bool is_word(const char *cell);

/* Whether a cell is empty, or says that its value is missing. */
bool is_missing(const char *cell);

/* 1 for TRUE, 0 for FALSE, and -1 for any other cell. */
int32_t truth_of(const char *cell);

/* Fails with the row's line. Each @ in the format stands before a key, and becomes the file's address. */
cvp_status sheet_refuse(const sheet *s, int64_t row, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
