#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/formats/matrix_sheet.h"

#define DIGITS "0123456789"

/* Fewer than FEW numbers rise by chance, and fewer than MANY are all small. An edge is compared with the BESIDE rows or
 * columns next to it. */
enum { FEW = 6, MANY = 8, BESIDE = 4, OTHER_SCALE = 10, MOST_GROUPS = 4 };

/* Of the numbers in a block of cells, taken row by row. */
typedef struct tally {
    int64_t count, fractions, marked, rises, ones; /* marked: with a decimal mark or an exponent; ones: rises by 1 */
    double least, most, sum;
} tally;

static tally tally_of(const sheet *s, int64_t top, int64_t rows, int64_t left, int64_t cols) {
    tally t = {.least = HUGE_VAL, .most = -HUGE_VAL};
    double before = (double)NAN, value = 0;
    for (int64_t row = top; row < cvp_min(top + rows, s->csv.rows); row++)
        for (int64_t col = left; col < left + cols; col++) {
            const char *cell = cvp_csv_at(&s->csv, row, col);
            if (cvp_csv_number(&s->csv, "", cell, &value).code != CVP_OK || isnan(value))
                continue;
            t.count++;
            t.fractions += value != floor(value);
            t.marked += strpbrk(cell, ".,eE") != NULL;
            t.rises += value > before;
            t.ones += value == before + 1;
            t.least = fmin(t.least, value);
            t.most = fmax(t.most, value);
            t.sum += before = value;
        }
    return t;
}

/* Whether they count, be it with gaps, from the start again, or shuffled. */
static bool is_count(tally t) {
    const double count = (double)t.count, span = t.most - t.least;
    const bool rises = t.rises == t.count - 1, starts_again = span > 1 && 2 * t.ones > t.count;
    const bool is_shuffled = span == count - 1 && t.sum == count * (t.least + t.most) / 2;
    const bool is_near_zero = t.count > 2 && t.least <= 1 && span < 2 * count;
    return is_near_zero ? rises || starts_again || is_shuffled : rises && t.count >= FEW;
}

/* The one test of a row or a column at an edge: whole numbers that count, or that lack the decimals beside them. The
 * edges of 1,2,3 above 4,5,6 count only because the whole table does, and those of a slope because all its rows rise.
 */
static bool stands_out(const sheet *s, tally own, tally beside) {
    const tally top = tally_of(s, s->first, BESIDE, 0, s->width);
    const bool all_counts = top.least > 0 && top.ones == top.count - 1;
    const bool is_slope = own.least > 1 && 3 * beside.rises > 2 * beside.count;
    const bool is_plainer = 2 * beside.fractions > beside.count || (!own.marked && 2 * beside.marked > beside.count);
    const bool is_whole = own.fractions == 0 && own.least >= 0 && own.most > 0;
    return is_whole && beside.count > 0 && (is_plainer || (is_count(own) && !all_counts && !is_slope));
}

bool counts_columns(const sheet *s, int64_t row) {
    const tally t = tally_of(s, row, 1, 0, cvp_csv_row(&s->csv, row).count);
    return t.least == 0 && t.marked == 0 && t.ones == t.count - 1;
}

