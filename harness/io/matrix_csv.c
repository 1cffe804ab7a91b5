#include "harness/io/matrix_csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/csv_table.h"
#include "harness/engine/memory.h"

/* From these sizes on, a count from 0 is unlikely to be chance. */
enum { SURE_HEADER_COLUMNS = 16, SURE_INDEX_ROWS = 3 };

typedef struct sheet {
    cvp_csv csv;
    int64_t header; /* its row, or -1 */
    int64_t first;  /* the first row of numbers */
    int64_t width;  /* with the labels */
} sheet;

static bool is_truth(const char *cell) {
    return cvp_same_word(cell, "true") || cvp_same_word(cell, "false");
}

static bool is_value(const char *cell) {
    return cvp_csv_is_number(cell) || is_truth(cell);
}

static bool is_count(const char *cell, int64_t number) {
    double value = 0;
    return cvp_csv_count("", cell, &value).code == CVP_OK && value == (double)number;
}

typedef struct row_kind {
    int64_t values, words;
    bool counts_up; /* its values are 0, 1, 2..., as pandas names columns */
} row_kind;

static row_kind kind_of(const cvp_csv *csv, int64_t row) {
    row_kind kind = {.counts_up = true};
    for (int64_t col = 0; col < cvp_csv_row(csv, row).count; col++) {
        const char *cell = cvp_csv_at(csv, row, col);
        if (is_value(cell))
            kind.counts_up &= is_count(cell, kind.values++);
        else
            kind.words++;
    }
    return kind;
}

static bool has_decimal_mark(const cvp_csv *csv, int64_t row) {
    for (int64_t col = 0; row < csv->rows && col < cvp_csv_row(csv, row).count; col++)
        if (strpbrk(cvp_csv_at(csv, row, col), ".,"))
            return true;
    return false;
}

/* A row with a number in it is no title, or a mistyped first descriptor would vanish. */
static cvp_status find_first_row(sheet *s) {
    const cvp_csv *csv = &s->csv;
    while (s->first < csv->rows && kind_of(csv, s->first).values == 0)
        s->first++;
    if (s->first < csv->rows && (s->first == 0 || cvp_csv_row(csv, s->first - 1).count == 1)) {
        const row_kind kind = kind_of(csv, s->first);
        const bool is_sure =
            kind.words > 0 || (kind.values >= SURE_HEADER_COLUMNS && !has_decimal_mark(csv, s->first) &&
                               has_decimal_mark(csv, s->first + 1));
        if (kind.counts_up && !is_sure && kind.values > 1)
            return cvp_csv_blame(csv, s->first,
                                 cvp_fail(CVP_BAD_ARGUMENT, "0, 1, ... may be the columns' names or a row of data; "
                                                            "delete the line, or put names such as d0, d1 above it"));
        s->first += kind.counts_up && is_sure;
    }
    if (s->first == csv->rows)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no row of numbers parted by commas, semicolons or tabs",
                        csv->source);
    return cvp_ok();
}

/* One cell is a title, and so is a comment, unless it names every column as NumPy's savetxt does. */
static cvp_status find_header(sheet *s) {
    s->width = cvp_csv_row(&s->csv, s->first).count;
    for (int64_t row = 0; row < s->first; row++) {
        const int64_t count = cvp_csv_row(&s->csv, row).count;
        if (count == 1 || (count < s->width && row < s->first - 1) ||
            (count != s->width && *cvp_csv_at(&s->csv, row, 0) == '#'))
            continue;
        if (s->header >= 0)
            return cvp_csv_blame(&s->csv, row, cvp_fail(CVP_BAD_ARGUMENT, "a second row of names; keep one"));
        s->header = row;
    }
    if (s->header >= 0)
        s->width = cvp_csv_row(&s->csv, s->header).count;
    return cvp_ok();
}

static const char *name_of(const sheet *s, int64_t col) {
    const char *name = cvp_csv_at(&s->csv, s->header, col);
    return name + strspn(name, "# ");
}

static bool is_label(const sheet *s, int64_t col) {
    static const char *const labels[] = {"index", "id",   "label",    "name", "class", "target",
                                         "row",   "file", "filename", "path", "image"};
    if (s->header < 0)
        return false;
    const char *name = name_of(s, col), *suffix = strrchr(name, '_');
    for (int32_t i = 0; i < CVP_COUNT(labels); i++)
        if (cvp_same_word(suffix ? suffix + 1 : name, labels[i]))
            return true;
    /* pandas leaves its index unnamed, and calls it "Unnamed: 0" when it has read that file again. */
    return (col == 0 && !*name) || strncasecmp(name, "unnamed: ", strlen("unnamed: ")) == 0;
}

static bool is_numbered(const sheet *s, int64_t col) {
    const char *name = s->header < 0 ? "" : name_of(s, col);
    return *name && isdigit((uint8_t)name[strlen(name) - 1]);
}

static bool counts_rows(const sheet *s) {
    const int64_t from = is_count(cvp_csv_at(&s->csv, s->first, 0), 1);
    for (int64_t row = s->first; row < s->csv.rows; row++)
        if (!is_count(cvp_csv_at(&s->csv, row, 0), from + row - s->first))
            return false;
    return s->csv.rows - s->first >= SURE_INDEX_ROWS && s->width > 1;
}

