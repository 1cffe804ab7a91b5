#include "harness/formats/matrix_csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/formats/matrix_sheet.h"

#define TRUTHS "false true falsch wahr"

static bool is_missing(const char *cell) {
    return !*cell || place_in("NA N/A <NA> #N/A #NV null None", cell) >= 0;
}

bool is_word(const char *cell) {
    static const char spoilt_number[] = "0123456789eE+-.,'%$()? \xE2\x88\x92\xC2\xA0"; /* with a typeset minus */
    const bool is_error = *cell == '#' && !cvp_csv_is_note(cell) && strpbrk(cell, "!?");
    const bool has_text = isalpha((uint8_t)*cell) || cell[strspn(cell, spoilt_number)];
    return has_text && !is_error && !is_missing(cell) && !cvp_csv_is_number(cell) && place_in(TRUTHS, cell) < 0;
}

cvp_status sheet_ask(const sheet *s, int64_t row, const char *doubt, const char *key, const char *other_key) {
    const char *to = s->keys->address;
    return cvp_csv_blame(&s->csv, row,
                         cvp_fail(CVP_BAD_ARGUMENT, "%s; add %s%s or %s%s", doubt, to, key, to, other_key));
}

short_text skip_key(const sheet *s, int64_t row) {
    short_text key = {""};
    append_text(key.text, sizeof key.text, "skip=%" PRId64, cvp_csv_row(&s->csv, row).line);
    return key;
}

/* They become empty notes, so that the other lines keep their numbers. */
static cvp_status skip_lines(const char *path, char *text, const char *list) {
    for (number_range range; next_range(&list, &range);) {
        int64_t number = 1;
        for (char *line = text; *line && number <= range.last; line = cvp_next_line(line), number++)
            if (number >= range.first && !strchr("\r\n", *line))
                *(char *)memset(line, ' ', strcspn(line, "\r\n")) = '#';
        if (number <= range.first)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no line %" PRId64 " to skip", path, range.first);
    }
    return cvp_ok();
}

static bool is_note(const sheet *s, int64_t row) {
    return cvp_csv_is_note(cvp_csv_at(&s->csv, row, 0));
}

static bool may_be_data(const sheet *s, int64_t row) {
    for (int64_t col = 0; col < cvp_csv_row(&s->csv, row).count && !is_note(s, row); col++)
        if (*cvp_csv_at(&s->csv, row, col) && !is_word(cvp_csv_at(&s->csv, row, col)))
            return true;
    return false;
}

/* Above the numbers, it is the first row with a word for each column; failing that, the last row, if it is a note with
 * as many or lacks only one. The others are titles. */
static cvp_status find_header(sheet *s) {
    int64_t top = 0;
    for (; top < s->csv.rows && !may_be_data(s, top); top++)
        s->first = cvp_csv_row(&s->csv, top).count > 0 ? top + 1 : s->first;
    if (top == s->csv.rows)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no row of numbers%s", s->csv.source,
                        s->keys->holds_pairs ? "; images go by their places, counted from 0, and not by name" : "");
    const cvp_csv_span numbers = cvp_csv_row(&s->csv, top);
    for (int64_t row = 0; row < s->first && s->header < 0; row++) {
        const int64_t lack = numbers.count - cvp_csv_row(&s->csv, row).count;
        const bool fits_last = row == s->first - 1 && (is_note(s, row) ? lack == 0 : lack == 1 && numbers.count > 2);
        if (fits_last || (lack <= 0 && !is_note(s, row)))
            s->header = row;
    }
    const bool is_from_pandas = !*cvp_csv_at(&s->csv, top, 0) && counts_columns(s, top);
    if (s->header < 0 && s->keys->header != HEADER_NO && (s->keys->header != HEADER_UNSAID || is_from_pandas))
        s->header = top;
    s->width = s->keys->empty == EMPTY_SKIP ? numbers.count : numbers.fields;
    if (s->first > 0 && !is_note(s, s->first - 1))
        s->first = top; /* a spreadsheet's empty row below a title */
    if (s->header < 0)
        return cvp_ok();
    s->first = s->header + 1;
    const cvp_csv_span names = cvp_csv_row(&s->csv, s->header);
    const cvp_csv_span below = cvp_csv_row(&s->csv, cvp_min(s->first, s->csv.rows - 1));
    s->header_is_short = names.fields + 1 == below.fields && below.count == below.fields;
    s->width = names.count + s->header_is_short;
    return cvp_ok();
}