cvp_status doubt_row(const sheet *s, int64_t row) {
    const bool is_top = row == s->first && s->header < 0;
    const bool starts_again = row > s->first && strcmp(cvp_csv_at(&s->csv, row, 1), "1") == 0 && counts_columns(s, row);
    bool may_be_names = is_top && !*cvp_csv_at(&s->csv, row, 0) && cvp_csv_row(&s->csv, row).count > 0;
    if (s->keys->holds_pairs) {
        may_be_names |= is_top && counts_columns(s, row);
    } else if (is_top || starts_again) {
        const tally own = tally_of(s, row, 1, 0, s->width);
        const tally beside = is_top ? tally_of(s, row + 1, BESIDE, 0, s->width) : tally_of(s, row - 1, 1, 0, s->width);
        const bool is_chance = !is_top && own.count < FEW && !beside.marked && beside.most < OTHER_SCALE * own.most;
        const bool rises_from_zero = is_top && own.least == 0 && own.rises == own.count - 1;
        may_be_names |= own.marked == 0 && (rises_from_zero || (!is_chance && stands_out(s, own, beside)));
    }
    for (int64_t col = 0; col < s->width && row == s->first; col++) {
        const bool is_above_number = row + 1 < s->csv.rows && cvp_csv_is_number(cvp_csv_at(&s->csv, row + 1, col));
        const bool is_second_level = *sheet_name(s, col) && strcmp(sheet_name(s, col), sheet_name(s, col + 1)) == 0;
        may_be_names |=
            is_top ? is_above_number && is_word(cvp_csv_at(&s->csv, row, col)) : is_second_level && !s->keys->skip;
    }
    if (!may_be_names)
        return cvp_ok();
    return sheet_ask(s, row, "the row may be the columns' names or data", is_top ? "header=yes" : skip_key(s, row).text,
                     s->header < 0 ? "header=no" : "header=once");
}

/* Whether every row may be one number, such as 3,5 or 12 500. */
cvp_status doubt_separator(const sheet *s) {
    const bool is_comma = s->csv.separator == ',' && !s->keys->decimal_mark;
    if (s->keys->holds_pairs || s->keys->separator || *sheet_name(s, 1) || !(is_comma || s->csv.separator == ' '))
        return cvp_ok();
    bool is_parted = false, has_last_zero = false, lengths_differ = false, is_tiny = is_comma && s->csv.rows <= 2;
    for (int64_t row = s->first; row < s->csv.rows; row++) {
        const int64_t parts = cvp_csv_row(&s->csv, row).count;
        const char *lead = cvp_csv_at(&s->csv, row, 0);
        const size_t digits = strlen(lead) - (*lead == '-');
        for (int64_t col = 1; col < parts; col++) {
            const char *part = cvp_csv_at(&s->csv, row, col);
            const size_t length = strspn(part, DIGITS);
            const bool fits = is_comma ? parts == 2 && length > 0 && !strpbrk(part, ".,")
                                       : parts <= MOST_GROUPS && length == 3 && digits <= 3;
            if (!fits || digits == 0 || lead[strspn(lead, "-" DIGITS)])
                return cvp_ok();
            is_parted = true;
            has_last_zero |= length > 1 && part[length - 1] == '0' && !part[length];
            lengths_differ |= is_comma && length != strspn(cvp_csv_at(&s->csv, s->first, 1), DIGITS);
            is_tiny &= strlen(lead) == 1 && *lead != '0' && length == 1;
        }
    }
    /* Decimals are all equally long, or else end in no 0 that could go. */
    if (!is_parted || is_tiny || (has_last_zero && lengths_differ))
        return cvp_ok();
    return sheet_ask(s, s->first, "each row may be one number or several",
                     is_comma ? "decimal=comma" : "separator=none", is_comma ? "separator=comma" : "separator=space");
}

/* The length of a column's name without the number at its end; -1 if there is none. */
static int64_t stem_length(const sheet *s, int64_t col) {
    const char *name = sheet_name(s, col);
    size_t length = strlen(name);
    while (length > 0 && strchr(DIGITS, name[length - 1]))
        length--;
    return name[length] ? (int64_t)length : -1;
}

bool has_index(const sheet *s) {
    if (!s->header_is_short)
        return s->header >= 0 && s->width > 1 && !*sheet_name(s, 0);
    const tally t = tally_of(s, s->first, s->csv.rows, 0, 1);
    return stem_length(s, 1) > 0 && (t.count == 0 || (t.ones == t.count - 1 && (t.least == 0 || t.least == 1)));
}

