#include "harness/results/stored_run.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/results/digest.h"
#include "harness/results/run_values.h"
#include "harness/results/stored_names.h"

static bool is_absent(const char *path) {
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static cvp_status read_facts(stored_run *run, bool is_loose) {
    if (access(run->folder, F_OK) != 0)
        return io_failure("read", run->folder);
    const cvp_status status = run_file_read(&run->facts, run->folder);
    const char *path = run->facts.path;
    run->is_finished = run_file_is_finished(&run->facts);
    if (status.code != CVP_OK && is_absent(path))
        return is_loose
                   ? cvp_ok()
                   : cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a run, which is a folder with a run.csv", run->folder);
    CVP_TRY(status);

    const char *format = run_file_value(&run->facts, "format"), *started = run_file_value(&run->facts, "started");
    if (!is_loose && (!*format || !*started))
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no value for '%s'", path, *format ? "started" : "format");
    run->started = iso_seconds(started);
    return cvp_ok();
}

static cvp_status read_verdict(stored_run *run, const char *said, stored_row *row) {
    if (!*said)
        return cvp_fail(CVP_BAD_ARGUMENT, "verdict is empty");
    for (row->verdict = 0; row->verdict < VERDICT_COUNT; row->verdict++)
        if (cvp_same_word(said, verdict_name(row->verdict)))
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
    return *row->id ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "case is empty");
}

/* Reads the first `wanted` of them. */
static cvp_status read_figures(const csv_table *table, int64_t index, int32_t wanted, stored_row *row) {
    const struct {
        const char *column;
        double *value;
    } figures[] = {{"median_ns", &row->median_ns},         {"low_ns", &row->low_ns},        {"high_ns", &row->high_ns},
                   {"ceiling_share", &row->ceiling_share}, {"floor_ns", &row->floor_ns},    {"bytes", &row->bytes},
                   {"operations", &row->operations},       {"samples", &row->samples_taken}};
    for (int32_t i = 0; i < CVP_COUNT(figures); i++) {
        *figures[i].value = (double)NAN;
        if (i < wanted && *csv_text(table, index, figures[i].column))
            CVP_TRY(csv_number(table, index, figures[i].column, figures[i].value));
    }
    if (wanted > 0 && !(row->median_ns > 0 && isfinite(row->median_ns)))
        return cvp_fail(CVP_BAD_ARGUMENT, "a pass needs a median_ns above 0, not '%.40s'",
                        csv_text(table, index, "median_ns"));
    return cvp_ok();
}

/* They are a remark, so what is no count is passed over. */
static repeat_tally read_repeats(const csv_table *table, int64_t index) {
    double made = 0, failed = 0;
    const bool are_counts = csv_number(table, index, "repeats", &made).code == CVP_OK &&
                            csv_number(table, index, "repeats_failed", &failed).code == CVP_OK && failed >= 0 &&
                            failed <= made && made <= INT32_MAX;
    return are_counts ? (repeat_tally){(int32_t)made, (int32_t)failed} : (repeat_tally){0};
}

static cvp_status read_row(stored_run *run, table_id id, uint32_t parts, int64_t index) {
    const csv_table *table = &run->tables[id].cells;
    stored_row *row = &run->tables[id].rows[index];
    row->line = cvp_csv_row(table, index).line;
    CVP_TRY(read_names(run, table, index, row));
    if (table_specs[id].kind == OF_RATIOS)
        return read_figures(table, index, 1, row);
    if (!*row->backend)
        return cvp_fail(CVP_BAD_ARGUMENT, "backend is empty");
    const bool is_timed = table_specs[id].kind == OF_TIMES;
    const char *said = csv_text(table, index, "verdict");
    if (is_timed && !*said)
        said = verdict_name(*csv_text(table, index, "median_ns") ? VERDICT_PASS : VERDICT_SKIPPED);
    CVP_TRY(read_verdict(run, said, row));
    if (is_fault(row->verdict) && *csv_text(table, index, "repeats"))
        row->again = read_repeats(table, index);
    const int32_t figures = parts & STORED_ONLY_MEDIANS ? 1 : INT32_MAX;
    return read_figures(table, index, is_timed && row->verdict == VERDICT_PASS ? figures : 0, row);
}

static cvp_status read_sample(stored_run *run, int64_t index) {
    const csv_table *table = &run->sampled.cells;
    CVP_TRY(csv_number(table, index, "ns", &run->samples[index]));
    if (!(run->samples[index] >= 0 && isfinite(run->samples[index])))
        return cvp_fail(CVP_BAD_ARGUMENT, "ns is '%.40s', which is not a time", csv_text(table, index, "ns"));
    return cvp_ok();
}

