#include "harness/formats/matrix_csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/memory.h"
#include "harness/formats/matrix_sheet.h"

/* From this size on, a count of the rows is unlikely to be chance. */
enum { SURE_INDEX_ROWS = 3 };

static bool is_label(const sheet *s, int64_t col) {
    static const char *const labels[] = {"index", "id",   "label",    "name", "class", "target",
                                         "row",   "file", "filename", "path", "image"};
    if (s->header < 0)
        return false;
    const char *name = sheet_name(s, col), *suffix = strrchr(name, '_');
    for (int32_t i = 0; i < CVP_COUNT(labels); i++)
        if (cvp_same_word(suffix ? suffix + 1 : name, labels[i]))
            return true;
    /* pandas leaves its index unnamed, and calls it "Unnamed: 0" when it has read that file again. */
    return (col == 0 && !*name) || strncasecmp(name, "unnamed: ", strlen("unnamed: ")) == 0;
}

/* Lists the columns that hold data, and refuses those that may not. */
static cvp_status choose_columns(const sheet *s, int64_t *columns, int64_t *count) {
    int64_t numbered = 0;
    for (int64_t col = 0; col < s->width; col++) {
        if (!is_label(s, col)) {
            columns[(*count)++] = col;
            numbered += sheet_is_numbered(s, col);
        }
    }
    if (*count == 0)
        return cvp_csv_blame(&s->csv, s->header, cvp_fail(CVP_BAD_ARGUMENT, "the header names only labels"));
    for (int64_t i = 0; i < *count && 2 * numbered > *count; i++)
        if (!sheet_is_numbered(s, columns[i]))
            return cvp_csv_blame(&s->csv, s->header,
                                 cvp_fail(CVP_BAD_ARGUMENT,
                                          "column %" PRId64 ", '%.40s', is not numbered like the others; end its name "
                                          "in _label to leave it out, or in a digit if it is data",
                                          columns[i] + 1, sheet_name(s, columns[i])));
    if (columns[0] == 0 && !sheet_is_numbered(s, 0) && s->width > 1 && s->csv.rows - s->first >= SURE_INDEX_ROWS &&
        sheet_counts_rows(s))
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
    const size_t stem = stem_length(sheet_name(s, a));
    const double first = strtod(sheet_name(s, a) + stem, NULL), second = strtod(sheet_name(s, b) + stem, NULL);
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

/* Sorting the columns by name gives d1, d10, d2. */
static void order_series(sheet *s, int64_t *columns, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (!sheet_is_numbered(s, columns[i]))
            return;
        const char *name = sheet_name(s, columns[i]), *first = sheet_name(s, columns[0]);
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
        values[i] = truth_of(cell);
        if (values[i] >= 0)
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

static cvp_status read_sheet(FILE *file, const char *path, sheet *s, cvp_mat *mat) {
    char *text = NULL;
    CVP_TRY(cvp_text_read_stream(file, path, CVP_MOST_DATA_MIB, &text));
    CVP_TRY(cvp_csv_of_numbers(path, text, &s->csv));
    CVP_TRY(sheet_find_rows(s));
    int64_t *columns = allocate(s->width, sizeof(int64_t));
    const cvp_status status = read_columns(s, columns, mat);
    free(columns);
    return status;
}

cvp_status matrix_csv_read_stream(FILE *file, const char *path, cvp_mat *mat) {
    *mat = (cvp_mat){0};
    sheet s = {0};
    const cvp_status status = read_sheet(file, path, &s, mat);
    cvp_csv_free(&s.csv);
    if (status.code != CVP_OK) {
        free(mat->data);
        *mat = (cvp_mat){0};
    }
    return status;
}
