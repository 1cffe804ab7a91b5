/* A shard that is run again sets its earlier attempt aside. The merged verdict is about a model of card and a driver,
 * so a fault of that attempt counts: otherwise a card that fails and takes its node down would be outvoted by the next.
 */
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/results/merge/merge.h"
#include "harness/results/stored_names.h"

/* Whether no row before has shown that fault. */
static bool is_new_fault(text_pool *known, const stored_row *row) {
    if (!is_fault(row->verdict))
        return false;
    char *step = stored_row_key(row->id, row->backend, row->variant);
    const int64_t count = known->count;
    const bool is_new = row_key_number(known, step, row->mode, "") == count;
    free(step);
    return is_new;
}

static cvp_status find_faults(const merged_command *c, merge_attempt *attempt, text_pool *known) {
    const table_id id = table_of_command(c->name);
    CVP_TRY(stored_run_read_more(&attempt->run, 1U << id | STORED_CELLS));
    const stored_table *table = &attempt->run.tables[id];
    for (int64_t row = 0; row < table->count; row++) {
        if (!is_new_fault(known, &table->rows[row]))
            continue;
        attempt->faults = grow(attempt->faults, attempt->fault_count, sizeof(int64_t));
        attempt->faults[attempt->fault_count++] = row;
    }
    return cvp_ok();
}

void merge_attempt_free(merge_attempt *attempt) {
    stored_run_free(&attempt->run);
    free(attempt->faults);
}

static cvp_status add_attempt(merged_command *c, const char *folder, text_pool *known) {
    merge_attempt attempt = {0};
    cvp_status status = stored_run_read(folder, 0, &attempt.run);
    const bool has_command = *run_file_value_of(&attempt.run.facts, c->name, "started");
    if (status.code == CVP_OK && has_command && merge_check_shard(c, &attempt.run).code == CVP_OK)
        status = find_faults(c, &attempt, known);
    if (attempt.fault_count > 0) {
        c->attempts = grow(c->attempts, c->attempt_count, sizeof(merge_attempt));
        c->attempts[c->attempt_count++] = attempt;
    } else {
        merge_attempt_free(&attempt);
    }
    return status.code == CVP_OK
               ? status
               : cvp_fail(status.code, "%s; that earlier attempt may have found a fault", status.message);
}

static cvp_status add_attempts_of(merged_command *c, const stored_run *shard_run, text_pool *known) {
    char *parent = format_text("%s/earlier", shard_run->folder);
    struct dirent **names = NULL;
    const int32_t count = folder_has(shard_run->folder, "earlier") ? scandir(parent, &names, NULL, versionsort) : 0;
    cvp_status status = count < 0 ? io_failure("read", parent) : cvp_ok();
    for (int32_t i = 0; i < count; i++) {
        char *folder = format_text("%s/%s", parent, names[i]->d_name);
        if (status.code == CVP_OK && *names[i]->d_name != '.' && folder_has(folder, "run.csv"))
            status = add_attempt(c, folder, known);
        free(folder);
        free(names[i]);
    }
    free((void *)names);
    free(parent);
    return status;
}

cvp_status merge_read_attempts(merged_command *c) {
    text_pool known = {0};
    cvp_status status = cvp_ok();
    for (int32_t i = 0; i < c->count && status.code == CVP_OK; i++) {
        const stored_run *run = &c->parts[i].input->run;
        const stored_table *table = &run->tables[table_of_command(c->name)];
        for (int64_t row = 0; row < table->count; row++)
            is_new_fault(&known, &table->rows[row]);
        status = add_attempts_of(c, run, &known);
    }
    text_pool_free(&known);
    return status;
}