/* Sorts the samples, which are in the file's order, by their row of bench.csv. Those without a row are dropped. */
static void attach_samples(stored_run *run) {
    const csv_table *table = &run->sampled.cells;
    const int64_t count = run->sampled.count;
    const bool by_variant = csv_cell(table, -1, "variant") != NULL;
    text_pool keys = {0};
    int64_t *numbers = allocate(count, sizeof(int64_t));
    for (int64_t i = 0; i < count; i++)
        numbers[i] = row_key_number(&keys, csv_text(table, i, "case"), csv_text(table, i, "backend"),
                                    csv_text(table, i, "variant"));
    const int64_t sampled = keys.count;
    int64_t *starts = allocate(sampled + 1, sizeof(int64_t)), *counts = allocate(sampled, sizeof(int64_t));
    for (int64_t i = 0; i < count; i++)
        starts[numbers[i] + 1]++;
    for (int64_t key = 0; key < sampled; key++)
        starts[key + 1] += starts[key];
    double *sorted = allocate(count, sizeof(double));
    for (int64_t i = 0; i < count; i++)
        sorted[starts[numbers[i]] + counts[numbers[i]]++] = run->samples[i];
    for (int64_t i = 0; i < run->times.count; i++) {
        stored_row *row = &run->times.rows[i];
        const int64_t key = row_key_number(&keys, row->id, row->backend, by_variant ? row->variant : "");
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

/* A full disk or a broken copy cuts a table short, and may leave the first digits of a time in its last line. */
static int64_t count_whole_rows(stored_run *run, table_id id) {
    const csv_table *table = &run->tables[id].cells;
    if (table->rows < strtoll(run_file_value_of(&run->facts, table_specs[id].name, "rows"), NULL, 10))
        run->is_finished = false;
    return table->rows - (!run->is_finished && table->ends_within_line && table->rows > 0);
}

/* The rise over the earliest reading, wherever a spreadsheet has put that. */
static cvp_status read_ecc_errors(stored_run *run, int64_t count) {
    const csv_table *table = &run->telemetry.cells;
    double earliest = HUGE_VAL, first = 0, most = 0;
    for (int64_t row = 0; row < count; row++) {
        if (!*csv_text(table, row, "ecc_uncorrected"))
            continue;
        double seconds = 0, errors = 0;
        CVP_TRY(cvp_csv_blame(table, row, csv_number(table, row, "seconds", &seconds)));
        CVP_TRY(cvp_csv_blame(table, row, csv_number(table, row, "ecc_uncorrected", &errors)));
        if (seconds < earliest || (seconds == earliest && errors < first)) {
            earliest = seconds;
            first = errors;
        }
        most = fmax(most, errors);
    }
    run->new_ecc_errors = most - first;
    return cvp_ok();
}

static cvp_status read_rows(stored_run *run, table_id id, uint32_t parts, int64_t count) {
    stored_table *table = &run->tables[id];
    if (id == TABLE_TELEMETRY)
        return read_ecc_errors(run, count);
    if (id == TABLE_SAMPLES)
        run->samples = allocate(count, sizeof(double));
    else
        table->rows = allocate(count, sizeof(stored_row));
    for (int64_t i = 0; i < count; i++)
        CVP_TRY(cvp_csv_blame(&table->cells, i, table->rows ? read_row(run, id, parts, i) : read_sample(run, i)));
    return cvp_ok();
}

static cvp_status read_table(stored_run *run, table_id id, uint32_t parts) {
    static const char *const needed[][4] = {[OF_VERDICTS] = {"case", "backend", "verdict"},
                                            [OF_TIMES] = {"case", "backend", "median_ns"},
                                            [OF_SAMPLES] = {"case", "backend", "ns"},
                                            [OF_READINGS] = {"seconds", "ecc_uncorrected"},
                                            [OF_RATIOS] = {"case", "median_ns", "against_ns"}};
    stored_table *table = &run->tables[id];
    CVP_TRY(csv_read_columns(table->path, needed[table_specs[id].kind], &table->cells));
    const int64_t count = count_whole_rows(run, id);
    CVP_TRY(read_rows(run, id, parts, count));
    table->count = count;
    if (id == TABLE_SAMPLES)
        attach_samples(run);
    if (!(parts & STORED_ONLY_MEDIANS))
        table->digest = table_digest(&table->cells, count);
    return cvp_ok();
}

bool stored_run_has(const stored_run *run, table_id id) {
    if (has_word(run_file_value(&run->facts, "tables"), table_specs[id].name))
        return true;
    if (run_file_has_commands(&run->facts))
        return *run_file_value_of(&run->facts, table_specs[id].command, "started") != '\0';
    return run->tables[id].exists;
}

/* A file that has a table's name, but is neither in run.csv nor a table, is the user's own. */
static void take_table(stored_run *run, table_id id, uint32_t parts) {
    stored_table *table = &run->tables[id];
    table->path = table_path(run->folder, id);
    table->exists = !is_absent(table->path);
    if (!table->exists)
        return;
    const bool is_recorded = stored_run_has(run, id);
    const cvp_status status = is_recorded || is_main_table(id) ? read_table(run, id, parts) : cvp_ok();
    table->exists = is_recorded || (is_main_table(id) && status.code == CVP_OK);
    if (is_recorded && status.code != CVP_OK)
        table->status = cvp_with_code(CVP_BAD_ARGUMENT, status);
    if (!(parts & STORED_CELLS))
        csv_free_table(&table->cells);
}

cvp_status stored_run_read_more(stored_run *run, uint32_t parts) {
    if (parts & STORED_SAMPLES)
        parts |= STORED_TIMES;
    for (table_id id = 0; id < TABLE_COUNT; id++) {
        const bool is_needed = parts & 1U << id;
        if ((is_needed || parts & STORED_WHOLE) && !run->tables[id].path)
            take_table(run, id, parts);
        if (is_needed)
            CVP_TRY(run->tables[id].status);
    }
    return cvp_ok();
}

cvp_status stored_run_read(const char *folder, uint32_t parts, stored_run *run) {
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    *run = (stored_run){.folder = format_text("%.*s", (int32_t)length, folder)};
    const char *slash = strrchr(run->folder, '/');
    run->name = slash ? slash + 1 : run->folder;
    const cvp_status status = read_facts(run, parts & STORED_LOOSE);
    return status.code == CVP_OK ? stored_run_read_more(run, parts) : cvp_with_code(CVP_BAD_ARGUMENT, status);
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
    for (stored_table *table = run->tables; table < run->tables + TABLE_COUNT; table++) {
        csv_free_table(&table->cells);
        free(table->rows);
        free(table->path);
    }
    free(run->samples);
    free(run->folder);
    *run = (stored_run){0};
}
