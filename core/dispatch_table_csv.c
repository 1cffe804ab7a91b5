/* A dispatch table from CSV text. */
#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/dispatch_table_rules.h"

enum { ROUTINE = CVP_KEY_COUNT, VARIANT, UNNAMED, MOST_COLUMNS = 32, CELL_SIZE = 320, MOST_FILE_BYTES = 16 << 20 };

typedef struct reader {
    cvp_table *table;
    cvp_variant_test is_known;
    const void *context;
    int64_t line, room;
    bool has_header;
    int32_t columns[MOST_COLUMNS]; /* a key, ROUTINE, VARIANT or UNNAMED */
    int32_t cell_count;            /* up to the row's last cell that is not empty */
    int64_t fields;
    const char *fault;
    char cells[MOST_COLUMNS][CELL_SIZE];
} reader;

static cvp_status no_memory(void) {
    return cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for a dispatch table");
}

static void take_field(void *field, size_t length, void *context) {
    reader *r = context;
    const int64_t at = r->fields++;
    if (length > 0 && (at >= MOST_COLUMNS || length >= CELL_SIZE))
        r->fault = at >= MOST_COLUMNS ? "there are too many fields" : "a field is too long";
    if (at >= MOST_COLUMNS || length >= CELL_SIZE)
        return;
    if (length > 0) {
        memcpy(r->cells[at], field, length);
        r->cell_count = (int32_t)at + 1;
    }
    r->cells[at][length] = '\0';
}

static cvp_status unknown_key(const char *name) {
    char known[CELL_SIZE] = "";
    size_t used = 0;
    for (int32_t key = 0; cvp_key_name(key); key++)
        used += (size_t)snprintf(known + used, sizeof known - used, ", %s", cvp_key_name(key));
    return cvp_fail(CVP_BAD_ARGUMENT, "there is no key '%.40s'; the columns can be routine, variant%s", name, known);
}

static cvp_status take_header(reader *r) {
    bool seen[UNNAMED] = {false};
    for (int32_t i = 0; i < MOST_COLUMNS; i++) {
        char *name = r->cells[i];
        r->columns[i] = UNNAMED;
        if (i >= r->cell_count || !*name)
            continue;
        for (char *c = name; *c; c++)
            *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
        const int32_t column = strcmp(name, "routine") == 0   ? ROUTINE
                               : strcmp(name, "variant") == 0 ? VARIANT
                                                              : cvp_key_index(name);
        if (column < 0)
            return unknown_key(name);
        if (seen[column])
            return cvp_fail(CVP_BAD_ARGUMENT, "the header names '%s' twice", name);
        seen[column] = true;
        r->columns[i] = column;
    }
    r->has_header = true;
    if (!seen[ROUTINE] || !seen[VARIANT])
        return cvp_fail(CVP_BAD_ARGUMENT, "the header has no column '%s'", seen[ROUTINE] ? "variant" : "routine");
    return cvp_ok();
}

static cvp_status take_routines(const reader *r, char *names, const char *variant, cvp_table_row *row) {
    if (!*variant)
        return cvp_fail(CVP_BAD_ARGUMENT, "variant is empty");
    while (names) {
        const char *name = strsep(&names, " ");
        if (!*name)
            continue;
        const int32_t index = cvp_routine_index(name);
        if (index < 0 || !r->is_known(r->context, name, NULL))
            return cvp_fail(CVP_BAD_ARGUMENT, "there is no routine '%.40s'", name);
        if (!r->is_known(r->context, name, variant))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s has no variant '%.60s'", name, variant);
        row->routines |= UINT64_C(1) << index;
    }
    return row->routines ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "routine is empty");
}

static cvp_status append(reader *r, cvp_table_row *row, const char *variant, const char *condition) {
    cvp_table *table = r->table;
    if (table->count == r->room) {
        r->room = 2 * r->room + 16;
        cvp_table_row *rows = realloc(table->rows, (size_t)r->room * sizeof *rows);
        if (!rows)
            return no_memory();
        table->rows = rows;
    }
    row->text = malloc(strlen(variant) + strlen(condition) + 2);
    if (!row->text)
        return no_memory();
    char *second = stpcpy(row->text, variant) + 1;
    stpcpy(second, condition);
    row->rule = (cvp_rule){row->text, table->source, second, r->line};
    table->rows[table->count++] = *row;
    return cvp_ok();
}

