#include "harness/formats/matrix_sheet.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/formats/matrix_doubts.h"

int32_t truth_of(const char *cell) {
    static const char *const words[] = {"false", "true", "falsch", "wahr"};
    for (int32_t i = 0; i < CVP_COUNT(words); i++)
        if (cvp_same_word(cell, words[i]))
            return i % 2;
    return -1;
}

bool is_missing(const char *cell) {
    static const char *const words[] = {"", "NA", "N/A", "<NA>", "#N/A", "#NV", "null", "None"};
    for (int32_t i = 0; i < CVP_COUNT(words); i++)
        if (cvp_same_word(cell, words[i]))
            return true;
    return false;
}

bool is_word(const char *cell) {
    static const char spoilt_number[] = "0123456789eE+-.,'%$()? \xE2\x88\x92\xC2\xA0"; /* with a typeset minus */
    const bool is_error = *cell == '#' && !cvp_csv_is_note(cell) && strpbrk(cell, "!?");
    const bool has_text = isalpha((uint8_t)*cell) || cell[strspn(cell, spoilt_number)];
    return has_text && !is_error && !is_missing(cell) && !cvp_csv_is_number(cell) && truth_of(cell) < 0;
}

size_t stem_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && (isdigit((uint8_t)name[length - 1]) || name[length - 1] == '.'))
        length--;
    return length;
}

const char *sheet_name(const sheet *s, int64_t col) {
    col -= s->header_is_short;
    const char *name = s->header < 0 || col < 0 ? "" : cvp_csv_at(&s->csv, s->header, col);
    return name + strspn(name, "# ");
}

cvp_status sheet_refuse(const sheet *s, int64_t row, const char *format, ...) {
    char addressed[1024] = "", text[1024];
    for (const char *at = format; *at; at++)
        append_text(addressed, sizeof addressed, "%s", *at == '@' ? s->keys->address : (char[]){*at, '\0'});
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, addressed, arguments);
    va_end(arguments);
    return cvp_csv_blame(&s->csv, row, cvp_fail(CVP_BAD_ARGUMENT, "%s", text));
}

static int64_t cells_in(const sheet *s, int64_t row) {
    return cvp_csv_row(&s->csv, row).count;
}

static bool is_note(const sheet *s, int64_t row) {
    return cvp_csv_is_note(cvp_csv_at(&s->csv, row, 0));
}

static bool may_be_data(const sheet *s, int64_t row) {
    for (int64_t col = 0; col < cells_in(s, row) && !is_note(s, row); col++)
        if (*cvp_csv_at(&s->csv, row, col) && !is_word(cvp_csv_at(&s->csv, row, col)))
            return true;
    return false;
}

/* Above the numbers: the first row with a word for each column; failing that, the last row, if it is a note with as
 * many, or lacks only one. The others are titles. */
static int64_t row_of_names(const sheet *s, int64_t numbers) {
    const int64_t width = cells_in(s, numbers), last = s->first - 1;
    for (int64_t row = 0; row <= last; row++)
        if (cells_in(s, row) >= width && !is_note(s, row))
            return row;
    if (last < 0)
        return -1;
    const bool lacks_one = cells_in(s, last) == width - 1 && width > 2;
    return (is_note(s, last) ? cells_in(s, last) == width : lacks_one) ? last : -1;
}

static cvp_status find_header(sheet *s) {
    int64_t numbers = 0;
    for (; numbers < s->csv.rows && !may_be_data(s, numbers); numbers++)
        s->first = cells_in(s, numbers) > 0 ? numbers + 1 : s->first;
    if (numbers == s->csv.rows)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s' has no row of numbers parted by commas, semicolons, tabs, bars or spaces", s->csv.source);
    s->header = row_of_names(s, numbers);
    const header_key said = s->keys->header;
    if (said == HEADER_NO && s->header >= 0 && !is_note(s, s->header)) {
        s->first = s->header;
        s->header = -1;
    } else if (s->header < 0 && (said >= HEADER_YES || (said == HEADER_UNSAID && is_pandas_header(s, numbers)))) {
        s->header = numbers;
    }
    s->width = cvp_csv_row(&s->csv, numbers).fields;
    if (s->header < 0)
        return doubt_first_row(s, numbers);
    s->first = s->header + 1;
    const int64_t fields = s->first < s->csv.rows ? cvp_csv_row(&s->csv, s->first).fields : 0;
    s->header_is_short = cvp_csv_row(&s->csv, s->header).fields + 1 == fields && cells_in(s, s->first) == fields;
    s->width = cells_in(s, s->header) + s->header_is_short;
    return cvp_ok();
}

static bool repeats_header(const sheet *s, int64_t row) {
    if (s->header < 0 || s->keys->header == HEADER_ONCE || cells_in(s, row) != cells_in(s, s->header))
        return false;
    for (int64_t col = 0; col < cells_in(s, row); col++)
        if (strcmp(cvp_csv_at(&s->csv, row, col), cvp_csv_at(&s->csv, s->header, col)) != 0)
            return false;
    return true;
}

static cvp_status keep_data_rows(sheet *s) {
    int64_t kept = s->first, widest = 0;
    for (int64_t row = s->first; row < s->csv.rows; row++) {
        const cvp_csv_span span = cvp_csv_row(&s->csv, row);
        if (span.count == 0 && (span.fields < s->width || s->keys->empty == EMPTY_SKIP))
            continue;
        if (span.count == 0 && s->keys->empty == EMPTY_UNSAID)
            return sheet_refuse(s, row,
                                "the empty cells may be a row of NaN or a blank row; add @empty=nan or @empty=skip");
        if (repeats_header(s, row) && s->keys->header == HEADER_REPEATED)
            continue;
        if (repeats_header(s, row))
            return sheet_refuse(s, row,
                                "the row equals the header; add @header=repeated to leave such rows out, or "
                                "@header=once if they are data");
        widest = cvp_max(widest, span.count);
        s->csv.spans[kept++] = span;
    }
    s->csv.rows = kept;
    if (s->header < 0 && s->keys->empty == EMPTY_SKIP)
        s->width = cvp_min(s->width, widest);
    return kept > s->first ? cvp_ok() : sheet_refuse(s, s->header, "no row of numbers is below the header");
}

static cvp_status check_row(const sheet *s, int64_t row) {
    const cvp_csv_span span = cvp_csv_row(&s->csv, row);
    if (span.count > s->width || span.fields < s->width)
        return sheet_refuse(s, row,
                            "the row has %" PRId64 " cells, and line %" PRId64 " has %" PRId64
                            "; @skip=LINE leaves out a line that is no data",
                            span.count, cvp_csv_row(&s->csv, s->header < 0 ? s->first : s->header).line, s->width);
    if (cvp_same_word(cvp_csv_at(&s->csv, row, 0), "total"))
        return sheet_refuse(s, row, "a row of totals is no descriptor; add @skip=%" PRId64, span.line);
    return doubt_later_names(s, row);
}

cvp_status sheet_lay_out(sheet *s) {
    CVP_TRY(find_header(s));
    CVP_TRY(doubt_separator(s));
    CVP_TRY(keep_data_rows(s));
    for (int64_t row = s->first; row < s->csv.rows; row++)
        CVP_TRY(check_row(s, row));
    s->has_index = s->header >= 0 && s->width > 1 && !*sheet_name(s, 0) && holds_row_names(s);
    return cvp_ok();
}
