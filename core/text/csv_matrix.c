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

/* Notes are free text, so they must not reach the parser. Their lines stay, and are empty. */
static void drop_notes(char *text) {
    bool is_at_top = true;
    char *kept = text;
    for (char *line = text, *next; *line; line = next) {
        next = cvp_next_line(line);
        const size_t length = strcspn(line, "\r\n");
        if (!cvp_csv_is_note(line)) {
            is_at_top &= length == 0;
        } else if (!is_at_top || cvp_csv_is_note(next + strspn(next, "\r\n")) || memchr(line, '"', length)) {
            line += length;
        }
        memmove(kept, line, (size_t)(next - line));
        kept += next - line;
    }
    *kept = '\0';
}

/* Beside tabs or semicolons, commas are decimal marks. Where they are both that and the separator, there are quotes. */
char cvp_csv_separator_of_last_row(char *text, char decimal_mark) {
    const char *at = "";
    for (char *line = text; *line; line = cvp_next_line(line))
        if (!is_line_end(line[strspn(line, " ")]) && !cvp_csv_is_note(line))
            at = line + strspn(line, " ");
    bool has[UINT8_MAX + 1] = {false}, is_quoted = false;
    for (char before = '\0'; !is_line_end(*at); before = *at++) {
        is_quoted ^= *at == '"';
        const bool is_padding = (*at == '\t' && before == ',') || (*at == ' ' && (at[1] == ' ' || is_line_end(at[1])));
        has[(uint8_t)*at] |= !is_quoted && !is_padding;
    }
    has[','] &= decimal_mark != ',' || has['"'];
    for (const char *separator = ";\t,| "; *separator; separator++)
        if (has[(uint8_t)*separator])
            return *separator;
    return CVP_CSV_ONE_COLUMN;
}

cvp_status cvp_csv_of_numbers(const char *source, char *text, char separator, char decimal_mark, cvp_csv *csv) {
    const char stated = cvp_csv_stated_separator(text);
    char *from = stated ? cvp_next_line(text) : text;
    drop_notes(from);
    *csv = (cvp_csv){.source = source, .text = text, .separator = separator ? separator : stated};
    if (!csv->separator)
        csv->separator = cvp_csv_separator_of_last_row(from, decimal_mark);
    /* The last row alone may lack what parts the others. */
    if (!separator && csv->separator == CVP_CSV_ONE_COLUMN && decimal_mark != ',')
        csv->separator = ',';
    csv->keeps_empty_rows = true;
    CVP_TRY(cvp_csv_split(csv, from, stated ? 2 : 1, false));
    csv->decimal_mark = decimal_mark ? decimal_mark : cvp_csv_decimal_mark(csv);
    return cvp_ok();
}
