#include "harness/results/run_file.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/results/machine.h"
#include "harness/results/run_values.h"

static run_entry *find(const run_file *file, const char *key) {
    for (int64_t i = 0; i < file->count; i++)
        if (strcmp(file->entries[i].key, key) == 0)
            return &file->entries[i];
    return NULL;
}

void run_file_set(run_file *file, const char *key, const char *value) {
    char *copy = format_text("%s", value);
    run_entry *entry = find(file, key);
    if (!entry) {
        file->entries = grow(file->entries, file->count, sizeof(run_entry));
        entry = &file->entries[file->count++];
        *entry = (run_entry){format_text("%s", key), NULL};
    }
    free(entry->value);
    entry->value = copy;
}

void run_file_set_own(run_file *file, const char *key, const char *format, ...) {
    char *prefixed = format_text("%s.%s", file->command, key);
    va_list arguments;
    va_start(arguments, format);
    char *value = vformat_text(format, arguments);
    va_end(arguments);
    run_file_set(file, prefixed, value);
    free(value);
    free(prefixed);
}

const char *run_file_value_of(const run_file *file, const char *command, const char *key) {
    char *prefixed = format_text("%s.%s", command, key);
    const char *value = run_file_value(file, prefixed);
    free(prefixed);
    return value;
}

bool is_per_command(const char *key, const char *name) {
    const char *dot = strchr(key, '.');
    return dot && strcmp(dot + 1, name) == 0;
}

/* Sets a plain key to the different values that the commands have for it. */
static void join(run_file *file, const char *name) {
    char *joined = NULL;
    for (int64_t i = 0; i < file->count; i++) {
        const run_entry *entry = &file->entries[i];
        if (is_per_command(entry->key, name) && (!joined || strcmp(joined, entry->value) != 0)) {
            char *longer = format_text("%s%s%s", joined ? joined : "", joined ? "; " : "", entry->value);
            free(joined);
            joined = longer;
        }
    }
    if (joined || find(file, name))
        run_file_set(file, name, joined ? joined : "");
    free(joined);
}

cvp_status run_file_save(run_file *file) {
    const char *started = "~", *finished = "yes";
    for (const run_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
        if (is_per_command(entry->key, "started") && strcmp(entry->value, started) < 0)
            started = entry->value;
        if (is_per_command(entry->key, "finished") && strcmp(entry->value, "yes") != 0)
            finished = "no";
    }
    run_file_set(file, "started", started);
    run_file_set(file, "finished", finished);
    join(file, "command");
    join(file, "seed");
    join(file, "shard");

    new_file out;
    CVP_TRY(new_file_open(&out, file->path));
    fputs("key,value\n", out.stream);
    for (int64_t i = 0; i < file->count; i++) {
        csv_row row = {.stream = out.stream};
        csv_put_text(&row, file->entries[i].key);
        csv_put_text(&row, file->entries[i].value);
        csv_end_row(&row);
    }
    CVP_TRY(commit_synced(&out));
    char *folder = format_text("%.*s", (int32_t)(strrchr(file->path, '/') + 1 - file->path), file->path);
    DIR *listing = opendir(folder);
    const cvp_status status = listing ? sync_folder(listing, file->path) : io_failure("write", file->path);
    folder_unlock(listing);
    free(folder);
    return status;
}

/* `tables` comes before `started`, which readers need, so that no file is cut short unnoticed. */
run_file run_file_new(const char *folder, const char *command) {
    run_file file = {.path = format_text("%s/run.csv", folder), .command = command};
    static const char *const first[] = {"format", "tables", "started", "finished", "command", "seed"};
    for (int32_t i = 0; i < CVP_COUNT(first); i++)
        run_file_set(&file, first[i], "");
    run_file_set(&file, "format", RUN_FORMAT);
    return file;
}

void run_file_list_table(run_file *file, table_id id) {
    short_text list = {""};
    for (table_id other = 0; other < TABLE_COUNT; other++)
        if (other == id || has_word(run_file_value(file, "tables"), table_specs[other].name))
            append_text(list.text, sizeof list.text, "%s%s", *list.text ? " " : "", table_specs[other].name);
    run_file_set(file, "tables", list.text);
}

