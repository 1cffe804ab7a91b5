#include "harness/formats/csv.h"

#include <csv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/formats/gzip.h"

static bool is_number(const char *text) {
    char *end = NULL;
    strtod(text, &end);
    return (*end == '\0' && text[strspn(text, "0123456789.eE+-")] == '\0') || strcmp(text, "-inf") == 0;
}

/* Whether a spreadsheet might run the text. Apostrophes before it count too, so that a guard can be told from them. */
static bool needs_guard(const char *text) {
    text += strspn(text, "' \n");
    return *text && strchr("=+-@\t\r", *text) && !is_number(text);
}

const char *csv_unguarded(const char *cell) {
    return cell + (*cell == '\'' && needs_guard(cell));
}

void csv_put_text(csv_row *row, const char *text) {
    if (row->begun)
        fputc(',', row->stream);
    row->begun = true;
    char *guarded = needs_guard(text) ? format_text("'%s", text) : NULL;
    const char *cell = guarded ? guarded : text;
    const size_t length = strlen(cell);
    /* Spreadsheets may part cells at semicolons and tabs too. */
    if (strpbrk(cell, ",;\"\r\n\t") || (length > 0 && (cell[0] == ' ' || cell[length - 1] == ' ')))
        csv_fwrite(row->stream, cell, length);
    else
        fputs(cell, row->stream);
    free(guarded);
}

void csv_put_number(csv_row *row, double value, int32_t digits) {
    char text[40] = "";
    if (!isnan(value))
        snprintf(text, sizeof text, "%.*g", digits, value);
    csv_put_text(row, text);
}

void csv_end_row(csv_row *row) {
    fputc('\n', row->stream);
    row->begun = false;
}

short_text exact_number_text(double value, int32_t digits) {
    short_text number;
    do
        snprintf(number.text, sizeof number.text, "%.*g", digits++, value);
    while (digits <= DBL_DECIMAL_DIG && strtod(number.text, NULL) != value);
    return number;
}

cvp_status csv_read_form(const char *path, cvp_csv_form form, csv_table *table) {
    *table = (csv_table){0};
    char *text = NULL;
    const char *ending = strrchr(path, '.');
    const bool is_packed = ending && strcmp(ending, GZIP_ENDING) == 0;
    CVP_TRY((is_packed ? gzip_text_read : cvp_text_read)(path, CVP_MOST_DATA_MIB, &text));
    CVP_TRY(cvp_csv_with_header(path, text, form, table));
    const cvp_csv_span last = cvp_csv_row(table, table->rows - 1);
    for (char **cell = table->cells; cell < table->cells + last.first + last.count; cell++)
        *cell += csv_unguarded(*cell) - *cell;
    return cvp_ok();
}

cvp_status csv_read_columns(const char *path, const char *const *needed, csv_table *table) {
    return csv_read_form(path, (cvp_csv_form){.needed = needed}, table);
}

cvp_status csv_read_table(const char *path, csv_table *table) {
    return csv_read_columns(path, (const char *const[]){NULL}, table);
}

const char *csv_cell(const csv_table *table, int64_t row, const char *column) {
    const int32_t col = cvp_csv_column(table, column);
    return col < 0 ? NULL : cvp_csv_at(table, row, col);
}

const char *csv_text(const csv_table *table, int64_t row, const char *column) {
    const char *cell = csv_cell(table, row, column);
    return cell ? cell : "";
}

cvp_status csv_number(const csv_table *table, int64_t row, const char *column, double *value) {
    return cvp_csv_number(table, column, csv_text(table, row, column), value);
}

void csv_free_table(csv_table *table) {
    cvp_csv_free(table);
}
