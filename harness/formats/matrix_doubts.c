#include "harness/formats/matrix_doubts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"

/* From so many numbers on, it is unlikely to be chance that they count, have an order, or differ from others by the
 * ratio. */
enum { SURE_COUNT = 3, SURE_ORDER = 6, SURE_SCALE = 8, SURE_RATIO = 10 };
enum { COMPARED_ROWS = 32, COMPARED_COLUMNS = 6, MOST_GROUPS_OF_THOUSANDS = 4 };

static const char DIGITS[] = "0123456789";

typedef enum direction { ACROSS, DOWN } direction;

/* Of the numbers in some rows or columns. A step leads from one to the next in its row or column. */
typedef struct tally {
    int64_t numbers, fractions, with_mark, steps, rises, falls, unit_steps;
    double least, most, sum;
} tally;

/* ACROSS takes up to `count` rows from `from` on, and DOWN as many columns of the data. */
static tally tally_of(const sheet *s, direction way, int64_t from, int64_t count) {
    tally t = {.least = HUGE_VAL, .most = -HUGE_VAL};
    const int64_t end = cvp_min(from + count, way == ACROSS ? s->csv.rows : s->width);
    for (int64_t line = cvp_max(from, 0); line < end; line++) {
        const int64_t length = way == ACROSS ? cvp_csv_row(&s->csv, line).count : s->csv.rows - s->first;
        double before = (double)NAN, value = 0;
        for (int64_t i = 0; i < length; i++) {
            const char *cell = way == ACROSS ? cvp_csv_at(&s->csv, line, i) : cvp_csv_at(&s->csv, s->first + i, line);
            if (!cvp_csv_is_number(cell) || cvp_csv_number(&s->csv, "", cell, &value).code != CVP_OK || isnan(value))
                continue;
            t.numbers++;
            t.fractions += value != floor(value);
            t.with_mark += strpbrk(cell, ".,") != NULL;
            t.steps += !isnan(before);
            t.rises += value > before;
            t.falls += value < before;
            t.unit_steps += value == before + 1;
            t.least = fmin(t.least, value);
            t.most = fmax(t.most, value);
            t.sum += before = value;
        }
    }
    return t;
}

static bool counts_from(tally t, double start) {
    return t.least == start && t.unit_steps == t.steps;
}

static bool counts_rows(tally t) {
    return t.numbers >= SURE_COUNT && (counts_from(t, 0) || counts_from(t, 1));
}

/* Whether it is a count with gaps, repeats, restarts or a shuffle, among numbers that have no such order. */
static bool is_numbering(tally t, tally others) {
    const double span = t.most - t.least, count = (double)t.numbers;
    if (t.fractions > 0 || t.least < 0 || span <= 0 || others.rises == others.steps)
        return false;
    const bool is_dense = span < 2 * count, is_long = t.numbers >= SURE_ORDER;
    if (t.rises == t.steps && (is_long || (is_dense && t.numbers >= SURE_COUNT)))
        return true;
    const bool is_small = is_dense && others.most > SURE_RATIO * t.most;
    const bool mostly_counts = span > 1 && 2 * t.unit_steps > t.steps;
    const bool is_shuffled = span == count - 1 && t.sum == count * (t.least + t.most) / 2;
    return t.least <= 1 && (mostly_counts || (is_small && t.falls == 0) || (is_shuffled && (is_long || is_small)));
}

/* Whether it is written without decimal marks, and most of the others with. */
static bool stands_out(tally t, tally others) {
    return t.numbers > 0 && t.with_mark + t.fractions == 0 && t.least >= 0 && 2 * others.with_mark > others.numbers;
}

bool is_pandas_header(const sheet *s, int64_t row) {
    const tally names = tally_of(s, ACROSS, row, 1);
    if (*cvp_csv_at(&s->csv, row, 0) || !counts_from(names, 0) || names.with_mark > 0)
        return false;
    sheet below = *s;
    below.first = row + 1;
    below.width = 1;
    const tally index = tally_of(&below, DOWN, 0, 1);
    return index.with_mark == 0 && (names.numbers >= SURE_COUNT || counts_rows(index));
}

bool holds_row_names(const sheet *s) {
    const tally column = tally_of(s, DOWN, 0, 1);
    if (s->header_is_short)
        return column.numbers == 0 || counts_from(column, 0) || counts_from(column, 1);
    return column.fractions == 0;
}

cvp_status doubt_first_row(const sheet *s, int64_t row) {
    const tally names = tally_of(s, ACROSS, row, 1), below = tally_of(s, ACROSS, row + 1, COMPARED_ROWS);
    const char *start = cvp_csv_at(&s->csv, row, 0);
    /* A spreadsheet may give names decimals, but nothing gives them exponents. */
    const bool is_data = cvp_csv_is_number(start) && strpbrk(start, s->width > 1 ? "eE" : "eE.,");
    bool may_be_names = !*start || stands_out(names, below);
    may_be_names |= !is_data && (counts_from(names, 0) || is_numbering(names, below));
    for (int64_t col = 0; col < s->width && row + 1 < s->csv.rows; col++)
        may_be_names |= is_word(cvp_csv_at(&s->csv, row, col)) && cvp_csv_is_number(cvp_csv_at(&s->csv, row + 1, col));
    if (!may_be_names || s->keys->header != HEADER_UNSAID)
        return cvp_ok();
    return sheet_refuse(s, row, "the row may be the columns' names or data; add @header=yes or @header=no");
}

