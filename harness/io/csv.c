#include "harness/io/csv.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/engine/memory.h"
#include "harness/io/paths.h"

static bool is_number(const char *text) {
    char *end = NULL;
    strtod(text, &end);
    return (*end == '\0' && text[strspn(text, "0123456789.eE+-")] == '\0') || strcmp(text, "-inf") == 0;
}

/* Whether a spreadsheet might run the text. Apostrophes before it count too, so that a guard can be told from them. */
static bool needs_guard(const char *text) {
    text += strspn(text, "' \n");
    return *text && strchr("=+-@\t\r", *text) && !is_number(text);
}

const char *csv_unguarded(const char *cell) {
    return cell + (*cell == '\'' && needs_guard(cell));
}

void csv_put_text(csv_row *row, const char *text) {
    if (row->begun)
        fputc(',', row->stream);
    row->begun = true;
    char *guarded = needs_guard(text) ? format_text("'%s", text) : NULL;
    const char *cell = guarded ? guarded : text;
    const size_t length = strlen(cell);
    /* Spreadsheets may part cells at semicolons and tabs too. */
    if (strpbrk(cell, ",;\"\r\n\t") || (length > 0 && (cell[0] == ' ' || cell[length - 1] == ' ')))
        csv_fwrite(row->stream, cell, length);
    else
        fputs(cell, row->stream);
    free(guarded);
}

void csv_put_number(csv_row *row, double value, int32_t digits) {
    char text[40] = "";
    if (!isnan(value))
        snprintf(text, sizeof text, "%.*g", digits, value);
    csv_put_text(row, text);
}

void csv_end_row(csv_row *row) {
    fputc('\n', row->stream);
    row->begun = false;
}

typedef struct reader {
    csv_table *table;
    int64_t cell_count, line, overfull_line;
    int32_t in_row;
    bool row_has_text;
} reader;

static void take_field(void *field, size_t length, void *context) {
    reader *r = context;
    if (r->table->cols > 0 && r->in_row == r->table->cols) {
        if (length > 0 && r->overfull_line == 0)
            r->overfull_line = r->line;
        return;
    }
    r->table->cells = grow(r->table->cells, r->cell_count, sizeof(char *));
    char *cell = allocate(1, length + 1);
    if (length > 0)
        memcpy(cell, field, length);
    if (csv_unguarded(cell) != cell)
        memmove(cell, cell + 1, length);
    r->table->cells[r->cell_count++] = cell;
    r->in_row++;
    r->row_has_text |= length > 0;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    reader *r = context;
    csv_table *table = r->table;
    if (!r->row_has_text) {
        for (; r->in_row > 0; r->in_row--)
            free(table->cells[--r->cell_count]);
        return;
    }
    while (r->in_row < table->cols)
        take_field(NULL, 0, r);
    if (table->cols == 0)
        table->cols = r->in_row;
    else
        table->rows++;
    table->lines = grow(table->lines, table->rows, sizeof(int64_t));
    table->lines[table->rows] = r->line;
    r->in_row = 0;
    r->row_has_text = false;
}

/* The first one outside quotes. */
static uint8_t delimiter_of(const char *header) {
    for (bool quoted = false; *header; header++) {
        quoted ^= *header == '"';
        if (!quoted && strchr(",;\t", *header))
            return (uint8_t)*header;
    }
    return ',';
}

/* libcsv would trim a tab even where it is the delimiter. */
static int is_space(unsigned char c) {
    return c == ' ';
}

/* The mark in 1.234 or 1,234 may part thousands, so the first number of another form decides. */
static char decimal_mark_of(const csv_table *table, char usual) {
    static const char digits[] = "0123456789";
    for (int64_t i = table->cols; i < (table->rows + 1) * table->cols; i++) {
        const char *number = table->cells[i] + strspn(table->cells[i], "+-"), *mark = number + strspn(number, digits);
        if (*mark != '.' && *mark != ',')
            continue;
        const size_t after = strspn(mark + 1, digits);
        const bool may_part_thousands = after == 3 && mark > number && mark - number <= 3 && *number != '0';
        if (after > 0 && mark[1 + after] == '\0' && !may_part_thousands)
            return *mark;
    }
    return usual;
}

