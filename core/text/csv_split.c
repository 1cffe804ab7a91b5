/* Text into rows and cells, through libcsv. */
#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/csv_steps.h"

typedef struct splitter {
    cvp_csv *csv;
    char *spare; /* a cell is never longer than the text that it came from, so it can take that text's place */
    int64_t cell_count, cell_room, span_room;
    cvp_csv_span row;
    bool is_within_row, lacks_memory;
} splitter;

/* Returns the items, with room for one more unless memory is lacking. */
static void *with_room(splitter *s, void *items, int64_t count, int64_t *room, size_t item_size) {
    if (count < *room || s->lacks_memory)
        return items;
    *room = 2 * *room + 64;
    void *larger = reallocarray(items, (size_t)*room, item_size);
    s->lacks_memory = !larger;
    return larger ? larger : items;
}

static void take_field(void *field, size_t length, void *context) {
    splitter *s = context;
    s->csv->cells = with_room(s, (void *)s->csv->cells, s->cell_count, &s->cell_room, sizeof(char *));
    if (s->lacks_memory)
        return;
    s->csv->cells[s->cell_count++] = s->spare;
    if (length > 0) {
        memcpy(s->spare, field, length);
        s->row.count = s->cell_count - s->row.first;
    }
    s->spare[length] = '\0';
    s->spare += length + 1;
    s->row.fields++;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    splitter *s = context;
    s->csv->spans = with_room(s, s->csv->spans, s->csv->rows, &s->span_room, sizeof(cvp_csv_span));
    const int64_t size = s->csv->keeps_empty_rows ? s->row.fields : s->row.count;
    if (size > 0 && !s->lacks_memory)
        s->csv->spans[s->csv->rows++] = s->row;
    s->cell_count = s->row.first + s->row.count;
    s->row = (cvp_csv_span){.first = s->cell_count, .line = s->row.line};
    s->is_within_row = false;
}

/* libcsv would trim a tab even where it is the separator. */
static int is_space(unsigned char c) {
    return c == ' ';
}

bool cvp_csv_is_comment(const char *line) {
    return line[strspn(line, " \"")] == '#';
}

/* By lines, because libcsv does not count them. A comment is free text, and never reaches it. */
static bool feed(struct csv_parser *parser, splitter *s, char *from, int64_t line, bool has_comments) {
    for (char *next; *from && !s->lacks_memory; from = next, line++) {
        next = cvp_next_line(from);
        const size_t length = (size_t)(next - from);
        s->csv->ends_within_line = next[-1] != '\n' && next[-1] != '\r';
        if (!s->is_within_row) {
            if (has_comments && cvp_csv_is_comment(from))
                continue;
            s->row.line = line;
            s->is_within_row = true;
        }
        if (csv_parse(parser, from, length, take_field, end_row, s) != length)
            return false;
    }
    return csv_fini(parser, take_field, end_row, s) == 0;
}

/* Spaces may align the columns, so a run of them between two cells becomes one tab, and the parser trims the others.
 * In a line of nothing else, each parts two empty cells. */
static void make_gaps_tabs(char *text) {
    bool is_quoted = false;
    for (char *line = text; *line; line = cvp_next_line(line)) {
        char *const end = line + strcspn(line, "\r\n"), *at = line + cvp_csv_is_note(line);
        at += strspn(at, " ");
        if (at == end && *line == ' ')
            memset(line, '\t', (size_t)(end - line));
        for (; at + 1 < end; at++) {
            is_quoted ^= *at == '"';
            if (at[0] == ' ' && at[1] != ' ' && !is_quoted)
                *at = '\t';
        }
        is_quoted ^= at < end && *at == '"';
    }
}

cvp_status cvp_csv_split(cvp_csv *csv, char *from, int64_t line, bool has_comments) {
    const char separator = csv->separator == ' ' ? '\t' : csv->separator;
    if (csv->separator == ' ')
        make_gaps_tabs(from);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, separator == '\t' ? is_space : NULL);
    csv_set_blk_size(&parser, 1 << 16); /* by which it lengthens a field */
    csv->has_carriage_returns = from[strcspn(from, "\r\n")] == '\r';
    splitter s = {.csv = csv, .spare = from};
    const bool is_sound = feed(&parser, &s, from, line, has_comments);
    const bool lacks_memory = s.lacks_memory || csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    if (lacks_memory)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the cells of '%s'", csv->source);
    if (!is_sound)
        return cvp_at_line(csv->source, s.row.line, cvp_fail(CVP_BAD_ARGUMENT, "a quote is misplaced or never closed"));
    return cvp_ok();
}

void cvp_csv_free(cvp_csv *csv) {
    free(csv->text);
    free((void *)csv->cells);
    free(csv->spans);
    *csv = (cvp_csv){0};
}