static bool repeats_header(const sheet *s, int64_t row) {
    bool is_same = s->header >= 0 && s->keys->header != HEADER_ONCE;
    for (int64_t col = 0; col < s->width && is_same; col++)
        is_same = strcmp(cvp_csv_at(&s->csv, row, col), cvp_csv_at(&s->csv, s->header, col)) == 0;
    return is_same;
}

static cvp_status keep_data_rows(sheet *s) {
    int64_t kept = s->first;
    for (int64_t row = s->first; row < s->csv.rows; row++) {
        const cvp_csv_span span = cvp_csv_row(&s->csv, row);
        const bool is_blank = span.count == 0 && (span.fields < s->width || s->keys->empty == EMPTY_SKIP);
        if (is_blank || (s->keys->header == HEADER_REPEATED && repeats_header(s, row)))
            continue;
        if (repeats_header(s, row))
            return sheet_ask(s, row, "the row may be the header again or data", "header=repeated", "header=once");
        if (span.count > s->width || span.fields < s->width) {
            const int64_t model = cvp_csv_row(&s->csv, s->header < 0 ? s->first : s->header).line;
            return cvp_csv_blame(&s->csv, row,
                                 cvp_fail(CVP_BAD_ARGUMENT,
                                          "the row has %" PRId64 " cells, and line %" PRId64 " has %" PRId64
                                          "; %sskip=LINE leaves out a line that is no data",
                                          span.count, model, s->width, s->keys->address));
        }
        if (cvp_same_word(cvp_csv_at(&s->csv, row, 0), "total") && s->keys->header != HEADER_ONCE)
            return sheet_ask(s, row, "the row may be totals or data", skip_key(s, row).text, "header=once");
        const bool follows_blank = kept > s->first && span.line > cvp_csv_row(&s->csv, row - 1).line + 1;
        if (follows_blank && s->width == 1 && !s->keys->skip && s->keys->empty != EMPTY_SKIP)
            return cvp_csv_blame(
                &s->csv, row,
                cvp_fail(CVP_BAD_ARGUMENT,
                         "in one column, the blank above may be NaN; write nan there, or add %sempty=skip",
                         s->keys->address));
        s->csv.spans[kept++] = span;
    }
    s->csv.rows = kept;
    return kept > s->first ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no row of numbers", s->csv.source);
}

static int by_name(const void *left, const void *right, void *s) {
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    const int order = strverscmp(sheet_name(s, a), sheet_name(s, b));
    return order != 0 ? order : (a > b) - (a < b);
}

static cvp_status choose_columns(sheet *s, int64_t **columns, int64_t *count, array *a) {
    const char *list = s->keys->columns ? s->keys->columns : "";
    const bool is_sorted = strcasestr(list, "sorted");
    if (!*list)
        CVP_TRY(doubt_columns(s));
    if (!isdigit((uint8_t)*list) && s->has_index)
        array_remark(a, "its first column has no name, and is left out as an index");
    if (!isdigit((uint8_t)*list))
        list = s->has_index ? "2.." : "1..";
    for (number_range range; next_range(&list, &range);) {
        const int64_t last = range.last == INT64_MAX ? cvp_max(s->width, range.first) : range.last;
        if (last > s->width)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no column %" PRId64, s->csv.source, last);
        for (int64_t col = range.first - 1; col < last; col++) {
            *columns = grow(*columns, *count, sizeof **columns);
            (*columns)[(*count)++] = col;
        }
    }
    if (is_sorted && *columns)
        qsort_r(*columns, (size_t)*count, sizeof **columns, by_name, s);
    return cvp_ok();
}

