#include "harness/tracking/trend.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/duration.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/options.h"
#include "harness/cli/common/tracking.h"
#include "harness/formats/csv.h"
#include "harness/results/set_aside.h"
#include "harness/tracking/id_filter.h"

enum { MOST_SHOWN = 20 }; /* for one run */

static int by_run(const void *left, const void *right) {
    const change_point *a = left, *b = right;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    if (a->previous_run != b->previous_run)
        return a->previous_run > b->previous_run ? -1 : 1;
    if (a->ratio != b->ratio)
        return a->ratio > b->ratio ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

static void write_csv(FILE *stream, const history *h, const trend *t, bool in_full) {
    fprintf(stream, "case,backend,run,ratio%s\n", in_full ? ",variant,device,before_ns,after_ns,changed" : "");
    for (int64_t i = 0; i < t->count; i++) {
        const change_point *change = &t->changes[i];
        const history_series *s = &h->series[change->series];
        csv_row row = {.stream = stream};
        csv_put_text(&row, s->id);
        csv_put_text(&row, s->backend);
        csv_put_text(&row, h->runs[change->run].name);
        csv_put_number(&row, change->ratio, 5);
        if (in_full) {
            short_text keys = {""};
            for (int32_t k = 0; k < change->environment.count; k++)
                append_text(keys.text, sizeof keys.text, "%s%s", k ? " " : "", change->environment.items[k].key);
            csv_put_text(&row, s->variant);
            csv_put_text(&row, s->device);
            csv_put_number(&row, round(change->before_ns), 17);
            csv_put_number(&row, round(change->after_ns), 17);
            csv_put_text(&row, keys.text);
        }
        csv_end_row(&row);
    }
}

static cvp_status write_file(const char *folder, const history *h, const trend *t) {
    CVP_TRY(refuse_foreign_file_in(folder, "trend.csv", "before_ns"));
    CVP_TRY(make_folder(folder));
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    write_csv(stream, h, t, true);
    fclose(stream);
    set_aside earlier = {.folder = folder, .label = "trend"};
    const cvp_status status = set_aside_write(&earlier, "trend.csv", text);
    set_aside_close(&earlier);
    free(text);
    return status;
}

/* Changes between the same two runs, which share their environment. */
static void print_group(const history *h, const change_point *changes, int64_t count) {
    const stored_run *run = &h->runs[changes->run];
    const char *device = run_file_value(&run->facts, "device");
    print_line(stdout, "%s (%s%s%s), after %s", run->name, run_file_value(&run->facts, "started"), *device ? ", " : "",
               device, h->runs[changes->previous_run].name);
    print_environment(stdout, &changes->environment);
    for (const change_point *change = changes; change < changes + cvp_min(count, MOST_SHOWN); change++) {
        const history_series *s = &h->series[change->series];
        print_line(stdout, "  %s %6.3f %9s -> %-9s %s  %s %s", change->ratio > 1 ? "slower" : "faster", change->ratio,
                   duration_text(change->before_ns).text, duration_text(change->after_ns).text, s->id, s->backend,
                   s->variant);
    }
    if (count > MOST_SHOWN)
        printf("  and %" PRId64 " more, which --csv lists\n", count - MOST_SHOWN);
    putchar('\n');
}

static void print_changes(const history *h, const trend *t) {
    for (int64_t first = 0, end = 0; first < t->count; first = end) {
        const change_point *lead = &t->changes[first];
        while (end < t->count && t->changes[end].run == lead->run && t->changes[end].previous_run == lead->previous_run)
            end++;
        print_group(h, lead, end - first);
    }
}

static cvp_status choose_series(const options *o, const history *h, id_filter *chosen) {
    text_pool filters = {0}, ids = {0};
    cvp_status status = gather_filters(o, 1, &filters);
    for (int64_t i = 0; i < h->series_count; i++)
        text_pool_number(&ids, h->series[i].id);
    canonicalise_filters(&filters, &ids);
    const char *const *texts = (const char *const *)filters.texts;
    *chosen = id_filter_of(texts, (int32_t)filters.count);
    for (int64_t i = 0; i < ids.count; i++)
        id_filter_accepts(chosen, ids.texts[i]);
    const int32_t idle = first_idle_filter(chosen, texts, (int32_t)filters.count);
    if (status.code == CVP_OK && idle >= 0)
        status = idle_filter_failure(texts[idle], "the history");
    text_pool_free(&ids);
    text_pool_free(&filters);
    return status;
}

static exit_code show(const options *o, const history *h, id_filter *chosen) {
    /* Of all series, since together they tell a bad night from a change. */
    trend t = trend_of(h);
    const int64_t found = t.count;
    t.count = 0;
    for (int64_t i = 0; i < found; i++)
        if (id_filter_accepts(chosen, h->series[t.changes[i].series].id))
            t.changes[t.count++] = t.changes[i];
    if (t.count > 0)
        qsort(t.changes, (size_t)t.count, sizeof(change_point), by_run);
    int64_t open = 0;
    for (int64_t i = 0; i < t.count; i++)
        open += t.changes[i].is_open;
    if (o->given[OPTION_CSV]) {
        write_csv(stdout, h, &t, false);
    } else {
        print_changes(h, &t);
        printf("runs: %d, series: %" PRId64 ", changes: %" PRId64 ", open slowdowns: %" PRId64 "\n", h->run_count,
               h->series_count, t.count, open);
    }
    cvp_status status = flush_output();
    if (t.judged < h->series_count)
        fprintf(stderr, "cvparity: %" PRId64 " of %" PRId64 " series have under %d runs, too few to show a change\n",
                h->series_count - t.judged, h->series_count, FEWEST_TREND_RUNS);
    if (status.code == CVP_OK && o->given[OPTION_OUT])
        status = write_file(o->given[OPTION_OUT], h, &t);
    trend_free(&t);
    return status.code != CVP_OK ? conclude(status) : open > 0 ? EXIT_FAULT : EXIT_WELL;
}

static exit_code run(const options *o) {
    if (o->word_count == 0)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "trend needs one folder of runs: cvparity trend HISTORY"));
    history h;
    cvp_status status = read_history_aloud(o->words[0], &h);
    if (status.code == CVP_OK && h.series_count == 0)
        status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds no finished run with times", o->words[0]);
    id_filter chosen = {0};
    if (status.code == CVP_OK)
        status = choose_series(o, &h, &chosen);
    const exit_code code = status.code == CVP_OK ? show(o, &h, &chosen) : conclude(status);
    id_filter_free(&chosen);
    history_free(&h);
    return code;
}

const command trend_command = {
    .name = "trend",
    .operands = " HISTORY [FILTER...]",
    .summary = "Find the runs at which cases changed their speed",
    .details =
        "HISTORY is a folder of runs. A change counts once three runs agree on it. Exits with 1 if a slowdown of\n"
        "the last 30 runs is still open.\n" STORED_FILTER_HELP,
    .takes = TAKES(OPTION_CASES) | TAKES(OPTION_CSV),
    .help = {[OPTION_CSV] = "print case,backend,run,ratio, where run is the first after the change",
             [OPTION_OUT] = "also write trend.csv there"},
    .run = run,
};
