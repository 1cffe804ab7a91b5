/* The shards' tables: checked for lost rows, and written one after another under all their columns. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/engine/memory.h"
#include "harness/merge/merge.h"

static bool ends_with_a_line(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    const int32_t last = fseek(file, -1, SEEK_END) == 0 ? getc(file) : EOF;
    fclose(file);
    return last == '\n' || last == '\r';
}

/* A copy between machines may have broken off after the run was finished. */
static cvp_status read_whole(const char *path, const char *column, int64_t rows, csv_table *table) {
    CVP_TRY(csv_read_table(path, table));
    if (!ends_with_a_line(path))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is cut short in the middle of a line", path);
    const char *const needed[] = {"case", "backend", column};
    for (int32_t i = 0; i < CVP_COUNT(needed); i++)
        if (!csv_cell(table, -1, needed[i]))
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no column '%s'", path, needed[i]);
    if (rows >= 0 && rows != table->rows)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has %" PRId64 " rows, but its run wrote %" PRId64, path, table->rows,
                        rows);
    return cvp_ok();
}

static cvp_status read_results(merged_command *c, int32_t part, const char *path, int64_t *samples) {
    csv_table *table = &c->parts[part].tables[0];
    const char *rows = part_value(c, part, "rows");
    CVP_TRY(read_whole(path, "verdict", *rows ? strtoll(rows, NULL, 10) : -1, table));
    for (int64_t row = 0; row < table->rows; row++) {
        const char *name = csv_cell(table, row, "verdict"), *count = csv_cell(table, row, "samples");
        verdict v = 0;
        while (v < VERDICT_COUNT && strcmp(name, verdict_name(v)) != 0)
            v++;
        if (v == VERDICT_COUNT)
            return cvp_fail(CVP_BAD_ARGUMENT, "'%s', line %" PRId64 ": '%.40s' is no verdict", path,
                            csv_line(table, row), name);
        c->verdicts[v]++;
        *samples += count ? (uint32_t)strtoul(count, NULL, 10) : 0;
    }
    return cvp_ok();
}

static cvp_status read_part(merged_command *c, int32_t index) {
    merge_part *part = &c->parts[index];
    char *path = format_text("%s/%s.csv", part->input->folder, c->tables[0]);
    int64_t samples = 0;
    cvp_status status = read_results(c, index, path, &samples);
    free(path);
    if (status.code != CVP_OK || !c->tables[1])
        return status;
    path = format_text("%s/%s.csv", part->input->folder, c->tables[1]);
    if (access(path, F_OK) == 0) /* samples are optional */
        status = read_whole(path, "ns", samples, &part->tables[1]);
    free(path);
    return status;
}

cvp_status merge_read_tables(merged_command *c) {
    for (int32_t i = 0; i < c->count; i++)
        CVP_TRY(read_part(c, i));
    return cvp_ok();
}

typedef struct column_list {
    const char **names;
    int64_t count;
} column_list;

static void add_columns(column_list *columns, const csv_table *table) {
    for (int32_t col = 0; col < table->cols; col++) {
        int64_t at = 0;
        while (at < columns->count && strcasecmp(columns->names[at], table->cells[col]) != 0)
            at++;
        if (at == columns->count) {
            columns->names = grow((void *)columns->names, columns->count, sizeof(char *));
            columns->names[columns->count++] = table->cells[col];
        }
    }
}

static cvp_status write_table(const merged_command *c, int32_t which, const column_list *columns, const char *path) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    csv_row line = {.stream = file.stream};
    for (int64_t col = 0; col < columns->count; col++)
        csv_put_text(&line, columns->names[col]);
    csv_end_row(&line);
    for (int32_t i = 0; i < c->count; i++) {
        const csv_table *table = &c->parts[i].tables[which];
        for (int64_t row = 0; row < table->rows; row++) {
            for (int64_t col = 0; col < columns->count; col++) {
                const char *cell = csv_cell(table, row, columns->names[col]);
                csv_put_text(&line, cell ? cell : "");
            }
            csv_end_row(&line);
        }
    }
    return commit_synced(&file);
}

cvp_status merge_write_tables(const merged_command *c, const char *folder) {
    for (int32_t which = 0; which < TABLES_PER_COMMAND && c->tables[which]; which++) {
        column_list columns = {0};
        for (int32_t i = 0; i < c->count; i++)
            add_columns(&columns, &c->parts[i].tables[which]);
        char *path = format_text("%s/%s.csv", folder, c->tables[which]);
        const cvp_status status = columns.count > 0 ? write_table(c, which, &columns, path) : cvp_ok();
        free(path);
        free((void *)columns.names);
        CVP_TRY(status);
    }
    return cvp_ok();
}