static bool is_own(const run_file *file, const char *key) {
    const size_t length = strlen(file->command);
    return strncmp(key, file->command, length) == 0 && key[length] == '.';
}

void run_file_copy_keys(run_file *file, const run_file *earlier, whose_keys whose) {
    const bool wants_own = whose == OWN_KEYS;
    bool has_any = false;
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        const bool is_wanted = (strcmp(table_specs[id].command, file->command) == 0) == wants_own;
        if (is_wanted && has_word(run_file_value(earlier, "tables"), table_specs[id].name))
            run_file_list_table(file, id);
    }
    const run_entry *end = earlier->entries + earlier->count;
    for (const run_entry *entry = earlier->entries; entry < end; entry++)
        has_any |= is_per_command(entry->key, "started") && is_own(file, entry->key) == wants_own;
    for (const run_entry *entry = earlier->entries; has_any && entry < end; entry++) {
        const bool is_summary = strcmp(entry->key, "shard") == 0 || strcmp(entry->key, "tables") == 0;
        if (!is_summary && (!strchr(entry->key, '.') || is_own(file, entry->key) == wants_own))
            run_file_set(file, entry->key, entry->value);
    }
}

void run_file_begin(run_file *file, const char *command_line) {
    run_file_set_own(file, "command", "%s", command_line);
    run_file_set_own(file, "started", "%s", utc_now(ISO_8601).text);
    run_file_set_own(file, "finished", "no");
    for (table_id id = 0; id < TABLE_COUNT; id++)
        if (strcmp(table_specs[id].command, file->command) == 0)
            run_file_list_table(file, id);
}

bool run_file_is_finished(const run_file *file) {
    for (int64_t i = 0; i < file->count; i++)
        if (is_per_command(file->entries[i].key, "finished") && strcmp(file->entries[i].value, "no") == 0)
            return false;
    return strcmp(run_file_value(file, "finished"), "no") != 0;
}

bool run_file_has_commands(const run_file *file) {
    for (int64_t i = 0; i < file->count; i++)
        if (is_per_command(file->entries[i].key, "started"))
            return true;
    return false;
}

/* Another format may give its keys other meanings, so that is refused first. */
static cvp_status check_format(const csv_table *table, int64_t row) {
    const char *format = csv_text(table, row, "value");
    double number = 0;
    if (cvp_csv_count("format", format, &number).code != CVP_OK || number != 1)
        return cvp_fail(CVP_BAD_ARGUMENT, "the run has format %.20s, and this cvparity reads format " RUN_FORMAT "%s",
                        *format ? format : "''", number > 1 ? "; use a newer one" : "");
    return cvp_ok();
}

static cvp_status read_entries(run_file *file, const csv_table *table) {
    for (int64_t row = 0; row < table->rows; row++)
        if (cvp_same_word(csv_text(table, row, "key"), "format"))
            CVP_TRY(cvp_csv_blame(table, row, check_format(table, row)));
    for (int64_t row = 0; row < table->rows; row++) {
        const char *key = csv_text(table, row, "key"), *cell = csv_text(table, row, "value");
        short_text restored;
        CVP_TRY(cvp_csv_blame(table, row, restore_run_value(table, key, cell, &restored)));
        run_file_set(file, key, strcmp(key, "format") == 0 ? RUN_FORMAT : *restored.text ? restored.text : cell);
    }
    return cvp_ok();
}

cvp_status run_file_read(run_file *file, const char *folder) {
    *file = (run_file){.path = format_text("%s/run.csv", folder)};
    csv_table table;
    cvp_status status = csv_read_columns(file->path, (const char *const[]){"key", "value", NULL}, &table);
    if (status.code == CVP_OK)
        status = read_entries(file, &table);
    csv_free_table(&table);
    return status;
}

const char *run_file_value(const run_file *file, const char *key) {
    const run_entry *entry = find(file, key);
    return entry ? entry->value : "";
}

void run_file_free(run_file *file) {
    for (int64_t i = 0; i < file->count; i++) {
        free(file->entries[i].key);
        free(file->entries[i].value);
    }
    free(file->entries);
    free(file->path);
    *file = (run_file){0};
}
