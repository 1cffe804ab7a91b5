#include "harness/io/csv.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/engine/memory.h"
#include "harness/io/paths.h"

void csv_put_text(csv_row *row, const char *text) {
    if (row->begun)
        fputc(',', row->stream);
    row->begun = true;
    const size_t length = strlen(text);
    if (strpbrk(text, ",\"\r\n\t") || (length > 0 && (text[0] == ' ' || text[length - 1] == ' ')))
        csv_fwrite(row->stream, text, length);
    else
        fputs(text, row->stream);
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
} reader;

static void take_field(void *field, size_t length, void *context) {
    reader *r = context;
    if (r->table->cols > 0 && r->in_row == r->table->cols) {
        if (length > 0 && r->overfull_line == 0)
            r->overfull_line = r->line;
        return;
    }
    r->table->cells = grow(r->table->cells, r->cell_count, sizeof(char *));
    r->table->cells[r->cell_count++] = format_text("%.*s", (int32_t)length, length ? (const char *)field : "");
    r->in_row++;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    reader *r = context;
    while (r->in_row < r->table->cols)
        take_field(NULL, 0, r);
    if (r->table->cols == 0)
        r->table->cols = r->in_row;
    else
        r->table->rows++;
    r->in_row = 0;
}

cvp_status csv_read_table(const char *path, csv_table *table) {
    *table = (csv_table){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return io_failure("read", path);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);

    /* Fed by lines, because libcsv does not count them. */
    reader r = {.table = table};
    char *line = NULL;
    size_t room = 0;
    bool well_formed = true;
    for (ssize_t length; well_formed && (length = getline(&line, &room, file)) > 0;) {
        const size_t mark = r.line++ == 0 && strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        const size_t size = (size_t)length - mark;
        well_formed = csv_parse(&parser, line + mark, size, take_field, end_row, &r) == size;
    }
    well_formed = well_formed && csv_fini(&parser, take_field, end_row, &r) == 0;
    if (r.in_row > 0)
        end_row(0, &r);
    const cvp_status status = ferror(file) ? io_failure("read", path) : cvp_ok();
    free(line);
    csv_free(&parser);
    fclose(file);

    if (!well_formed)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s', line %" PRId64 ": a quote is misplaced or never closed", path, r.line);
    if (r.overfull_line > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s', line %" PRId64 ": more fields than the header has", path,
                        r.overfull_line);
    return status;
}

const char *csv_cell(const csv_table *table, int64_t row, const char *column) {
    for (int32_t col = 0; col < table->cols; col++)
        if (strcasecmp(table->cells[col], column) == 0)
            return table->cells[(row + 1) * table->cols + col];
    return NULL;
}

void csv_free_table(csv_table *table) {
    for (int64_t i = 0; i < (table->rows + 1) * table->cols; i++)
        free(table->cells[i]);
    free((void *)table->cells);
    *table = (csv_table){0};
}