static bool has_grouped_names(const sheet *s) {
    for (int64_t col = 1; col < s->width; col++)
        if (*sheet_name(s, col) && strcmp(sheet_name(s, col), sheet_name(s, col - 1)) == 0)
            return true;
    return false;
}

/* pandas writes each level of the columns' names on a line of its own, and names again above what it appends. */
cvp_status doubt_later_names(const sheet *s, int64_t row) {
    const bool is_first = row == s->first, is_below_groups = is_first && !s->keys->skip && has_grouped_names(s);
    const char *start = cvp_csv_at(&s->csv, row, 0);
    const bool is_settled = s->keys->header == HEADER_ONCE || s->keys->header == HEADER_NO;
    if (is_settled || !(is_below_groups || strcmp(start, "0") == 0 || !*start))
        return cvp_ok();
    const tally names = tally_of(s, ACROSS, row, 1);
    bool may_be_names = is_below_groups;
    if (!is_below_groups && names.numbers >= SURE_COUNT && counts_from(names, 0)) {
        const tally others = tally_of(s, ACROSS, is_first ? row + 1 : row - 1, 1);
        const bool is_long = !is_first && names.numbers >= SURE_ORDER;
        may_be_names = stands_out(names, others) || (is_long && is_numbering(names, others));
    }
    if (!may_be_names || names.numbers == 0 || names.with_mark > 0)
        return cvp_ok();
    return sheet_refuse(s, row, "the row may be the columns' names or data; add @skip=%" PRId64 " or @header=%s",
                        cvp_csv_row(&s->csv, row).line, s->header >= 0 ? "once" : "no");
}

/* The digits of a whole number; 0 for any other cell. */
static size_t digits_of(const char *cell) {
    cell += *cell == '-';
    return cell[strspn(cell, DIGITS)] ? 0 : strlen(cell);
}

/* Decimals are all equally long, or else end in no 0 that could go. The smallest matrices are typed by hand. */
static bool may_be_decimal_commas(const sheet *s) {
    bool has_comma = false, has_last_zero = false, lengths_differ = false, is_typed = s->csv.rows <= 2;
    for (int64_t row = s->first; row < s->csv.rows; row++) {
        const int64_t fields = cvp_csv_row(&s->csv, row).fields;
        const char *whole = cvp_csv_at(&s->csv, row, 0), *decimals = cvp_csv_at(&s->csv, row, 1);
        const size_t length = strspn(decimals, DIGITS);
        if (fields > 2 || (fields == 2 && (!digits_of(whole) || !length || strpbrk(decimals, ".,"))))
            return false;
        has_comma |= fields == 2;
        has_last_zero |= length > 1 && decimals[length - 1] == '0' && !decimals[length];
        lengths_differ |= fields == 2 && length != strspn(cvp_csv_at(&s->csv, s->first, 1), DIGITS);
        is_typed &= strlen(whole) == 1 && *whole != '0' && length == 1;
    }
    return has_comma && !is_typed && !(has_last_zero && lengths_differ);
}

static bool may_be_spaced_thousands(const sheet *s) {
    for (int64_t row = s->first; row < s->csv.rows; row++) {
        const int64_t groups = cvp_csv_row(&s->csv, row).count;
        const char *lead = cvp_csv_at(&s->csv, row, 0);
        if (groups > MOST_GROUPS_OF_THOUSANDS || (groups > 1 && (!digits_of(lead) || digits_of(lead) > 3)))
            return false;
        for (int64_t col = 1; col < groups; col++) {
            const char *group = cvp_csv_at(&s->csv, row, col);
            if (strspn(group, DIGITS) != 3 || (group[3] && col < groups - 1))
                return false;
        }
    }
    return true;
}

cvp_status doubt_separator(const sheet *s) {
    if (s->keys->separator || (s->header >= 0 && cvp_csv_row(&s->csv, s->header).count > 1))
        return cvp_ok();
    if (s->csv.separator == ',' && !s->keys->decimal_mark && may_be_decimal_commas(s))
        return sheet_refuse(
            s, s->first, "the comma may be a decimal mark or part two columns; add @decimal=comma or @separator=comma");
    if (s->csv.separator == ' ' && s->first < s->csv.rows && may_be_spaced_thousands(s))
        return sheet_refuse(s, s->first,
                            "the spaces may part thousands or columns; add @separator=none or @separator=space");
    return cvp_ok();
}

/* Whether the column's name and the next are like d7 and d8. */
static bool continues_series(const sheet *s, int64_t col) {
    const char *name = sheet_name(s, col), *next = sheet_name(s, col + 1);
    const size_t stem = stem_length(name);
    return name[stem] && stem_length(next) == stem && next[stem] && strncasecmp(name, next, stem) == 0;
}

