#include "harness/results/sweep_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/suite.h"
#include "harness/results/rerun.h"
#include "harness/results/stored_names.h"

static cvp_status parse_row(const stored_row *stored, sweep_row *row) {
    *row = (sweep_row){.verdict = stored->verdict,
                       .median_ns = stored->median_ns,
                       .low_ns = stored->low_ns,
                       .high_ns = stored->high_ns,
                       .samples = stored->samples_taken,
                       .floor_ns = stored->floor_ns,
                       .bytes = stored->bytes,
                       .operations = stored->operations};
    snprintf(row->backend, sizeof row->backend, "%s", stored->backend);
    snprintf(row->variant, sizeof row->variant, "%s", stored->variant);
    return case_parse(stored->id, &row->c);
}

typedef struct row_place {
    int64_t group, index; /* cases are numbered in the order of their first rows */
} row_place;

static int by_group(const void *left, const void *right) {
    const row_place *a = left, *b = right;
    if (a->group != b->group)
        return a->group > b->group ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

/* A spreadsheet may have sorted the file by another column. */
static void group_by_case(sweep_file *file) {
    row_place *places = allocate(file->count, sizeof(row_place));
    text_pool ids = {0};
    for (int64_t i = 0; i < file->count; i++)
        places[i] = (row_place){text_pool_number(&ids, case_format(&file->rows[i].c).text), i};
    text_pool_free(&ids);
    qsort(places, (size_t)file->count, sizeof(row_place), by_group);
    sweep_row *grouped = allocate(file->count, sizeof(sweep_row));
    for (int64_t i = 0; i < file->count; i++)
        grouped[i] = file->rows[places[i].index];
    free(places);
    free(file->rows);
    file->rows = grouped;
}

/* A case of a routine that this build lacks cannot bear on the sweep. Any other stands for its routine. */
static void add_other_faults(const stored_table *table, const char *auto_name, sweep_file *file) {
    for (int64_t i = 0; i < table->count; i++) {
        const stored_row *row = &table->rows[i];
        if ((!is_fault(row->verdict) && row->verdict != VERDICT_WAIVED) ||
            strcmp(row->backend, file->rows->backend) != 0)
            continue;
        char *name = routine_of(row->id);
        const suite *routine = NULL;
        if (suite_named(name, &routine).code == CVP_OK) {
            file->other_faults = grow(file->other_faults, file->other_fault_count, sizeof(sweep_row));
            sweep_row *fault = &file->other_faults[file->other_fault_count++];
            *fault = (sweep_row){.c = case_defaults(routine), .verdict = VERDICT_FAIL};
            append_text(fault->variant, sizeof fault->variant, "%s",
                        strcmp(row->variant, AUTO_VARIANT) == 0 ? auto_name : row->variant);
        }
        free(name);
    }
}

/* For a source file it is the first combination of that command, which need not be the sweep's. */
static short_text meaning_of_auto(const stored_run *run, table_id id) {
    recorded_call call = rerun_read(&run->facts, table_specs[id].command);
    tunables tuned;
    rerun_tunables(&call, &tuned);
    rerun_free(&call);
    return tuned.count > 0 ? tunables_variant(&tuned, 0) : (short_text){AUTO_VARIANT};
}

cvp_status sweep_file_read(stored_run *run, sweep_file *file) {
    *file = (sweep_file){0};
    CVP_TRY(stored_run_read_more(run, STORED_SWEEP));
    const stored_table *table = &run->sweep;
    if (!table->exists)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no sweep.csv", run->folder);
    file->rows = allocate(table->count, sizeof(sweep_row));
    for (const stored_row *row = table->rows; file->count < table->count; row++)
        CVP_TRY(cvp_at_line(table->path, row->line, parse_row(row, &file->rows[file->count++])));
    group_by_case(file);
    for (table_id id = 0; id < TABLE_COUNT && file->count > 0; id++)
        if (id != TABLE_SWEEP && has_verdicts(id))
            add_other_faults(&run->tables[id], meaning_of_auto(run, id).text, file);
    return cvp_ok();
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
    free(file->other_faults);
    *file = (sweep_file){0};
}