/* Lists the columns that hold data, and refuses those that may not. */
static cvp_status choose_columns(const sheet *s, int64_t *columns, int64_t *count) {
    int64_t numbered = 0;
    for (int64_t col = 0; col < s->width; col++) {
        if (!is_label(s, col)) {
            columns[(*count)++] = col;
            numbered += is_numbered(s, col);
        }
    }
    if (*count == 0)
        return cvp_csv_blame(&s->csv, s->header, cvp_fail(CVP_BAD_ARGUMENT, "the header names only labels"));
    for (int64_t i = 0; i < *count && 2 * numbered > *count; i++)
        if (!is_numbered(s, columns[i]))
            return cvp_csv_blame(&s->csv, s->header,
                                 cvp_fail(CVP_BAD_ARGUMENT,
                                          "column %" PRId64 ", '%.40s', is not numbered like the others; end its name "
                                          "in _label to leave it out, or in a digit if it is data",
                                          columns[i] + 1, name_of(s, columns[i])));
    if (columns[0] == 0 && !is_numbered(s, 0) && counts_rows(s))
        return cvp_csv_blame(&s->csv, s->first,
                             cvp_fail(CVP_BAD_ARGUMENT, "column 1 counts the rows, so it may be an index; in a header, "
                                                        "name it id to leave it out, or d0 if it is data"));
    return cvp_ok();
}

static size_t stem_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && isdigit((uint8_t)name[length - 1]))
        length--;
    return length;
}

static int by_number(const void *left, const void *right, void *s) {
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    const size_t stem = stem_length(name_of(s, a));
    const double first = strtod(name_of(s, a) + stem, NULL), second = strtod(name_of(s, b) + stem, NULL);
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

/* Sorting the columns by name gives d1, d10, d2. */
static void order_series(sheet *s, int64_t *columns, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (!is_numbered(s, columns[i]))
            return;
        const char *name = name_of(s, columns[i]), *first = name_of(s, columns[0]);
        if (stem_length(name) != stem_length(first) || strncasecmp(name, first, stem_length(first)) != 0)
            return;
    }
    qsort_r(columns, (size_t)count, sizeof *columns, by_number, s);
}

static cvp_status check_shape(const sheet *s, int64_t row, int64_t last_column) {
    const int64_t width = cvp_csv_row(&s->csv, row).count;
    if (width > s->width || width <= last_column)
        return cvp_fail(CVP_BAD_ARGUMENT, "the row has %" PRId64 " cells, and line %" PRId64 " has %" PRId64, width,
                        cvp_csv_row(&s->csv, s->header < 0 ? s->first : s->header).line, s->width);
    if (cvp_same_word(cvp_csv_at(&s->csv, row, 0), "total"))
        return cvp_fail(CVP_BAD_ARGUMENT, "a row of totals is no descriptor; delete it");
    return cvp_ok();
}

static cvp_status read_row(const sheet *s, int64_t row, const int64_t *columns, int64_t count, double *values) {
    for (int64_t i = 0; i < count; i++) {
        const char *cell = cvp_csv_at(&s->csv, row, columns[i]);
        values[i] = cvp_same_word(cell, "true");
        if (is_truth(cell))
            continue;
        const cvp_status status = cvp_csv_number(&s->csv, "the cell", cell, &values[i]);
        if (status.code != CVP_OK)
            return cvp_fail(status.code, "column %" PRId64 ": %s%s", columns[i] + 1, status.message,
                            row == s->first && isalpha((uint8_t)*cell) ? "; a column of labels needs the header 'label'"
                                                                       : "");
    }
    return cvp_ok();
}

static cvp_status read_columns(sheet *s, int64_t *columns, cvp_mat *mat) {
    int64_t count = 0;
    CVP_TRY(choose_columns(s, columns, &count));
    for (int64_t row = s->first; row < s->csv.rows; row++)
        CVP_TRY(cvp_csv_blame(&s->csv, row, check_shape(s, row, columns[count - 1])));
    order_series(s, columns, count);
    CVP_TRY(host_matrix(s->csv.source, cvp_mat_view(NULL, s->csv.rows - s->first, count, 1, CVP_F64, CVP_HOST), mat));
    for (int64_t row = s->first; row < s->csv.rows; row++)
        CVP_TRY(cvp_csv_blame(&s->csv, row, read_row(s, row, columns, count, cvp_row(mat, row - s->first))));
    return cvp_ok();
}

static cvp_status read_sheet(const char *path, sheet *s, cvp_mat *mat) {
    char *text = NULL;
    CVP_TRY(cvp_text_read(path, CVP_MOST_DATA_MIB, &text));
    CVP_TRY(cvp_csv_of_numbers(path, text, &s->csv));
    CVP_TRY(find_first_row(s));
    CVP_TRY(find_header(s));
    int64_t *columns = allocate(s->width, sizeof(int64_t));
    const cvp_status status = read_columns(s, columns, mat);
    free(columns);
    return status;
}

cvp_status matrix_csv_read(const char *path, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    sheet s = {.header = -1};
    const cvp_status status = read_sheet(path, &s, mat);
    cvp_csv_free(&s.csv);
    if (status.code != CVP_OK) {
        free(mat->data);
        *mat = (cvp_mat){0};
    }
    return status;
}
