/* The shards' tables: checked for lost rows, and written one after another under all their columns. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/results/merge/merge.h"
#include "harness/results/stored_run.h"

typedef struct known_column {
    const char *name;
    int32_t digits; /* 0 for text */
} known_column;

/* Shards may have been saved with different decimal marks, so their figures are written afresh. */
static const known_column known_columns[] = {{"case", 0},
                                             {"backend", 0},
                                             {"variant", 0},
                                             {"profile", 0},
                                             {"mode", 0},
                                             {"verdict", 0},
                                             {"limited_by", 0},
                                             {"detail", 0},
                                             {"error", MEASURED_DIGITS},
                                             {"bound", MEASURED_DIGITS},
                                             {"ceiling_share", MEASURED_DIGITS},
                                             {"ns", COUNT_DIGITS},
                                             {"median_ns", COUNT_DIGITS},
                                             {"low_ns", COUNT_DIGITS},
                                             {"high_ns", COUNT_DIGITS},
                                             {"floor_ns", COUNT_DIGITS},
                                             {"samples", COUNT_DIGITS},
                                             {"throttled", COUNT_DIGITS},
                                             {"bytes", COUNT_DIGITS},
                                             {"operations", COUNT_DIGITS},
                                             {"clock_mhz", COUNT_DIGITS}};

static known_column column_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(known_columns); i++)
        if (cvp_same_word(known_columns[i].name, name))
            return known_columns[i];
    return (known_column){name, 0};
}

static cvp_status check_figures(const csv_table *table) {
    for (int32_t col = 0; col < table->cols; col++) {
        const known_column column = column_named(cvp_csv_at(table, -1, col));
        for (int64_t row = 0; row < table->rows && column.digits > 0; row++) {
            const char *cell = cvp_csv_at(table, row, col);
            double value = 0;
            if (*cell)
                CVP_TRY(cvp_csv_blame(table, row, cvp_csv_number(table, column.name, cell, &value)));
        }
    }
    return cvp_ok();
}

/* A copy between machines may have broken off after the run was finished. Spreadsheets that leave out the last line
 * end write CRLF, which cvparity never does. */
static cvp_status read_whole(const char *path, const char *column, int64_t rows, csv_table *table) {
    CVP_TRY(csv_read_columns(path, (const char *const[]){"case", "backend", column, NULL}, table));
    if (table->ends_within_line && !table->has_carriage_returns)
        return cvp_csv_blame(table, table->rows - 1,
                             cvp_fail(CVP_BAD_ARGUMENT, "the file is cut short, or lacks its last line end"));
    if (rows >= 0 && rows != table->rows)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has %" PRId64 " rows, but its run wrote %" PRId64, path, table->rows,
                        rows);
    return check_figures(table);
}

static cvp_status read_results(merged_command *c, int32_t part, const char *path, int64_t *samples) {
    csv_table *table = &c->parts[part].tables[0];
    const char *rows = part_value(c, part, "rows");
    CVP_TRY(read_whole(path, "verdict", *rows ? strtoll(rows, NULL, 10) : -1, table));
    for (int64_t row = 0; row < table->rows; row++) {
        const char *name = csv_text(table, row, "verdict"), *kept = csv_text(table, row, "samples");
        const verdict v = verdict_of_word(name);
        if (v == VERDICT_COUNT)
            return cvp_csv_blame(table, row, cvp_fail(CVP_BAD_ARGUMENT, "'%.40s' is no verdict", name));
        c->verdicts[v]++;
        double count = 0;
        if (*kept)
            CVP_TRY(cvp_csv_blame(table, row, cvp_csv_count("samples", kept, &count)));
        *samples += (int64_t)fmin(count, INT32_MAX);
    }
    return cvp_ok();
}

static cvp_status read_part(merged_command *c, int32_t index) {
    merge_part *part = &c->parts[index];
    char *path = stored_table_path(part->input->folder, c->tables[0]);
    int64_t samples = 0;
    cvp_status status = read_results(c, index, path, &samples);
    free(path);
    if (status.code != CVP_OK || !c->tables[1])
        return status;
    path = stored_table_path(part->input->folder, c->tables[1]);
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
    known_column *items;
    int64_t count;
} column_list;

static void add_columns(column_list *columns, const csv_table *table) {
    for (int32_t col = 0; col < table->cols; col++) {
        const char *name = cvp_csv_at(table, -1, col);
        int64_t at = 0;
        while (at < columns->count && !cvp_same_word(columns->items[at].name, name))
            at++;
        if (at == columns->count && *name) {
            columns->items = grow(columns->items, columns->count, sizeof(known_column));
            columns->items[columns->count++] = column_named(name);
        }
    }
}

static void put_cell(csv_row *line, const csv_table *table, int64_t row, known_column column) {
    double value = 0;
    if (column.digits > 0 && *csv_text(table, row, column.name) &&
        csv_number(table, row, column.name, &value).code == CVP_OK)
        csv_put_text(line, exact_number_text(value, column.digits).text);
    else
        csv_put_text(line, csv_text(table, row, column.name));
}

static cvp_status write_table(const merged_command *c, int32_t which, const column_list *columns, const char *path) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    csv_row line = {.stream = file.stream};
    for (int64_t col = 0; col < columns->count; col++)
        csv_put_text(&line, columns->items[col].name);
    csv_end_row(&line);
    for (int32_t i = 0; i < c->count; i++) {
        const csv_table *table = &c->parts[i].tables[which];
        for (int64_t row = 0; row < table->rows; row++) {
            for (int64_t col = 0; col < columns->count; col++)
                put_cell(&line, table, row, columns->items[col]);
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
        free(columns.items);
        CVP_TRY(status);
    }
    return cvp_ok();
}
