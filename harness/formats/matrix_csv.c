#include "harness/formats/matrix_csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/formats/matrix_doubts.h"

typedef struct column_list {
    int64_t *items, count;
} column_list;

/* They become empty notes, so that the other lines keep their numbers. */
static cvp_status skip_lines(const char *path, char *text, const char *list) {
    for (number_range range; next_range(&list, &range);) {
        int64_t number = 1;
        for (char *line = text; *line && number <= range.last; line = cvp_next_line(line), number++) {
            const size_t length = strcspn(line, "\r\n");
            if (number >= range.first && length > 0)
                *(char *)memset(line, ' ', length) = '#';
        }
        if (number <= range.first)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no line %" PRId64 " to skip", path, range.first);
    }
    return cvp_ok();
}

static int by_number(const void *left, const void *right, void *s) {
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    const char *first = sheet_name(s, a), *second = sheet_name(s, b);
    const int order = strverscmp(first, second);
    return order != 0 ? order : (a > b) - (a < b);
}

static void add_columns(column_list *list, int64_t first, int64_t end) {
    for (int64_t col = first; col < end; col++) {
        list->items = grow(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = col;
    }
}

static cvp_status choose_columns(sheet *s, column_list *list, array *a) {
    const char *rest = s->keys->columns ? s->keys->columns : "";
    if (!*rest)
        CVP_TRY(doubt_columns(s));
    for (number_range range; next_range(&rest, &range);) {
        const int64_t last = range.last == INT64_MAX ? cvp_max(s->width, range.first) : range.last;
        if (last > s->width)
            return sheet_refuse(s, s->first, "the row has %" PRId64 " cells, and @columns= asks for cell %" PRId64,
                                s->width, last);
        add_columns(list, range.first - 1, last);
    }
    if (list->count == 0) {
        add_columns(list, s->has_index, s->width);
        if (s->has_index)
            array_remark(a, "its first column has no name, and is left out as an index");
    }
    if (strcmp(rest, "sorted") == 0 && list->items)
        qsort_r(list->items, (size_t)list->count, sizeof *list->items, by_number, s);
    return cvp_ok();
}

static cvp_status refuse_cell(const sheet *s, int64_t row, int64_t col, const char *cause) {
    const char *cell = cvp_csv_at(&s->csv, row, col);
    const int64_t line = cvp_csv_row(&s->csv, row).line;
    if (!*cell && s->header < 0 && col >= cvp_csv_row(&s->csv, row).count && s->keys->empty == EMPTY_UNSAID)
        return sheet_refuse(
            s, row, "column %" PRId64 " is empty, and may be NaN or no column; add @empty=nan or @empty=skip", col + 1);
    if (is_missing(cell))
        return sheet_refuse(s, row, "column %" PRId64 ": %s; add @empty=nan to read it as NaN", col + 1, cause);
    if (cvp_csv_is_number(cell) && !strpbrk(cell, "eE") && strpbrk(cell, ".,"))
        return sheet_refuse(s, row, "column %" PRId64 ": %s, or add @decimal=%s if that is the decimal mark", col + 1,
                            cause, strchr(cell, '.') ? "point" : "comma");
    return sheet_refuse(s, row,
                        "column %" PRId64 ": %s; @skip=%" PRId64 " leaves out the line, @columns= chooses "
                        "columns, and @separator= says what parts them",
                        col + 1, cause, line);
}

/* In a single column, they can only part thousands. */
static short_text without_spaces(const char *cell) {
    short_text joined = {""};
    for (size_t length = 0; *cell && length + 1 < sizeof joined.text; cell++)
        if (*cell != ' ' || strspn(cell + 1, "0123456789") != 3)
            joined.text[length++] = *cell;
    return joined;
}

static cvp_status read_cell(const sheet *s, int64_t row, int64_t col, double *value) {
    const char *cell = cvp_csv_at(&s->csv, row, col);
    short_text joined;
    if (s->keys->separator == CVP_CSV_ONE_COLUMN && strlen(cell) < sizeof joined.text) {
        joined = without_spaces(cell);
        cell = joined.text;
    }
    const cvp_status status = cvp_csv_number(&s->csv, "the cell", cell, value);
    if (status.code == CVP_OK)
        return status;
    if (truth_of(cell) < 0 && !(s->keys->empty == EMPTY_NAN && is_missing(cell)))
        return refuse_cell(s, row, col, status.message);
    *value = is_missing(cell) ? (double)NAN : truth_of(cell);
    return cvp_ok();
}

static cvp_status read_sheet(sheet *s, column_list *columns, array *a) {
    CVP_TRY(sheet_lay_out(s));
    CVP_TRY(choose_columns(s, columns, a));
    const cvp_mat shape = cvp_mat_view(NULL, s->csv.rows - s->first, columns->count, 1, CVP_F64, CVP_HOST);
    CVP_TRY(host_matrix(s->csv.source, shape, &a->mat));
    double *value = a->mat.data;
    for (int64_t row = s->first; row < s->csv.rows; row++)
        for (int64_t i = 0; i < columns->count; i++)
            CVP_TRY(read_cell(s, row, columns->items[i], value++));
    return cvp_ok();
}

static cvp_status split_text(FILE *file, const char *path, sheet *s) {
    CVP_TRY(cvp_text_read_stream(file, path, CVP_MOST_DATA_MIB, &s->csv.text));
    if (s->keys->skip)
        CVP_TRY(skip_lines(path, s->csv.text, s->keys->skip));
    return cvp_csv_of_numbers(path, s->csv.text, s->keys->separator, s->keys->decimal_mark, &s->csv);
}

cvp_status matrix_csv_read_stream(FILE *file, const char *path, const matrix_keys *keys, array *a) {
    *a = (array){.kind = ARRAY_TEXT};
    sheet s = {.keys = keys};
    column_list columns = {0};
    cvp_status status = split_text(file, path, &s);
    if (status.code == CVP_OK)
        status = read_sheet(&s, &columns, a);
    free(columns.items);
    cvp_csv_free(&s.csv);
    if (status.code != CVP_OK) {
        free(a->mat.data);
        *a = (array){0};
    }
    return status;
}