static bool is_named_like_a_label(const char *name) {
    static const char *const labels[] = {"index",  "idx", "id",   "label",    "name", "class",
                                         "target", "row", "file", "filename", "path", "image"};
    const char *suffix = strrchr(name, '_');
    for (int32_t i = 0; i < CVP_COUNT(labels); i++)
        if (cvp_same_word(suffix ? suffix + 1 : name, labels[i]))
            return true;
    /* pandas makes these of an index that it resets or reads back. */
    return !*name || strncasecmp(name, "level_", strlen("level_")) == 0 ||
           strncasecmp(name, "unnamed: ", strlen("unnamed: ")) == 0;
}

/* Labels are put beside the data, so only the outer columns are asked. */
static bool holds_labels(const sheet *s, int64_t col, bool is_left) {
    const int64_t beside = cvp_min(COMPARED_COLUMNS, is_left ? s->width - col - 1 : col);
    const tally own = tally_of(s, DOWN, col, 1), others = tally_of(s, DOWN, is_left ? col + 1 : col - beside, beside);
    const bool is_smaller = others.most > SURE_RATIO * own.most;
    if (counts_rows(own) || (is_left && (own.numbers >= SURE_ORDER || is_smaller) && is_numbering(own, others)))
        return true;
    if (s->header >= 0 || own.numbers < 2 || others.numbers < SURE_COUNT || own.most == 0 || own.fractions > 0)
        return false;
    const bool is_larger = own.least > others.most || own.most > SURE_RATIO * others.most;
    const bool has_own_scale = own.numbers >= SURE_SCALE && own.least < own.most && (is_smaller || is_larger);
    return has_own_scale || stands_out(own, others) || 2 * others.fractions > others.numbers;
}

static bool is_in_series(const sheet *s, int64_t col) {
    return continues_series(s, col) || continues_series(s, col - 1);
}

static bool may_be_label(const sheet *s, int64_t col, bool has_series) {
    if (is_word(cvp_csv_at(&s->csv, s->first, col)) && is_word(cvp_csv_at(&s->csv, s->csv.rows - 1, col)))
        return true;
    return s->header >= 0 && (is_named_like_a_label(sheet_name(s, col)) || (has_series && !is_in_series(s, col)));
}

/* Sorting the columns by name gives d1, d10, d2. A series that starts again is two tables side by side. */
static cvp_status doubt_order(const sheet *s) {
    int64_t stray = -1;
    for (int64_t col = s->has_index; col + 1 < s->width; col++) {
        if (!continues_series(s, col) || stem_length(sheet_name(s, col)) == 0)
            return cvp_ok();
        const char *name = sheet_name(s, col), *next = sheet_name(s, col + 1);
        const bool falls = strtoll(next + stem_length(next), NULL, 10) < strtoll(name + stem_length(name), NULL, 10);
        if (falls && stray < 0 && strcmp(next, sheet_name(s, s->has_index)) != 0)
            stray = col + 1;
    }
    if (stray < 0)
        return cvp_ok();
    return sheet_refuse(s, s->header,
                        "'%.40s' comes after '%.40s'; add @columns=sorted to order the columns by their numbers, or "
                        "@columns=all to keep them as they are",
                        sheet_name(s, stray), sheet_name(s, stray - 1));
}

cvp_status doubt_columns(const sheet *s) {
    int64_t in_series = 0;
    for (int64_t col = 0; col < s->width; col++)
        in_series += is_in_series(s, col) && !is_named_like_a_label(sheet_name(s, col));
    const bool has_series = 2 * in_series > s->width - s->has_index;
    int64_t left = s->has_index, right = s->width - 1, suspect = -1;
    while (left < right && (may_be_label(s, left, has_series) || (!has_series && holds_labels(s, left, true))))
        left++;
    while (left < right && (may_be_label(s, right, has_series) || (!has_series && holds_labels(s, right, false))))
        right--;
    short_text others = {""};
    for (int64_t col = s->has_index, start = col; col <= s->width; col++) {
        if (col >= left && col <= right && (left == right || !may_be_label(s, col, has_series)))
            continue;
        if (start < col)
            append_text(others.text, sizeof others.text, ",%" PRId64 "..%" PRId64, start + 1, col);
        start = col + 1;
        suspect = suspect < 0 && col < s->width ? col : suspect;
    }
    if (suspect < 0)
        return doubt_order(s);
    const int64_t row = s->header >= 0 ? s->header : s->first;
    return sheet_refuse(s, row,
                        "column %" PRId64 ", '%.40s', may be an index or a label; add @columns=%s to read only the "
                        "data, or @columns=all if it is data too",
                        suspect + 1, s->header >= 0 ? sheet_name(s, suspect) : cvp_csv_at(&s->csv, row, suspect),
                        strlen(others.text) + 1 < sizeof others.text ? others.text + 1 : "LIST");
}