static cvp_status read_cell(const sheet *s, int64_t row, int64_t col, double *value) {
    const char *cell = cvp_csv_at(&s->csv, row, col);
    short_text joined = {""};
    if (s->keys->separator == CVP_CSV_ONE_COLUMN && strlen(cell) < sizeof joined.text) {
        for (char *end = joined.text; *cell; cell++)
            if (*cell != ' ' || strspn(cell + 1, "0123456789") != 3)
                *end++ = *cell;
        cell = joined.text;
    }
    const cvp_status status = cvp_csv_number(&s->csv, "the cell", cell, value);
    if (status.code == CVP_OK)
        return status;
    *value = is_missing(cell) ? (double)NAN : place_in(TRUTHS, cell) % 2;
    if (*value >= 0 || (is_missing(cell) && s->keys->empty == EMPTY_NAN))
        return cvp_ok();
    const cvp_csv_span span = cvp_csv_row(&s->csv, row);
    if (col >= span.count && (s->header < 0 || span.count == 0) && s->keys->empty == EMPTY_UNSAID)
        return sheet_ask(s, row, "the empty cells may be NaN or blank", "empty=nan", "empty=skip");
    const short_text skip = skip_key(s, row);
    const char *key = is_missing(cell) ? "empty=nan" : skip.text;
    if (cvp_csv_is_number(cell) && !strpbrk(cell, "eE"))
        key = strchr(cell, '.') ? "decimal=point" : "decimal=comma";
    if (s->width == 1 && isdigit((uint8_t)*cell) && strchr(cell, ' ') && !s->keys->separator)
        key = "separator=none";
    return cvp_csv_blame(&s->csv, row,
                         cvp_fail(CVP_BAD_ARGUMENT, "column %" PRId64 ": %s; mend it, or add %s%s", col + 1,
                                  status.message, s->keys->address, key));
}

static cvp_status read_sheet(FILE *file, const char *path, sheet *s, int64_t **columns, array *a) {
    CVP_TRY(cvp_text_read_stream(file, path, CVP_MOST_DATA_MIB, &s->csv.text));
    CVP_TRY(skip_lines(path, s->csv.text, s->keys->skip ? s->keys->skip : ""));
    CVP_TRY(cvp_csv_of_numbers(path, s->csv.text, s->keys->separator, s->keys->decimal_mark, &s->csv));
    CVP_TRY(find_header(s));
    CVP_TRY(doubt_separator(s));
    CVP_TRY(keep_data_rows(s));
    const bool all_rows_are_data = s->keys->header == HEADER_NO || s->keys->header == HEADER_ONCE;
    for (int64_t row = s->first; row < s->csv.rows && !all_rows_are_data; row++)
        CVP_TRY(doubt_row(s, row));
    s->has_index = has_index(s);
    int64_t count = 0;
    CVP_TRY(choose_columns(s, columns, &count, a));
    CVP_TRY(host_matrix(path, cvp_mat_view(NULL, s->csv.rows - s->first, count, 1, CVP_F64, CVP_HOST), &a->mat));
    double *value = a->mat.data;
    for (int64_t row = s->first; row < s->csv.rows; row++)
        for (int64_t i = 0; i < count; i++)
            CVP_TRY(read_cell(s, row, (*columns)[i], value++));
    return cvp_ok();
}

cvp_status matrix_csv_read_stream(FILE *file, const char *path, const matrix_keys *keys, array *a) {
    *a = (array){.kind = ARRAY_TEXT};
    sheet s = {.keys = keys, .header = -1};
    int64_t *columns = NULL;
    const cvp_status status = read_sheet(file, path, &s, &columns, a);
    free(columns);
    cvp_csv_free(&s.csv);
    if (status.code != CVP_OK) {
        free(a->mat.data);
        *a = (array){0};
    }
    return status;
}
