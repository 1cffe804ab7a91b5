#include "harness/formats/matrix_sheet.h"

#include <ctype.h>
#include <string.h>

/* From this size on, consecutive numbers are unlikely to be chance. */
enum { SURE_HEADER_COLUMNS = 16 };

static const char DIGITS[] = "0123456789";

int32_t truth_of(const char *cell) {
    static const char *const words[] = {"false", "true", "falsch", "wahr"};
    for (int32_t i = 0; i < CVP_COUNT(words); i++)
        if (cvp_same_word(cell, words[i]))
            return i % 2;
    return -1;
}

static bool is_value(const char *cell) {
    return cvp_csv_is_number(cell) || truth_of(cell) >= 0;
}

/* Such as NA, #DIV/0!, 50% or a number with a typeset minus. */
static bool is_spoilt_value(const char *cell) {
    if (*cell == '#')
        return strpbrk(cell, "!?") || cvp_same_word(cell, "#N/A") || cvp_same_word(cell, "#NV");
    return cvp_same_word(cell, "NA") || cvp_same_word(cell, "N/A") ||
           (strpbrk(cell, DIGITS) && !isalpha((uint8_t)*cell) &&
            !cell[strspn(cell, "0123456789eE+-.,'%$() \xE2\x88\x92\xC2\xA0")]);
}

/* -1 unless the cell is a whole number from 0 up. */
static double count_in(const char *cell) {
    double value = 0;
    return cvp_csv_count("", cell, &value).code == CVP_OK ? value : -1;
}

static int64_t width_of(const sheet *s, int64_t row) {
    return row < s->csv.rows ? cvp_csv_row(&s->csv, row).count : 0;
}

static bool is_note(const sheet *s, int64_t row) {
    return cvp_csv_is_note(cvp_csv_at(&s->csv, row, 0));
}

typedef struct row_kind {
    int64_t values, words, spoilt; /* the spoilt values are among the words */
    double start;                  /* the first value, if it and the others are consecutive whole numbers; else -1 */
    bool has_decimal_mark;
} row_kind;

static row_kind kind_of(const sheet *s, int64_t row) {
    row_kind kind = {.start = -1};
    for (int64_t col = 0; col < width_of(s, row); col++) {
        const char *cell = cvp_csv_at(&s->csv, row, col);
        if (is_value(cell)) {
            const double count = count_in(cell);
            kind.start = kind.values == 0 ? count : count == kind.start + (double)kind.values ? kind.start : -1;
            kind.values++;
            kind.has_decimal_mark |= strpbrk(cell, ".,") != NULL;
        } else {
            kind.words++;
            kind.spoilt += is_spoilt_value(cell);
        }
    }
    return kind;
}

/* A mistyped or missing first descriptor must not vanish as a title or a header. */
static bool may_be_data(const sheet *s, int64_t row) {
    const row_kind kind = kind_of(s, row);
    return !is_note(s, row) && (kind.values > 0 || (kind.spoilt == kind.words && kind.words == width_of(s, row + 1)));
}

/* One cell is a title, and so is a note, unless it names every column as NumPy's savetxt does. */
static bool is_title(const sheet *s, int64_t row) {
    const int64_t count = width_of(s, row), width = width_of(s, s->first);
    const bool is_last = row == s->first - 1;
    if (is_note(s, row))
        return count == 1 || count != width || !is_last;
    return count == 1 || (count < width && !is_last) || (count != width && *cvp_csv_at(&s->csv, row, 0) == '#');
}