static cvp_status take_rule(reader *r) {
    cvp_table_row row = {0};
    char words[CVP_KEY_COUNT * (CELL_SIZE + 16)], *end = words, *routines = NULL;
    const char *variant = "";
    for (int32_t i = 0; i < r->cell_count; i++) {
        const int32_t column = r->columns[i];
        if (!*r->cells[i])
            continue;
        if (column == UNNAMED)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%.40s' is in a column that the header does not name", r->cells[i]);
        if (column == ROUTINE) {
            routines = r->cells[i];
        } else if (column == VARIANT) {
            variant = r->cells[i];
        } else {
            CVP_TRY(cvp_parse_condition(column, r->cells[i], &row.conditions[row.count++]));
            end = stpcpy(stpcpy(stpcpy(stpcpy(end, " "), cvp_key_name(column)), "="), r->cells[i]);
        }
    }
    CVP_TRY(take_routines(r, routines, variant, &row));
    return append(r, &row, variant, end > words ? words + 1 : "always");
}

/* libcsv would trim a tab even where it is the delimiter. */
static int is_blank(unsigned char c) {
    return c == ' ';
}

/* No cell can hold a line break, so each line is parsed alone. A comment is free text, and never reaches libcsv. */
static cvp_status take_line(reader *r, struct csv_parser *parser, const char *line, size_t length) {
    size_t first = 0;
    while (first < length && (line[first] == ' ' || line[first] == '"'))
        first++;
    if (memchr(line, '\0', length))
        return cvp_fail(CVP_BAD_ARGUMENT, "this is not UTF-8 text; save the file as CSV in UTF-8");
    if (first < length && line[first] == '#')
        return cvp_ok();
    if (!r->has_header) {
        const bool commas = memchr(line, ',', length), tabs = !commas && !memchr(line, ';', length);
        csv_set_delim(parser, commas ? ',' : tabs ? '\t' : ';');
        csv_set_space_func(parser, tabs ? is_blank : NULL);
    }
    r->fields = r->cell_count = 0;
    if (csv_parse(parser, line, length, take_field, NULL, r) != length || csv_fini(parser, take_field, NULL, r) != 0)
        r->fault = "a quote is misplaced or never closed";
    if (r->fault)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s", r->fault);
    if (r->cell_count == 0)
        return cvp_ok();
    return r->has_header ? take_rule(r) : take_header(r);
}

static cvp_status take_lines(reader *r, struct csv_parser *parser, const char *text, size_t size) {
    for (size_t at = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; at < size;) {
        size_t end = at;
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        r->line++;
        const cvp_status status = take_line(r, parser, text + at, end - at);
        if (status.code != CVP_OK)
            return cvp_fail(status.code, "'%s', line %" PRId64 ": %s", r->table->source, r->line, status.message);
        at = end + 1 + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n');
    }
    return r->has_header ? cvp_ok()
                         : cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no header, such as routine,variant", r->table->source);
}

cvp_status cvp_table_parse(const char *text, size_t size, const char *source, cvp_variant_test is_known,
                           const void *context, cvp_table **table) {
    *table = NULL;
    reader r = {.table = calloc(1, sizeof *r.table), .is_known = is_known, .context = context};
    if (!r.table)
        return no_memory();
    r.table->source = strdup(source);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const cvp_status status = r.table->source ? take_lines(&r, &parser, text, size) : no_memory();
    csv_free(&parser);
    if (status.code == CVP_OK)
        *table = r.table;
    else
        cvp_table_free(r.table);
    return status;
}

static cvp_status unreadable(const char *path) {
    return cvp_fail(CVP_BAD_ARGUMENT, "cannot read the dispatch table '%s': %s", path, strerror(errno));
}

static cvp_status read_all(FILE *file, const char *path, char **text, size_t *size) {
    for (size_t room = 1 << 15; room <= MOST_FILE_BYTES; room *= 2) {
        char *larger = realloc(*text, room);
        if (!larger)
            return no_memory();
        *text = larger;
        *size += fread(*text + *size, 1, room - *size, file);
        if (ferror(file))
            return unreadable(path);
        if (feof(file))
            return cvp_ok();
    }
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is too large for a dispatch table", path);
}

cvp_status cvp_table_text(const char *path, char **text, size_t *size) {
    *text = NULL;
    *size = 0;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return unreadable(path);
    const cvp_status status = read_all(file, path, text, size);
    fclose(file);
    return status;
}

cvp_status cvp_table_read(const char *path, cvp_variant_test is_known, const void *context, cvp_table **table) {
    *table = NULL;
    char *text = NULL;
    size_t size = 0;
    cvp_status status = cvp_table_text(path, &text, &size);
    if (status.code == CVP_OK)
        status = cvp_table_parse(text, size, path, is_known, context, table);
    free(text);
    return status;
}

void cvp_table_free(cvp_table *table) {
    if (!table)
        return;
    for (int64_t i = 0; i < table->count; i++)
        free(table->rows[i].text);
    free(table->rows);
    free(table->source);
    free(table);
}
