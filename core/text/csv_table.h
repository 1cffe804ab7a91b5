/* CSV as programs and spreadsheets write it; docs/spreadsheets.md has the rules. No locale has a say in them. */
#ifndef CORE_TEXT_CSV_TABLE_H
#define CORE_TEXT_CSV_TABLE_H

#include "core/text/text_file.h"

typedef struct cvp_csv_span {
    int64_t first, count; /* among the cells, up to the row's last that is not empty */
    int64_t fields;       /* with the empty ones after that */
    int64_t line;         /* on which the row begins */
} cvp_csv_span;

/* The separator of a table whose lines are not parted. */
enum { CVP_CSV_ONE_COLUMN = '\x1F' };

/* Blank lines are left out, and so are rows of empty cells unless the table keeps them. A header is row -1. */
typedef struct cvp_csv {
    const char *source; /* names the text in messages, and must outlive them */
    char *text;         /* holds the cells */
    char **cells;
    cvp_csv_span *spans;
    int64_t rows; /* without the header */
    int32_t cols; /* of the header; 0 if there is none */
    char separator;
    char decimal_mark; /* 0 if nothing tells */
    bool keeps_empty_rows, ends_within_line, has_carriage_returns;
} cvp_csv;

typedef struct cvp_csv_form {
    const char *const *needed; /* the names that mark the header, up to a NULL */
    bool has_comments;         /* lines that start with #; above the header, any file may have them */
    bool keeps_empty_rows;
    bool may_have_gaps; /* runs of spaces may part the cells */
} cvp_csv_form;

/* Takes over `text`, which comes from core/text/text_file.h. Free the table whatever this returns. */
cvp_status cvp_csv_with_header(const char *source, char *text, cvp_csv_form form, cvp_csv *csv);

/* The same for a table of numbers, which keeps its empty rows. The separator and the decimal mark may be 0, and then
 * the text tells them. */
cvp_status cvp_csv_of_numbers(const char *source, char *text, char separator, char decimal_mark, cvp_csv *csv);

/* Whether a line, or its first cell, starts with "# ". A table of numbers keeps only the last note of those at its top,
 * which may name the columns. */
bool cvp_csv_is_note(const char *text);

void cvp_csv_free(cvp_csv *csv);

static inline cvp_csv_span cvp_csv_row(const cvp_csv *csv, int64_t row) {
    return csv->spans[row + (csv->cols > 0)];
}

/* Empty past the row's end. */
static inline const char *cvp_csv_at(const cvp_csv *csv, int64_t row, int64_t col) {
    const cvp_csv_span span = cvp_csv_row(csv, row);
    return col < span.count ? csv->cells[span.first + col] : "";
}

/* Puts the source and the row's line before the message of a failure. */
static inline cvp_status cvp_csv_blame(const cvp_csv *csv, int64_t row, cvp_status status) {
    return cvp_with_code(status.code, cvp_at_line(csv->source, cvp_csv_row(csv, row).line, status));
}

/* Equal but for the case of ASCII letters. */
bool cvp_same_word(const char *a, const char *b);

/* -1 if the header lacks the name. */
int32_t cvp_csv_column(const cvp_csv *csv, const char *name);

/* Whether a cell is written as a number, with either decimal mark. */
bool cvp_csv_is_number(const char *cell);

/* The messages of these two give `name` and the cell, but not the place. */
cvp_status cvp_csv_number(const cvp_csv *csv, const char *name, const char *cell, double *value);

/* A whole number from 0 up, of which a spreadsheet cannot have dropped digits. */
cvp_status cvp_csv_count(const char *name, const char *cell, double *value);

#endif