static cvp_status check_header(const char *path, const csv_table *table) {
    for (int32_t col = 0; col < table->cols; col++)
        if (*table->cells[col] && csv_cell(table, -1, table->cells[col]) != table->cells[col])
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s', line %" PRId64 ": the header names '%.40s' twice", path,
                            csv_line(table, -1), table->cells[col]);
    return cvp_ok();
}

/* Feeds the parser by lines, because libcsv does not count them. Returns what is wrong, or NULL. */
static const char *parse(FILE *file, struct csv_parser *parser, reader *r) {
    static const char bad_quote[] = "a quote is misplaced or never closed";
    const char *fault = NULL;
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; !fault && (length = getline(&line, &room, file)) > 0;) {
        const size_t mark = r->line++ == 0 && strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        const size_t size = (size_t)length - mark;
        r->table->ends_within_line = line[length - 1] != '\n' && line[length - 1] != '\r';
        if (r->cell_count == 0) {
            csv_set_delim(parser, delimiter_of(line));
            csv_set_space_func(parser, csv_get_delim(parser) == '\t' ? is_space : NULL);
        }
        if (strlen(line) != (size_t)length)
            fault = "this is not UTF-8 text; save the file as CSV in UTF-8";
        else if (csv_parse(parser, line + mark, size, take_field, end_row, r) != size)
            fault = bad_quote;
    }
    free(line);
    if (!fault && csv_fini(parser, take_field, end_row, r) != 0)
        fault = bad_quote;
    end_row(0, r);
    return fault;
}

cvp_status csv_read_cells(const char *path, csv_table *table) {
    *table = (csv_table){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return io_failure("read", path);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    reader r = {.table = table};
    const char *fault = parse(file, &parser, &r);
    const cvp_status status = ferror(file) ? io_failure("read", path) : cvp_ok();
    table->decimal_mark = decimal_mark_of(table, csv_get_delim(&parser) == ';' ? ',' : '.');
    csv_free(&parser);
    fclose(file);

    CVP_TRY(status);
    if (fault)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s', line %" PRId64 ": %s", path, r.line, fault);
    if (r.overfull_line > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s', line %" PRId64 ": more fields than the header, which is line %" PRId64,
                        path, r.overfull_line, csv_line(table, -1));
    return cvp_ok();
}

cvp_status csv_read_table(const char *path, csv_table *table) {
    CVP_TRY(csv_read_cells(path, table));
    return check_header(path, table);
}

const char *csv_cell(const csv_table *table, int64_t row, const char *column) {
    for (int32_t col = 0; col < table->cols; col++)
        if (strcasecmp(table->cells[col], column) == 0)
            return table->cells[(row + 1) * table->cols + col];
    return NULL;
}

cvp_status csv_number(const csv_table *table, int64_t row, const char *column, double *value) {
    return csv_number_in(table, csv_cell(table, row, column), column, value);
}

cvp_status csv_number_in(const csv_table *table, const char *cell, const char *column, double *value) {
    if (!cell || !*cell)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is empty", column);
    if (strchr(cell, table->decimal_mark == '.' ? ',' : '.'))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "%s is '%.40s', but this file's decimal mark is '%c'; use it, and no thousands separator",
                        column, cell, table->decimal_mark);
    char *text = format_text("%s", cell), *mark = strchr(text, ','), *end = NULL;
    if (mark)
        *mark = '.';
    *value = strtod(text, &end);
    const bool is_whole = end > text && end[strspn(end, " ")] == '\0';
    free(text);
    return is_whole ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "%s is '%.40s', which is not a number", column, cell);
}

void csv_free_table(csv_table *table) {
    for (int64_t i = 0; i < (table->rows + 1) * table->cols; i++)
        free(table->cells[i]);
    free((void *)table->cells);
    free(table->lines);
    *table = (csv_table){0};
}
