#include "harness/results/sweep_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/suite.h"
#include "harness/formats/csv.h"
#include "harness/results/results.h"

static cvp_status read_figures(const csv_table *table, int64_t index, sweep_row *row) {
    const struct {
        const char *column;
        double *value;
    } figures[] = {{"median_ns", &row->median_ns},  {"low_ns", &row->low_ns},     {"high_ns", &row->high_ns},
                   {"samples", &row->samples},      {"floor_ns", &row->floor_ns}, {"bytes", &row->bytes},
                   {"operations", &row->operations}};
    for (int32_t i = 0; i < CVP_COUNT(figures); i++) {
        *figures[i].value = (double)NAN;
        if (*csv_text(table, index, figures[i].column))
            CVP_TRY(csv_number(table, index, figures[i].column, figures[i].value));
    }
    if (row->verdict == VERDICT_PASS && !(row->median_ns > 0 && isfinite(row->median_ns)))
        return cvp_fail(CVP_BAD_ARGUMENT, "a pass needs a median_ns above 0");
    return cvp_ok();
}

static cvp_status read_row(const csv_table *table, int64_t index, sweep_row *row) {
    const char *id = csv_cell(table, index, "case"), *said = csv_cell(table, index, "verdict");
    if (index > 0 && strcmp(id, csv_cell(table, index - 1, "case")) == 0)
        row->c = row[-1].c;
    else
        CVP_TRY(case_parse(id, &row->c));
    snprintf(row->backend, sizeof row->backend, "%s", csv_cell(table, index, "backend"));
    snprintf(row->variant, sizeof row->variant, "%s", csv_cell(table, index, "variant"));
    row->verdict = verdict_of_word(said);
    return row->verdict < VERDICT_COUNT ? read_figures(table, index, row)
                                        : cvp_fail(CVP_BAD_ARGUMENT, "'%.40s' is not a verdict", said);
}

static cvp_status read_rows(const csv_table *table, sweep_file *file) {
    file->rows = allocate(table->rows, sizeof(sweep_row));
    for (; file->count < table->rows; file->count++)
        CVP_TRY(cvp_csv_blame(table, file->count, read_row(table, file->count, &file->rows[file->count])));
    return cvp_ok();
}

typedef struct row_place {
    case_id id;
    int64_t group, index; /* the group is the index of the case's first row */
} row_place;

static int by_id(const void *left, const void *right) {
    const row_place *a = left, *b = right;
    const int order = strcmp(a->id.text, b->id.text);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

static int by_group(const void *left, const void *right) {
    const row_place *a = left, *b = right;
    return a->group != b->group ? (a->group > b->group) - (a->group < b->group) : by_id(left, right);
}

/* A spreadsheet may have sorted the file by another column. */
static void group_by_case(sweep_file *file) {
    row_place *places = allocate(file->count, sizeof(row_place));
    for (int64_t i = 0; i < file->count; i++)
        places[i] = (row_place){case_format(&file->rows[i].c), i, i};
    qsort(places, (size_t)file->count, sizeof(row_place), by_id);
    for (int64_t i = 1; i < file->count; i++)
        if (strcmp(places[i].id.text, places[i - 1].id.text) == 0)
            places[i].group = places[i - 1].group;
    qsort(places, (size_t)file->count, sizeof(row_place), by_group);
    sweep_row *grouped = allocate(file->count, sizeof(sweep_row));
    for (int64_t i = 0; i < file->count; i++)
        grouped[i] = file->rows[places[i].index];
    free(places);
    free(file->rows);
    file->rows = grouped;
}

cvp_status sweep_file_read(const char *path, sweep_file *file) {
    static const char *const needed[] = {"case", "backend", "variant", "verdict", "median_ns", NULL};
    *file = (sweep_file){0};
    csv_table table;
    cvp_status status = csv_read_columns(path, needed, &table);
    if (status.code == CVP_OK)
        status = read_rows(&table, file);
    csv_free_table(&table);
    if (status.code == CVP_OK && file->count > 0)
        group_by_case(file);
    return status;
}

static bool is_same_case(const test_case *a, const test_case *b) {
    if (a->suite != b->suite || a->layout != b->layout || a->seed != b->seed)
        return false;
    for (int32_t i = 0; a->suite->params[i].key; i++)
        if (a->values[i] != b->values[i] && !(isnan(a->values[i]) && isnan(b->values[i])))
            return false;
    return true;
}

int64_t sweep_case_end(const sweep_file *file, int64_t first) {
    int64_t end = first + 1;
    while (end < file->count && is_same_case(&file->rows[first].c, &file->rows[end].c))
        end++;
    return end;
}

void sweep_file_free(sweep_file *file) {
    free(file->rows);
    *file = (sweep_file){0};
}