/* pandas names its columns 0, 1, 2..., and a slice of them starts later. */
static cvp_status pass_numbers_as_names(sheet *s) {
    const row_kind kind = kind_of(s, s->first), next = kind_of(s, s->first + 1);
    const bool is_long = kind.values >= SURE_HEADER_COLUMNS,
               stands_out = !kind.has_decimal_mark && next.has_decimal_mark;
    if (kind.start < 0 || (kind.start > 0 && !is_long))
        return cvp_ok();
    if (kind.words > 0 || (is_long && (stands_out || width_of(s, s->first + 1) == kind.values + 1)))
        s->first++;
    else if (kind.values > 1 || (stands_out && s->first == 0))
        return cvp_csv_blame(&s->csv, s->first,
                             cvp_fail(CVP_BAD_ARGUMENT,
                                      "%.0f%s may be the columns' names or a row of data; delete the line, or put "
                                      "names such as d0, d1 above it",
                                      kind.start, kind.values > 1 ? " and the numbers after it" : ""));
    return cvp_ok();
}

const char *sheet_name(const sheet *s, int64_t col) {
    col -= s->header_skips_labels;
    const char *name = s->header < 0 || col < 0 ? "" : cvp_csv_at(&s->csv, s->header, col);
    return name + strspn(name, "# ");
}

bool sheet_is_numbered(const sheet *s, int64_t col) {
    const char *name = sheet_name(s, col);
    return *name && isdigit((uint8_t)name[strlen(name) - 1]);
}

bool sheet_counts_rows(const sheet *s) {
    const int64_t from = count_in(cvp_csv_at(&s->csv, s->first, 0)) == 1;
    for (int64_t row = s->first; row < s->csv.rows; row++)
        if (count_in(cvp_csv_at(&s->csv, row, 0)) != (double)(from + row - s->first))
            return false;
    return true;
}

static cvp_status find_header(sheet *s) {
    for (int64_t row = 0; row < s->first; row++) {
        if (is_title(s, row))
            continue;
        if (s->header >= 0)
            return cvp_csv_blame(&s->csv, row, cvp_fail(CVP_BAD_ARGUMENT, "a second row of names; keep one"));
        s->header = row;
    }
    s->width = width_of(s, s->header >= 0 ? s->header : s->first);
    /* R's write.table gives the rows' names no cell in the header. */
    s->header_skips_labels = s->width + 1 == width_of(s, s->first) && sheet_is_numbered(s, s->width - 1) &&
                             (sheet_counts_rows(s) || !is_value(cvp_csv_at(&s->csv, s->first, 0)));
    s->width += s->header_skips_labels;
    return cvp_ok();
}

/* One column with decimal commas has no separator, and looks like two of whole numbers. */
static bool may_be_one_column(const sheet *s) {
    if (s->csv.separator != ',' || s->width != 2 || s->header >= 0)
        return false;
    bool has_sign_of_it = s->first > 0 && !is_note(s, s->first - 1), is_below_one = s->csv.rows - s->first > 1;
    for (int64_t row = s->first; row < s->csv.rows; row++) {
        const char *whole = cvp_csv_at(&s->csv, row, 0), *fraction = cvp_csv_at(&s->csv, row, 1);
        if (width_of(s, row) > 2 || whole[strspn(whole, "-0123456789")] || strpbrk(fraction, ".,") ||
            (*fraction && !(isdigit((uint8_t)*fraction) && cvp_csv_is_number(fraction))))
            return false;
        has_sign_of_it |= !*fraction || (*fraction == '0' && fraction[1]) || strcmp(whole, "-0") == 0;
        is_below_one &= strcmp(whole, "0") == 0;
    }
    return has_sign_of_it || is_below_one;
}

cvp_status sheet_find_rows(sheet *s) {
    s->header = -1;
    while (s->first < s->csv.rows && !may_be_data(s, s->first))
        s->first++;
    if (s->first < s->csv.rows && (s->first == 0 || is_title(s, s->first - 1)))
        CVP_TRY(pass_numbers_as_names(s));
    if (s->first == s->csv.rows)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no row of numbers parted by commas, semicolons, tabs or spaces",
                        s->csv.source);
    CVP_TRY(find_header(s));
    if (may_be_one_column(s))
        return cvp_csv_blame(&s->csv, s->first,
                             cvp_fail(CVP_BAD_ARGUMENT, "the comma may be a decimal mark; if so, make sep=; the first "
                                                        "line, and if not, put the names d0,d1 above the numbers"));
    return cvp_ok();
}
