#include "harness/results/seal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/results/digest.h"

static short_text digest_key(const char *file) {
    short_text key = {""};
    append_text(key.text, sizeof key.text, "digest.%s", file);
    return key;
}

void seal_command(run_file *file, const stored_run *written) {
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        if (strcmp(table_specs[id].command, file->command) != 0)
            continue;
        run_file_list_table(file, id);
        run_file_set_own(file, digest_key(table_specs[id].name).text, "%s",
                         digest_text(written->tables[id].digest).text);
    }
    run_file_set_own(file, digest_key("run").text, "%s", digest_text(facts_digest(file, file->command)).text);
}

bool is_sealed(const stored_run *run, const char *command) {
    return has_word(run_file_value(&run->facts, "tables"), command) ||
           *run_file_value_of(&run->facts, command, digest_key("run").text);
}

bool has_finished(const stored_run *run, const char *command) {
    const char *own = run_file_value_of(&run->facts, command, "finished");
    return strcmp(*own ? own : run_file_value(&run->facts, "finished"), "no") != 0;
}

static bool has_digest(const stored_run *run, const char *command, const char *file, uint64_t digest) {
    return cvp_same_word(run_file_value_of(&run->facts, command, digest_key(file).text), digest_text(digest).text);
}

/* -1 if nothing tells. */
static int64_t rows_written(const stored_run *run, table_id id) {
    const char *rows = run_file_value_of(&run->facts, table_specs[id].command, "rows");
    if (!*rows || id == TABLE_TELEMETRY)
        return -1;
    if (id != TABLE_SAMPLES)
        return strtoll(rows, NULL, 10);
    if (run->times.count != strtoll(rows, NULL, 10))
        return -1;
    int64_t samples = 0;
    for (int64_t i = 0; i < run->times.count; i++)
        samples += (int64_t)fmin(fmax(run->times.rows[i].samples_taken, 0), INT32_MAX);
    return samples;
}

/* Every chosen case leaves a row, unless the run is a shard or --variant names some. The sum is selection_digest's. */
static bool has_chosen_cases(const stored_run *run, table_id id) {
    const char *command = table_specs[id].command, *variants = run_file_value_of(&run->facts, command, "variants");
    const char *selection = run_file_value_of(&run->facts, command, "selection");
    const bool tries_each = strcmp(variants, "*") == 0 || strcmp(variants, "auto") == 0;
    if (!*selection || !tries_each || *run_file_value_of(&run->facts, command, "shard"))
        return true;
    text_pool ids = {0};
    for (int64_t i = 0; i < run->tables[id].count; i++)
        text_pool_number(&ids, run->tables[id].rows[i].id);
    uint64_t digest = 0;
    for (int64_t i = 0; i < ids.count; i++)
        digest += random_key(0, ids.texts[i]);
    text_pool_free(&ids);
    return digest == strtoull(selection, NULL, 16);
}

static cvp_status check_contents(const stored_run *run, table_id id) {
    const stored_table *table = &run->tables[id];
    const char *command = table_specs[id].command;
    const bool sealed = is_sealed(run, command);
    const bool has_start = *run_file_value_of(&run->facts, command, "started");
    if (sealed && is_main_table(id) &&
        !(has_start && has_digest(run, command, "run", facts_digest(&run->facts, command))))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' no longer says of %s what it did", run->facts.path, command);
    const int64_t rows = rows_written(run, id);
    if (rows >= 0 && rows != table->count)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has %" PRId64 " rows, but its run wrote %" PRId64, table->path,
                        table->count, rows);
    if (sealed && !has_digest(run, command, table_specs[id].name, table->digest))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has other values than its run wrote", table->path);
    if (is_main_table(id) && !has_chosen_cases(run, id))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has other cases than its run chose", table->path);
    return cvp_ok();
}

cvp_status table_integrity(const stored_run *run, table_id id) {
    const stored_table *table = &run->tables[id];
    const char *command = table_specs[id].command;
    if (!stored_run_has(run, id))
        return table->exists ? cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not of this run", table->path) : cvp_ok();
    CVP_TRY(table->status);
    if (!has_finished(run, command))
        return cvp_ok();
    if (table->exists)
        return check_contents(run, id);
    const bool is_optional = id == TABLE_SAMPLES && !is_sealed(run, command);
    return is_optional ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "'%s' is missing", table->path);
}
