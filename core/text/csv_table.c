/* Finds a table's separator and header. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/csv_steps.h"

enum { MOST_LINES_ABOVE = 100, MOST_NAMED_COLUMNS = 1024 };

static int32_t lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool cvp_same_word(const char *a, const char *b) {
    for (; lower_case(*a) == lower_case(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

int32_t cvp_csv_column(const cvp_csv *csv, const char *name) {
    for (int32_t col = 0; col < csv->cols; col++)
        if (cvp_same_word(csv->cells[col], name))
            return col;
    return -1;
}

/* Even spaces within the quotes are no part of a name. */
static void take_header(cvp_csv *csv) {
    csv->cols = (int32_t)cvp_min(csv->spans[0].count, MOST_NAMED_COLUMNS);
    csv->rows--;
    for (char **name = csv->cells; name < csv->cells + csv->cols; name++) {
        *name += strspn(*name, " ");
        for (size_t length = strlen(*name); length > 0 && (*name)[length - 1] == ' '; length--)
            (*name)[length - 1] = '\0';
    }
}

char cvp_csv_stated_separator(const char *text) {
    text += *text == '"';
    return strncmp(text, "sep=", 4) == 0 && strchr(",;\t|", text[4]) ? text[4] : '\0';
}

/* One line, read as if it were the header. */
typedef struct candidate {
    char *start;
    int64_t line;
    char separator;
    int32_t names, filled; /* how many of the needed names it has, and how many cells that are not empty */
} candidate;

static cvp_status try_line(const char *source, const char *const *needed, candidate *c) {
    cvp_csv trial = {.source = source, .text = strndup(c->start, strcspn(c->start, "\r\n")), .separator = c->separator};
    if (!trial.text)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for a line of '%s'", source);
    const cvp_status status = cvp_csv_split(&trial, trial.text, c->line, true);
    if (status.code == CVP_OK && trial.rows > 0)
        take_header(&trial);
    for (; *needed; needed++)
        c->names += cvp_csv_column(&trial, *needed) >= 0;
    for (int32_t col = 0; col < trial.cols; col++)
        c->filled += *trial.cells[col] != '\0';
    cvp_csv_free(&trial);
    return status.code == CVP_OUT_OF_MEMORY ? status : cvp_ok();
}

/* The first line with all `count` names, or else the one nearest to that. */
static cvp_status find_header(const cvp_csv *csv, cvp_csv_form form, int32_t count, bool in_comments, candidate *best) {
    const char *const usual = form.may_have_gaps ? ",;\t " : ",;\t";
    const char stated[] = {cvp_csv_stated_separator(csv->text), '\0'};
    int32_t passed = 0;
    char *start = *stated ? cvp_next_line(csv->text) : csv->text;
    for (int64_t line = *stated ? 2 : 1; *start && passed <= MOST_LINES_ABOVE; start = cvp_next_line(start), line++) {
        if (strchr("\r\n", start[strspn(start, ",;\t \"")]) || cvp_csv_is_comment(start) != in_comments)
            continue;
        passed++;
        for (const char *separator = *stated ? stated : usual; *separator; separator++) {
            candidate c = {start + (in_comments ? strspn(start, "# ") : 0), line, *separator, 0, 0};
            CVP_TRY(try_line(csv->source, form.needed, &c));
            if (!best->start || c.names > best->names ||
                (c.names == best->names && line == best->line && c.filled > best->filled))
                *best = c;
        }
        if (best->names == count)
            break;
    }
    return cvp_ok();
}

/* Sorting a sheet can move the header down among its rows, and those above must not pass for a title. */
static cvp_status check_titles(const cvp_csv *csv, const candidate *header) {
    int64_t line = 1;
    for (char *start = csv->text; start < header->start; start = cvp_next_line(start), line++) {
        candidate c = {start, line, header->separator, 0, 0};
        CVP_TRY(try_line(csv->source, (const char *const[]){NULL}, &c));
        if (c.filled >= cvp_max(header->names, 2))
            return cvp_at_line(csv->source, line,
                               cvp_fail(CVP_BAD_ARGUMENT,
                                        "a row of %d cells is above the header, which is line %" PRId64
                                        "; move it down if it is data, or start it with # if it is a note",
                                        c.filled, header->line));
    }
    return cvp_ok();
}

/* savetxt writes its header as the user typed it, whatever parts the numbers. */
static void part_like_the_rows(candidate *header) {
    char *const rows = cvp_next_line(header->start);
    const char separator = cvp_csv_separator_of_last_row(rows, '\0');
    if (separator == CVP_CSV_ONE_COLUMN)
        return;
    for (char *at = header->start; at < rows; at++)
        if (*at == header->separator && (*at != ' ' || !strchr(" \r\n", at[1])))
            *at = separator;
    header->separator = separator;
}

static cvp_status check_header(const cvp_csv *csv, const char *const *needed) {
    if (csv->spans[0].count > MOST_NAMED_COLUMNS)
        return cvp_fail(CVP_BAD_ARGUMENT, "the header has more than %d columns", MOST_NAMED_COLUMNS);
    for (; *needed; needed++)
        if (cvp_csv_column(csv, *needed) < 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "the header has no column '%s'", *needed);
    for (int32_t col = 0; col < csv->cols; col++)
        if (*csv->cells[col] && cvp_csv_column(csv, csv->cells[col]) != col)
            return cvp_fail(CVP_BAD_ARGUMENT, "the header names '%.40s' twice", csv->cells[col]);
    return cvp_ok();
}

static cvp_status check_widths(const cvp_csv *csv) {
    for (int64_t row = 0; row < csv->rows; row++) {
        const int64_t count = cvp_csv_row(csv, row).count;
        if (count > csv->cols)
            return cvp_csv_blame(csv, row,
                                 cvp_fail(CVP_BAD_ARGUMENT,
                                          "more fields than the header, which is line %" PRId64
                                          ": '%.40s' is in a column without a name",
                                          csv->spans[0].line, cvp_csv_at(csv, row, count - 1)));
    }
    return cvp_ok();
}

static cvp_status no_header(const char *source, const char *const *needed) {
    return *needed ? cvp_fail(CVP_BAD_ARGUMENT, "'%s' is empty: it has no header with the column '%s'", source, *needed)
                   : cvp_fail(CVP_BAD_ARGUMENT, "'%s' is empty: it has no header", source);
}

cvp_status cvp_csv_with_header(const char *source, char *text, cvp_csv_form form, cvp_csv *csv) {
    *csv = (cvp_csv){.source = source, .text = text};
    int32_t count = 0;
    while (form.needed[count])
        count++;
    candidate header = {0}, commented = {0};
    CVP_TRY(find_header(csv, form, count, false, &header));
    if (header.names < count) { /* NumPy's savetxt writes its header as a comment */
        CVP_TRY(find_header(csv, form, count, true, &commented));
        header = commented.names == count ? commented : header;
        if (commented.names == count && form.may_have_gaps)
            part_like_the_rows(&header);
    }
    if (!header.start)
        return no_header(source, form.needed);
    if (header.names == count)
        CVP_TRY(check_titles(csv, &header));
    csv->separator = header.separator;
    csv->keeps_empty_rows = form.keeps_empty_rows;
    CVP_TRY(cvp_csv_split(csv, header.start, header.line, form.has_comments));
    if (csv->rows == 0)
        return no_header(source, form.needed);
    take_header(csv);
    csv->decimal_mark = cvp_csv_decimal_mark(csv);
    CVP_TRY(cvp_csv_blame(csv, -1, check_header(csv, form.needed)));
    return check_widths(csv);
}