static bool is_label(const sheet *s, int64_t col, bool most_are_numbered) {
    static const char labels[] = "index idx id label name class target row file filename path image";
    const char *name = sheet_name(s, col), *suffix = strrchr(name, '_');
    const bool is_from_pandas = !*name || strstr(name, "level_") == name || strstr(name, "Unnamed: ") == name;
    const bool is_odd = most_are_numbered && stem_length(s, col) < 0;
    const bool is_named_so = is_from_pandas || is_odd || place_in(labels, suffix ? suffix + 1 : name) >= 0;
    const bool holds_words =
        is_word(cvp_csv_at(&s->csv, s->first, col)) && is_word(cvp_csv_at(&s->csv, s->csv.rows - 1, col));
    return holds_words || (s->header >= 0 && is_named_so);
}

/* The data reach from this column to `other_end`. Under a name, only a count is in doubt. */
static bool holds_labels(const sheet *s, int64_t col, int64_t other_end) {
    const int64_t cols = cvp_min(BESIDE, llabs(other_end - col));
    const tally own = tally_of(s, s->first, s->csv.rows, col, 1);
    const tally beside = tally_of(s, s->first, s->csv.rows, other_end > col ? col + 1 : col - cols, cols);
    const bool is_smaller = own.count >= MANY && OTHER_SCALE * own.most < beside.most;
    const bool is_larger = own.count >= BESIDE && own.least > 2 * beside.most;
    const bool is_telling = s->header < 0 && own.count > 1 && beside.count > FEW;
    if (is_telling && (is_smaller || is_larger) && own.fractions == 0 && own.least < own.most)
        return true;
    return (is_telling || (is_count(own) && stem_length(s, col) < 0)) && stands_out(s, own, beside);
}

static cvp_status doubt_pair_columns(const sheet *s, int64_t row) {
    if (s->width - s->has_index > 2)
        return sheet_ask(s, row, "a pair takes only two of the columns", "columns=1,2", "columns=2,3, for example");
    if (strcasestr(sheet_name(s, s->has_index + 1), "query") && !strcasestr(sheet_name(s, s->has_index), "query"))
        return sheet_ask(s, row, "a pair has its query first", s->has_index ? "columns=3,2" : "columns=2,1",
                         "columns=all");
    return cvp_ok();
}

cvp_status doubt_columns(const sheet *s) {
    const int64_t row = s->header >= 0 ? s->header : s->first;
    if (s->keys->holds_pairs)
        return doubt_pair_columns(s, row);
    int64_t numbered = 0, left = s->has_index, right = s->width - 1;
    for (int64_t col = left; col <= right; col++)
        numbered += stem_length(s, col) >= 0;
    const bool most_are_numbered = 2 * numbered > s->width - left;
    while (left < right && (is_label(s, left, most_are_numbered) || holds_labels(s, left, right)))
        left++;
    while (left < right && (is_label(s, right, most_are_numbered) || holds_labels(s, right, left)))
        right--;
    short_text key = {""}, doubt = {""};
    int64_t suspect = left > s->has_index ? s->has_index : right + 1;
    bool is_within = false, is_out_of_order = false;
    for (int64_t col = left; col < right; col++) {
        const char *name = sheet_name(s, col), *next = sheet_name(s, col + 1);
        const int64_t stem = stem_length(s, col);
        const bool is_in_series = stem > 0 && strncmp(name, next, (size_t)stem) == 0;
        is_out_of_order |= is_in_series && strverscmp(name, next) > 0 && strcmp(next, sheet_name(s, left)) != 0;
        if (is_label(s, col, most_are_numbered)) {
            suspect = col;
            is_within = true;
        }
    }
    append_text(key.text, sizeof key.text, "columns=%" PRId64 "..%" PRId64, left + 1, right + 1);
    append_text(doubt.text, sizeof doubt.text, "column %" PRId64 " may be an index, a label or data", suspect + 1);
    if (suspect < s->width)
        return sheet_ask(s, row, doubt.text, is_within ? "columns=LIST, such as 1..4,6..," : key.text, "columns=all");
    if (is_out_of_order)
        return sheet_ask(s, row, "the columns are not in the order of their names", "columns=sorted", "columns=all");
    return cvp_ok();
}
