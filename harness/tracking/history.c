#include "harness/tracking/history.h"

#include <dirent.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"

enum { MOST_READERS = 8 };

static void leave_out(history *h, const char *name, const char *reason) {
    h->left_out = grow(h->left_out, h->left_out_count, sizeof(left_out_run));
    h->left_out[h->left_out_count++] = (left_out_run){format_text("%s", name), format_text("%s", reason)};
}

/* A link such as `latest` must not count its run twice. */
static bool is_alias(const char *path, const char *folder) {
    struct stat found;
    if (lstat(path, &found) != 0 || !S_ISLNK(found.st_mode))
        return false;
    char *target = realpath(path, NULL), *home = realpath(folder, NULL);
    const char *slash = target ? strrchr(target, '/') : NULL;
    const bool is_beside = slash && home && slash[1] != '.' && (size_t)(slash - target) == strlen(home) &&
                           strncmp(target, home, strlen(home)) == 0;
    free(target);
    free(home);
    return is_beside;
}

static void add_run(history *h, const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    struct stat found;
    if ((stat(path, &found) != 0 || S_ISDIR(found.st_mode)) && !is_alias(path, folder)) {
        stored_run run;
        const cvp_status status = stored_run_read(path, 0, &run);
        if (status.code == CVP_OK && run.is_finished) {
            h->runs = grow(h->runs, h->run_count, sizeof(stored_run));
            h->runs[h->run_count++] = run;
        } else {
            leave_out(h, name, status.code == CVP_OK ? "it is unfinished" : status.message);
            stored_run_free(&run);
        }
    }
    free(path);
}

static void add_time(history *h, text_pool *keys, const char *device, const stored_row *row) {
    char *row_key = stored_row_key(row->id, row->backend, row->variant), *key = stored_row_key(row_key, device, "");
    const int64_t number = text_pool_number(keys, key);
    free(key);
    free(row_key);
    if (number == h->series_count) {
        h->series = grow(h->series, h->series_count, sizeof(history_series));
        h->series[h->series_count++] = (history_series){.device = text_pool_keep(&h->texts, device),
                                                        .id = text_pool_keep(&h->texts, row->id),
                                                        .backend = text_pool_keep(&h->texts, row->backend),
                                                        .variant = text_pool_keep(&h->texts, row->variant)};
    }
    history_series *s = &h->series[number];
    if (s->count > 0 && s->points[s->count - 1].run == h->run_count)
        return; /* a repeated row is not another night */
    s->points = grow(s->points, s->count, sizeof(history_point));
    s->points[s->count++] = (history_point){h->run_count, row->median_ns};
}

/* Threads parse a run each, and add them in order. No other rows are in memory. */
static void read_times(history *h) {
    text_pool keys = {0};
    const int32_t candidates = h->run_count;
    h->run_count = 0;
#pragma omp parallel for ordered schedule(static, 1) num_threads((int32_t)cvp_min(omp_get_max_threads(), MOST_READERS))
    for (int32_t i = 0; i < candidates; i++) {
        stored_run whole;
        const cvp_status status = stored_run_read(h->runs[i].folder, STORED_TIMES | STORED_ONLY_MEDIANS, &whole);
#pragma omp ordered
        if (status.code == CVP_OK && whole.is_finished) {
            const char *device = run_file_value(&whole.facts, "device");
            for (int64_t row = 0; row < whole.times.count; row++)
                if (whole.times.rows[row].verdict == VERDICT_PASS)
                    add_time(h, &keys, device, &whole.times.rows[row]);
            h->runs[h->run_count++] = h->runs[i];
        } else {
            leave_out(h, h->runs[i].name, status.code == CVP_OK ? "its bench.csv has lost rows" : status.message);
            stored_run_free(&h->runs[i]);
        }
        stored_run_free(&whole);
    }
    text_pool_free(&keys);
}

static int oldest_first(const void *a, const void *b) {
    return stored_run_order(a, b);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const left_out_run *)a)->name, ((const left_out_run *)b)->name);
}

cvp_status history_read(const char *folder, history *h) {
    *h = (history){0};
    char *facts = format_text("%s/run.csv", folder);
    const bool is_run = access(facts, F_OK) == 0;
    free(facts);
    if (is_run)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' is one run; a history is a folder of runs", folder);
    struct dirent **entries = NULL;
    const int32_t count = scandir(folder, &entries, NULL, NULL);
    if (count < 0)
        return cvp_with_code(CVP_BAD_ARGUMENT, io_failure("read the history", folder));
    for (int32_t i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            add_run(h, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    if (h->runs)
        qsort(h->runs, (size_t)h->run_count, sizeof(stored_run), oldest_first);
    read_times(h);
    if (h->left_out)
        qsort(h->left_out, (size_t)h->left_out_count, sizeof(left_out_run), by_name);
    return cvp_ok();
}

void history_free(history *h) {
    for (int32_t i = 0; i < h->run_count; i++)
        stored_run_free(&h->runs[i]);
    for (int64_t i = 0; i < h->series_count; i++)
        free(h->series[i].points);
    for (int32_t i = 0; i < h->left_out_count; i++) {
        free(h->left_out[i].name);
        free(h->left_out[i].reason);
    }
    free(h->runs);
    free(h->series);
    free(h->left_out);
    text_pool_free(&h->texts);
    *h = (history){0};
}
