/* The shards' tables: checked for lost rows, and written one after another under all their columns. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/results/merge/merge.h"
#include "harness/results/seal.h"

/* Without a digest, only its last line shows that a copy between machines broke off within a row. Spreadsheets that
 * leave out the last line end write CRLF, which cvparity never does. */
static cvp_status check_last_line(const csv_table *cells) {
    if (cells->ends_within_line && !cells->has_carriage_returns)
        return cvp_csv_blame(cells, cells->rows - 1,
                             cvp_fail(CVP_BAD_ARGUMENT, "the file is cut short, or lacks its last line end"));
    return cvp_ok();
}

static cvp_status check_figures(const csv_table *cells) {
    for (int32_t col = 0; col < cells->cols; col++) {
        const char *column = cvp_csv_at(cells, -1, col);
        if (column_digits(column) == 0)
            continue;
        double value = 0;
        for (int64_t row = 0; row < cells->rows; row++)
            if (*cvp_csv_at(cells, row, col))
                CVP_TRY(cvp_csv_blame(cells, row, csv_number(cells, row, column, &value)));
    }
    return cvp_ok();
}

/* The merged run gets digests of its own, so no damage may go into it. */
cvp_status merge_read_tables(stored_run *run) {
    CVP_TRY(stored_run_read_more(run, STORED_WHOLE | STORED_CELLS));
    const run_verdict judged = judge_run(run, (verdict_request){0});
    if (judged.reasons[REASON_DAMAGED].count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s", judged.reasons[REASON_DAMAGED].detail);
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        if (!run->tables[id].exists)
            continue;
        if (!is_sealed(run, table_specs[id].command))
            CVP_TRY(check_last_line(&run->tables[id].cells));
        CVP_TRY(check_figures(&run->tables[id].cells));
    }
    return cvp_ok();
}

/* A spreadsheet may have put the names in capitals. */
static void add_columns(text_pool *columns, const csv_table *table) {
    for (int32_t col = 0; col < table->cols; col++) {
        const char *name = cvp_csv_at(table, -1, col);
        int64_t at = 0;
        while (at < columns->count && !cvp_same_word(columns->texts[at], name))
            at++;
        if (at == columns->count && *name)
            text_pool_number(columns, column_spelling(name));
    }
}

/* Shards may have been saved with different decimal marks, so their figures are written afresh. */
static void put_cell(csv_row *line, const csv_table *table, int64_t row, const char *column) {
    const char *cell = csv_text(table, row, column);
    const int32_t digits = *cell ? column_digits(column) : 0;
    double value = 0;
    if (digits > 0 && cvp_csv_number(table, column, cell, &value).code == CVP_OK)
        csv_put_text(line, exact_number_text(value, digits).text);
    else
        csv_put_text(line, cell);
}

/* The detail says where it was found, since the merged run.csv does not know that card. */
static void put_earlier_fault(csv_row *line, const stored_run *run, table_id id, int64_t row,
                              const text_pool *columns) {
    const char *command = table_specs[id].command, *uuid = run_file_value_of(&run->facts, command, "uuid");
    char *detail = format_text("in an earlier attempt on %s%s%s: %s", run_file_value_of(&run->facts, command, "host"),
                               *uuid ? ", " : "", uuid, run->tables[id].rows[row].detail);
    for (int64_t col = 0; col < columns->count; col++) {
        if (strcmp(columns->texts[col], "detail") == 0)
            csv_put_text(line, detail);
        else
            put_cell(line, &run->tables[id].cells, row, columns->texts[col]);
    }
    csv_end_row(line);
    free(detail);
}

static cvp_status write_table(const merged_command *c, table_id id, const text_pool *columns, const char *path) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    csv_row line = {.stream = file.stream};
    for (int64_t col = 0; col < columns->count; col++)
        csv_put_text(&line, columns->texts[col]);
    csv_end_row(&line);
    for (int32_t i = 0; i < c->count; i++) {
        const csv_table *table = &c->parts[i].input->run.tables[id].cells;
        for (int64_t row = 0; row < table->rows; row++) {
            for (int64_t col = 0; col < columns->count; col++)
                put_cell(&line, table, row, columns->texts[col]);
            csv_end_row(&line);
        }
    }
    for (int32_t i = 0; i < c->attempt_count && is_main_table(id); i++)
        for (int64_t fault = 0; fault < c->attempts[i].fault_count; fault++)
            put_earlier_fault(&line, &c->attempts[i].run, id, c->attempts[i].faults[fault], columns);
    return commit_synced(&file);
}

cvp_status merge_write_tables(const merged_command *c, const char *folder) {
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        text_pool columns = {0};
        for (int32_t i = 0; i < c->count && strcmp(table_specs[id].command, c->name) == 0; i++)
            add_columns(&columns, &c->parts[i].input->run.tables[id].cells);
        char *path = table_path(folder, id);
        const cvp_status status = columns.count > 0 ? write_table(c, id, &columns, path) : cvp_ok();
        free(path);
        text_pool_free(&columns);
        CVP_TRY(status);
    }
    return cvp_ok();
}
