/* A table of numbers, which has no known names to tell its separator. */
#include <string.h>

#include "core/text/csv_steps.h"

static bool is_line_end(char c) {
    return c == '\r' || c == '\n' || c == '\0';
}

/* Without the space, the line may be data: "#12" as a label, or a spreadsheet's "#N/A". */
bool cvp_csv_is_note(const char *text) {
    return text[0] == '#' && (text[1] == ' ' || is_line_end(text[1]));
}

/* Notes are free text, so they must not reach the parser. Spaces keep the lines' numbers. */
static void blank_notes(char *text) {
    bool is_at_top = true;
    for (char *line = text, *next; *line; line = next) {
        next = cvp_next_line(line);
        const size_t length = strcspn(line, "\r\n");
        if (!cvp_csv_is_note(line))
            is_at_top &= length == 0;
        else if (!is_at_top || cvp_csv_is_note(next + strspn(next, "\r\n")) || memchr(line, '"', length))
            memset(line, ' ', length);
    }
}

/* A title may hold anything, so the last row tells. Beside tabs or semicolons, commas are decimal marks. */
static char separator_of_last_row(char *text) {
    const char *at = "";
    for (char *line = text; *line; line = cvp_next_line(line))
        if (!is_line_end(line[strspn(line, " \t")]))
            at = line + strspn(line, " ");
    bool has_semicolon = false, has_tab = false, has_comma = false, has_gap = false, is_quoted = false;
    for (char before = '\0'; !is_line_end(*at); before = *at++) {
        is_quoted ^= *at == '"';
        if (is_quoted)
            continue;
        has_semicolon |= *at == ';';
        has_tab |= *at == '\t' && before != ',';
        has_comma |= *at == ',';
        has_gap |= *at != ' ' && before == ' ';
    }
    return has_semicolon ? ';' : has_tab ? '\t' : has_gap && !has_comma ? ' ' : ',';
}

/* Spaces may align the columns, so a run of them becomes one tab. Those at a line's start stay, and are trimmed. */
static void make_gaps_tabs(char *text) {
    bool is_quoted = false;
    for (char *line = text; *line; line = cvp_next_line(line)) {
        char *at = line + cvp_csv_is_note(line);
        at += strspn(at, " ");
        for (char before = '\0'; !is_line_end(*at); at++) {
            const char c = *at;
            is_quoted ^= c == '"';
            if (c == ' ' && before != ' ' && !is_quoted)
                *at = '\t';
            before = c;
        }
    }
}

cvp_status cvp_csv_of_numbers(const char *source, char *text, cvp_csv *csv) {
    const char stated = cvp_csv_stated_separator(text);
    char *from = stated ? cvp_next_line(text) : text;
    blank_notes(from);
    const char separator = stated ? stated : separator_of_last_row(from);
    *csv = (cvp_csv){.source = source, .text = text, .separator = separator};
    if (separator == ' ') {
        make_gaps_tabs(from);
        csv->separator = '\t';
    }
    CVP_TRY(cvp_csv_split(csv, from, stated ? 2 : 1, false));
    csv->separator = separator;
    csv->decimal_mark = cvp_csv_decimal_mark(csv);
    return cvp_ok();
}
