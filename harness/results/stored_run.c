#include "harness/results/stored_run.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/formats/gzip.h"
#include "harness/results/results.h"
#include "harness/results/run_values.h"

char *stored_table_path(const char *folder, const char *name) {
    char *path = format_text("%s/%s.csv" GZIP_ENDING, folder, name);
    const bool has_packed = access(path, F_OK) == 0;
    char *ending = strrchr(path, '.');
    *ending = '\0';
    if (has_packed && access(path, F_OK) != 0)
        *ending = '.';
    return path;
}

static cvp_status read_facts(stored_run *run) {
    if (access(run->folder, F_OK) != 0)
        return io_failure("read", run->folder);
    const cvp_status status = run_file_read(&run->facts, run->folder);
    const char *path = run->facts.path;
    if (status.code != CVP_OK && access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a run, which is a folder with a run.csv", run->folder);
    CVP_TRY(status);

    const char *format = run_file_value(&run->facts, "format"), *started = run_file_value(&run->facts, "started");
    if (!*format || !*started)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no value for '%s'", path, *format ? "started" : "format");
    run->started = iso_seconds(started);
    run->is_finished = strcmp(run_file_value(&run->facts, "finished"), "no") != 0;
    return cvp_ok();
}

static cvp_status read_verdict(stored_run *run, const char *said, stored_row *row) {
    if (!*said)
        return cvp_fail(CVP_BAD_ARGUMENT, "verdict is empty");
    row->verdict = verdict_of_word(said);
    if (row->verdict < VERDICT_COUNT)
        return cvp_ok();
    char *detail = format_text("unknown verdict '%s'%s%s", said, *row->detail ? ": " : "", row->detail);
    row->verdict = VERDICT_FAIL;
    row->detail = text_pool_keep(&run->texts, detail);
    free(detail);
    return cvp_ok();
}

static cvp_status read_names(stored_run *run, const csv_table *table, int64_t index, stored_row *row) {
    const struct {
        const char *column, **text;
    } names[] = {{"case", &row->id},   {"backend", &row->backend}, {"variant", &row->variant},
                 {"mode", &row->mode}, {"profile", &row->profile}, {"detail", &row->detail}};
    for (int32_t i = 0; i < CVP_COUNT(names); i++) {
        const char *cell = csv_text(table, index, names[i].column);
        *names[i].text = *cell ? text_pool_keep(&run->texts, cell) : "";
    }
    row->median_ns = row->low_ns = row->high_ns = row->ceiling_share = (double)NAN;
    if (!*row->id || !*row->backend)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is empty", *row->id ? "backend" : "case");
    return cvp_ok();
}

static cvp_status read_judged(stored_run *run, const csv_table *table, int64_t index, stored_table *into) {
    stored_row *row = &into->rows[into->count++];
    CVP_TRY(read_names(run, table, index, row));
    return read_verdict(run, csv_text(table, index, "verdict"), row);
}

static cvp_status read_check(stored_run *run, const csv_table *table, int64_t index) {
    return read_judged(run, table, index, &run->checks);
}

static cvp_status read_soaked(stored_run *run, const csv_table *table, int64_t index) {
    return read_judged(run, table, index, &run->soak);
}

static cvp_status read_median(stored_run *run, const csv_table *table, int64_t index) {
    stored_row *row = &run->times.rows[run->times.count++];
    CVP_TRY(read_names(run, table, index, row));
    const char *said = csv_text(table, index, "verdict");
    CVP_TRY(read_verdict(run, *said ? said : *csv_text(table, index, "median_ns") ? "pass" : "skipped", row));
    if (row->verdict != VERDICT_PASS)
        return cvp_ok();
    CVP_TRY(csv_number(table, index, "median_ns", &row->median_ns));
    if (!(row->median_ns > 0 && isfinite(row->median_ns)))
        return cvp_fail(CVP_BAD_ARGUMENT, "median_ns is '%.40s', which is not a time above 0",
                        csv_text(table, index, "median_ns"));
    return cvp_ok();
}

static cvp_status read_time(stored_run *run, const csv_table *table, int64_t index) {
    CVP_TRY(read_median(run, table, index));
    stored_row *row = &run->times.rows[index];
    const struct {
        const char *column;
        double *value;
    } optional[] = {{"low_ns", &row->low_ns}, {"high_ns", &row->high_ns}, {"ceiling_share", &row->ceiling_share}};
    for (int32_t i = 0; i < CVP_COUNT(optional) && row->verdict == VERDICT_PASS; i++)
        if (*csv_text(table, index, optional[i].column))
            CVP_TRY(csv_number(table, index, optional[i].column, optional[i].value));
    return cvp_ok();
}

static cvp_status read_sample(stored_run *run, const csv_table *table, int64_t index) {
    CVP_TRY(csv_number(table, index, "ns", &run->samples[index]));
    if (!(run->samples[index] >= 0 && isfinite(run->samples[index])))
        return cvp_fail(CVP_BAD_ARGUMENT, "ns is '%.40s', which is not a time", csv_text(table, index, "ns"));
    return cvp_ok();
}

static int64_t key_number(text_pool *keys, const char *id, const char *backend, const char *variant) {
    char *key = stored_row_key(id, backend, variant);
    const int64_t number = text_pool_number(keys, key);
    free(key);
    return number;
}

/* Sorts the samples, which are in the file's order, by their row of bench.csv. Those without a row are dropped. */
static void attach_samples(stored_run *run, const csv_table *table) {
    const bool by_variant = csv_cell(table, -1, "variant") != NULL;
    text_pool keys = {0};
    int64_t *numbers = allocate(table->rows, sizeof(int64_t));
    for (int64_t i = 0; i < table->rows; i++)
        numbers[i] =
            key_number(&keys, csv_text(table, i, "case"), csv_text(table, i, "backend"), csv_text(table, i, "variant"));
    const int64_t sampled = keys.count;
    int64_t *starts = allocate(sampled + 1, sizeof(int64_t)), *counts = allocate(sampled, sizeof(int64_t));
    for (int64_t i = 0; i < table->rows; i++)
        starts[numbers[i] + 1]++;
    for (int64_t key = 0; key < sampled; key++)
        starts[key + 1] += starts[key];
    double *sorted = allocate(table->rows, sizeof(double));
    for (int64_t i = 0; i < table->rows; i++)
        sorted[starts[numbers[i]] + counts[numbers[i]]++] = run->samples[i];
    for (int64_t i = 0; i < run->times.count; i++) {
        stored_row *row = &run->times.rows[i];
        const int64_t key = key_number(&keys, row->id, row->backend, by_variant ? row->variant : "");
        row->sample_count = row->verdict == VERDICT_PASS && key < sampled ? (int32_t)counts[key] : 0;
        row->samples = row->sample_count > 0 ? sorted + starts[key] : NULL;
    }
    free(run->samples);
    run->samples = sorted;
    free(counts);
    free(starts);
    free(numbers);
    text_pool_free(&keys);
}

typedef struct part_format {
    uint32_t part;
    const char *file, *needed_column, *count_key;
    cvp_status (*read_row)(stored_run *run, const csv_table *table, int64_t index);
} part_format;

/* A full disk or a broken copy cuts a table short, and may leave the first digits of a time in its last line. */
static int64_t count_whole_rows(stored_run *run, const part_format *format, const csv_table *table) {
    if (format->count_key && table->rows < strtoll(run_file_value(&run->facts, format->count_key), NULL, 10))
        run->is_finished = false;
    return table->rows - (!run->is_finished && table->ends_within_line && table->rows > 0);
}

static stored_table *table_for(stored_run *run, uint32_t part) {
    return part == STORED_CHECKS ? &run->checks : part == STORED_SOAK ? &run->soak : &run->times;
}

static cvp_status read_rows(stored_run *run, const part_format *format, const csv_table *table) {
    if (format->part == STORED_SAMPLES)
        run->samples = allocate(table->rows, sizeof(double));
    else
        *table_for(run, format->part) =
            (stored_table){.rows = allocate(table->rows, sizeof(stored_row)), .exists = true};
    for (int64_t index = 0; index < table->rows; index++)
        CVP_TRY(cvp_csv_blame(table, index, format->read_row(run, table, index)));
    if (format->part == STORED_SAMPLES)
        attach_samples(run, table);
    return cvp_ok();
}

static cvp_status read_part(stored_run *run, const part_format *format) {
    char *path = stored_table_path(run->folder, format->file);
    cvp_status status = cvp_ok();
    if (access(path, F_OK) == 0 || errno != ENOENT) {
        csv_table table;
        status = csv_read_columns(path, (const char *const[]){"case", "backend", format->needed_column, NULL}, &table);
        if (status.code == CVP_OK) {
            csv_table whole = table;
            whole.rows = count_whole_rows(run, format, &table);
            status = read_rows(run, format, &whole);
        }
        csv_free_table(&table);
    }
    free(path);
    return status;
}

cvp_status stored_run_read(const char *folder, uint32_t parts, stored_run *run) {
    static const part_format formats[] = {{STORED_CHECKS, "check", "verdict", "check.rows", read_check},
                                          {STORED_SOAK, "soak", "verdict", NULL, read_soaked},
                                          {STORED_TIMES, "bench", "median_ns", "bench.rows", read_time},
                                          {STORED_MEDIANS, "bench", "median_ns", "bench.rows", read_median},
                                          {STORED_SAMPLES, "samples", "ns", NULL, read_sample}};
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    *run = (stored_run){.folder = format_text("%.*s", (int32_t)length, folder)};
    const char *slash = strrchr(run->folder, '/');
    run->name = slash ? slash + 1 : run->folder;
    if (parts & STORED_SAMPLES)
        parts |= STORED_TIMES;
    if (parts & STORED_TIMES)
        parts &= ~(uint32_t)STORED_MEDIANS;
    cvp_status status = read_facts(run);
    for (int32_t i = 0; i < CVP_COUNT(formats) && status.code == CVP_OK; i++)
        if (parts & formats[i].part)
            status = read_part(run, &formats[i]);
    return status.code == CVP_OK ? status : cvp_with_code(CVP_BAD_ARGUMENT, status);
}

int32_t stored_run_order(const stored_run *a, const stored_run *b) {
    return a->started != b->started ? (a->started > b->started ? 1 : -1) : strverscmp(a->name, b->name);
}

char *stored_row_key(const char *id, const char *backend, const char *variant) {
    char *key = allocate(1, strlen(id) + strlen(backend) + strlen(variant) + 3);
    stpcpy(stpcpy(stpcpy(stpcpy(stpcpy(key, id), "\x1f"), backend), "\x1f"), variant);
    return key;
}

void stored_run_free(stored_run *run) {
    run_file_free(&run->facts);
    text_pool_free(&run->texts);
    free(run->checks.rows);
    free(run->times.rows);
    free(run->soak.rows);
    free(run->samples);
    free(run->folder);
    *run = (stored_run){0};
}
