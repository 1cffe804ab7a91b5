/* A table of numbers on its way to a matrix. The rules are in docs/spreadsheets.md. */
#ifndef HARNESS_FORMATS_MATRIX_SHEET_H
#define HARNESS_FORMATS_MATRIX_SHEET_H

#include <string.h>

#include "core/text/csv_table.h"
#include "harness/base/text.h"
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

/* Of a column; empty if it has none. */
static inline const char *sheet_name(const sheet *s, int64_t col) {
    col -= s->header_is_short;
    const char *name = s->header < 0 || col < 0 ? "" : cvp_csv_at(&s->csv, s->header, col);
    return name + strspn(name, "# ");
}

/* Whether a cell is text: no number or truth value, and no spoilt or missing one. */
bool is_word(const char *cell);

/* Fails with the row's line, what is in doubt, and the key for each reading. */
cvp_status sheet_ask(const sheet *s, int64_t row, const char *doubt, const char *key, const char *other_key);

/* "skip=LINE", for the row. */
short_text skip_key(const sheet *s, int64_t row);

/* Whether the row is "0,1,2", or ",0,1,2" above an index: the names that pandas gives to columns. */
bool counts_columns(const sheet *s, int64_t row);

/* Whether the first column is beyond doubt an index. */
bool has_index(const sheet *s);

/* Signs that the table can be read in two ways. A doubt changes no value: it only asks. */
cvp_status doubt_separator(const sheet *s);
cvp_status doubt_row(const sheet *s, int64_t row);
cvp_status doubt_columns(const sheet *s);

#endif
