#include "harness/io/run_file.h"

#include <inttypes.h>
#include <omp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cvparity/version.h"
#include "harness/analysis/ceiling.h"
#include "harness/engine/backend.h"
#include "harness/engine/memory.h"
#include "harness/engine/random.h"
#include "harness/io/csv.h"
#include "harness/io/machine.h"
#include "harness/io/paths.h"

#define FORMAT "1"

static run_entry *find(const run_file *file, const char *key) {
    for (int64_t i = 0; i < file->count; i++)
        if (strcmp(file->entries[i].key, key) == 0)
            return &file->entries[i];
    return NULL;
}

static void set(run_file *file, const char *key, const char *value) {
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

static void set_own(run_file *file, const char *key, const char *value) {
    char *prefixed = format_text("%s.%s", file->command, key);
    set(file, prefixed, value);
    free(prefixed);
}

static bool is_own(const run_file *file, const char *key) {
    const size_t length = strlen(file->command);
    return strncmp(key, file->command, length) == 0 && key[length] == '.';
}

/* Whether `key` is some command's own `name`. */
static bool is_per_command(const char *key, const char *name) {
    const char *dot = strchr(key, '.');
    return dot && strcmp(dot + 1, name) == 0;
}

/* Carries over what other commands recorded in this folder. */
static cvp_status inherit(run_file *file) {
    if (access(file->path, F_OK) != 0)
        return cvp_ok();
    csv_table table;
    cvp_status status = csv_read_table(file->path, &table);
    if (status.code == CVP_OK && !(csv_cell(&table, -1, "key") && csv_cell(&table, -1, "value")))
        status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no key and value columns; choose another --out", file->path);
    bool has_others = false;
    for (int64_t row = 0; status.code == CVP_OK && row < table.rows; row++) {
        const char *key = csv_cell(&table, row, "key");
        has_others |= is_per_command(key, "started") && !is_own(file, key);
    }
    for (int64_t row = 0; has_others && row < table.rows; row++)
        if (!is_own(file, csv_cell(&table, row, "key")))
            set(file, csv_cell(&table, row, "key"), csv_cell(&table, row, "value"));
    csv_free_table(&table);
    return status;
}

/* For what all results in a folder must have in common. A command that used no card leaves the card's keys alone. */
static cvp_status agree(run_file *file, const char *key, const char *value) {
    const run_entry *earlier = find(file, key);
    if (!earlier || !*earlier->value)
        set(file, key, value);
    else if (*value && strcmp(earlier->value, value) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s' describes results with %s '%s', and this run has '%s'; choose another --out", file->path,
                        key, earlier->value, value);
    return cvp_ok();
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
    set(file, name, joined ? joined : "");
    free(joined);
}

static cvp_status save(run_file *file) {
    const char *started = "~", *finished = "yes";
    for (const run_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
        if (is_per_command(entry->key, "started") && strcmp(entry->value, started) < 0)
            started = entry->value;
        if (is_per_command(entry->key, "finished") && strcmp(entry->value, "yes") != 0)
            finished = "no";
    }
    set(file, "started", started);
    set(file, "finished", finished);
    join(file, "command");
    join(file, "seed");

    new_file out;
    CVP_TRY(new_file_open(&out, file->path));
    fputs("key,value\n", out.stream);
    for (int64_t i = 0; i < file->count; i++) {
        csv_row row = {.stream = out.stream};
        csv_put_text(&row, file->entries[i].key);
        csv_put_text(&row, file->entries[i].value);
        csv_end_row(&row);
    }
    return new_file_commit(&out);
}

static short_text number_text(double value, int32_t digits) {
    short_text text = {""};
    append_text(text.text, sizeof text.text, "%.*g", digits, value);
    return text;
}

static void describe_timing(run_file *file, const run_description *run) {
    short_text method = {""};
    if (*run->setting->device.name)
        append_text(method.text, sizeof method.text, "device: CUDA events, %s, stream %s; ",
                    run->plan->warm_cache ? "warm L2" : "L2 flushed by reading",
                    run->plan->bare ? "not held" : "held unless the backend synchronises");
    append_text(method.text, sizeof method.text, "host: wall clock; median to 1%% or %g s", run->plan->sample_seconds);
    set_own(file, "timing", method.text);
    for (cvp_ceiling c = 0; c < CVP_CEILING_COUNT && run->setting->ceilings[c] > 0; c++) {
        char *key = format_text("ceiling.%s", ceiling_name(c));
        set_own(file, key, number_text(run->setting->ceilings[c], 4).text);
        free(key);
    }
}

cvp_status run_file_read(run_file *file, const char *folder) {
    *file = (run_file){.path = format_text("%s/run.csv", folder)};
    csv_table table;
    cvp_status status = csv_read_table(file->path, &table);
    if (status.code == CVP_OK && !(csv_cell(&table, -1, "key") && csv_cell(&table, -1, "value")))
        status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no key and value columns", file->path);
    for (int64_t row = 0; status.code == CVP_OK && row < table.rows; row++)
        set(file, csv_cell(&table, row, "key"), csv_cell(&table, row, "value"));
    csv_free_table(&table);
    return status;
}

const char *run_file_value(const run_file *file, const char *key) {
    const run_entry *entry = find(file, key);
    return entry ? entry->value : "";
}

/* A plug-in's version says nothing of a rebuild, so its file is hashed. */
static cvp_status describe_plugins(run_file *file, const run_plan *plan) {
    char hashes[MAX_BACKENDS * 20] = "";
    for (int32_t i = 0; i < plan->backend_count; i++) {
        const char *path = plan->backends[i];
        if (backend_is_built_in(path))
            continue;
        FILE *stream = fopen(path, "rbe");
        if (!stream)
            return io_failure("read", path);
        uint64_t hash = 0;
        for (int32_t byte; (byte = getc(stream)) != EOF;)
            hash = random_bits(hash, (uint64_t)byte);
        const cvp_status status = ferror(stream) ? io_failure("read", path) : cvp_ok();
        fclose(stream);
        CVP_TRY(status);
        append_text(hashes, sizeof hashes, "%s%016" PRIx64, *hashes ? "; " : "", hash);
    }
    if (*hashes)
        set_own(file, "plugin_hash", hashes);
    return cvp_ok();
}

/* The first entry that the earlier run does not share, but for the date, the literal command and what it measured. */
static const run_entry *first_difference(const run_file *file, const run_file *earlier) {
    for (const run_entry *entry = file->entries; entry < file->entries + file->count; entry++)
        if (*entry->value && !is_per_command(entry->key, "started") && !is_per_command(entry->key, "command") &&
            !strstr(entry->key, ".ceiling.") && strcmp(entry->value, run_file_value(earlier, entry->key)) != 0)
            return entry;
    return NULL;
}

static bool has_rows(const char *folder, const char *command) {
    char *path = format_text("%s/%s.csv", folder, command);
    FILE *stream = fopen(path, "rbe");
    free(path);
    if (!stream)
        return false;
    int32_t lines = 0;
    for (int32_t byte; lines < 2 && (byte = getc(stream)) != EOF;)
        lines += byte == '\n';
    fclose(stream);
    return lines == 2;
}

static cvp_status meet_unfinished_run(run_file *file, const char *folder) {
    run_file earlier;
    char *key = format_text("%s.finished", file->command);
    cvp_status status = cvp_ok();
    if (run_file_read(&earlier, folder).code == CVP_OK && strcmp(run_file_value(&earlier, key), "no") == 0) {
        const run_entry *differing = first_difference(file, &earlier);
        file->continues = !differing;
        if (differing && has_rows(folder, file->command))
            status = cvp_fail(CVP_BAD_ARGUMENT,
                              "--out holds an unfinished %s with another %s (see its run.csv); repeat that run to "
                              "resume it, choose another --out, or delete its %s.csv",
                              file->command, differing->key, file->command);
    }
    free(key);
    run_file_free(&earlier);
    return status;
}

cvp_status run_file_start(run_file *file, const char *folder, const run_description *run) {
    *file = (run_file){.path = format_text("%s/run.csv", folder), .command = run->command};
    CVP_TRY(inherit(file));
    CVP_TRY(agree(file, "format", FORMAT));
    static const char *const summaries[] = {"started", "finished", "command", "seed"};
    for (int32_t i = 0; i < CVP_COUNT(summaries); i++)
        set(file, summaries[i], ""); /* so that they come first */
    CVP_TRY(agree(file, "version", CVP_VERSION));
    CVP_TRY(agree(file, "commit", build_commit()));
    CVP_TRY(agree(file, "device", run->setting->device.name));
    CVP_TRY(agree(file, "driver", run->setting->device.driver));
    CVP_TRY(agree(file, "toolkit", run->setting->device.toolkit));
    CVP_TRY(agree(file, "cpu", processor_name().text));
    CVP_TRY(agree(file, "threads", number_text(omp_get_max_threads(), 10).text));

    set_own(file, "command", run->command_line);
    set_own(file, "started", utc_now("%Y-%m-%dT%H:%M:%SZ").text);
    set_own(file, "finished", "no");
    set_own(file, "seed", number_text(run->seed, 10).text);
    char backends[MAX_BACKENDS * 2 * (NAME_SIZE + 2)] = "";
    for (int32_t i = 0; i < run->plan->backend_count; i++)
        append_text(backends, sizeof backends, "%s%s %s", i ? "; " : "", run->setting->backends[i].name,
                    run->setting->backends[i].version);
    set_own(file, "backends", backends);
    set_own(file, "profile", profile_name(run->plan->profile));
    const char *table = *run->plan->table ? run->plan->table : getenv("CVPARITY_TABLE");
    if (table && *table)
        set_own(file, "table", table);
    if (run->plan->sample_seconds > 0)
        describe_timing(file, run);
    CVP_TRY(describe_plugins(file, run->plan));
    if (run->request) {
        set_own(file, "request", run->request);
        CVP_TRY(meet_unfinished_run(file, folder));
    }
    return save(file);
}

cvp_status run_file_finish(run_file *file) {
    set_own(file, "finished", "yes");
    return save(file);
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
