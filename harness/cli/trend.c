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
#include "harness/report/wording.h"
#include "harness/results/set_aside.h"
#include "harness/tracking/fleet.h"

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

static short_text changed_keys(const environment_changes *changes) {
    short_text keys = {""};
    for (int32_t i = 0; i < changes->count; i++)
        append_text(keys.text, sizeof keys.text, "%s%s", i ? " " : "", changes->items[i].key);
    return keys;
}

static void write_csv(FILE *stream, const history *h, const trend *t, bool in_full) {
    fprintf(stream, "case,backend,run,ratio%s\n", in_full ? ",variant,device,before_ns,after_ns,changed,card" : "");
    for (int64_t i = 0; i < t->count; i++) {
        const change_point *change = &t->changes[i];
        const history_series *s = &h->series[change->series];
        csv_row row = {.stream = stream};
        csv_put_text(&row, s->id);
        csv_put_text(&row, s->backend);
        csv_put_text(&row, h->runs[change->run].name);
        csv_put_number(&row, change->ratio, 5);
        if (in_full) {
            csv_put_text(&row, s->variant);
            csv_put_text(&row, h->cards[s->card].model);
            csv_put_number(&row, round(change->before_ns), 17);
            csv_put_number(&row, round(change->after_ns), 17);
            csv_put_text(&row, changed_keys(&change->environment).text);
            csv_put_text(&row, h->cards[s->card].name);
        }
        csv_end_row(&row);
    }
}

static void write_troubles(FILE *stream, const history *h) {
    fputs("case,backend,state,first_run,last_run,end_run,card,driver,changed,command,variant,mode,detail,accepted,"
          "steadiness\n",
          stream);
    for (trouble_group g = next_group(h, NULL); g.count > 0; g = next_group(h, &g)) {
        const short_text keys = changed_keys(&g.environment);
        const char *driver = run_file_value(&h->runs[g.run].facts, "driver");
        for (const trouble *t = g.first; t < g.first + g.count; t++) {
            const char *const cells[] = {t->id,
                                         t->backend,
                                         trouble_name(t->state),
                                         h->runs[t->first_run].name,
                                         t->is_loss ? "" : h->runs[t->last_run].name,
                                         t->end_run < 0 ? "" : h->runs[t->end_run].name,
                                         h->cards[t->card].name,
                                         driver,
                                         keys.text,
                                         table_specs[t->table].command,
                                         t->variant,
                                         t->mode,
                                         t->detail,
                                         t->excuse,
                                         steadiness_name(t->again)};
            csv_row row = {.stream = stream};
            for (int32_t i = 0; i < CVP_COUNT(cells); i++)
                csv_put_text(&row, cells[i]);
            csv_end_row(&row);
        }
    }
}

static cvp_status write_files(const char *folder, const history *h, const trend *t) {
    CVP_TRY(refuse_foreign_file_in(folder, "trend.csv", "before_ns"));
    CVP_TRY(refuse_foreign_file_in(folder, "troubles.csv", "first_run"));
    CVP_TRY(make_folder(folder));
    char *changes = NULL, *troubles = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&changes, &size);
    write_csv(stream, h, t, true);
    fclose(stream);
    stream = text_stream(&troubles, &size);
    write_troubles(stream, h);
    fclose(stream);
    set_aside earlier = {.folder = folder, .label = "trend"};
    cvp_status status = set_aside_write(&earlier, "trend.csv", changes);
    if (status.code == CVP_OK)
        status = set_aside_write(&earlier, "troubles.csv", troubles);
    set_aside_close(&earlier);
    free(troubles);
    free(changes);
    return status;
}

/* Changes between the same two runs, which share their environment. */
static void print_group(const history *h, const change_point *changes, int64_t count) {
    const stored_run *run = &h->runs[changes->run];
    print_line(stdout, "%s (%s, %s), after %s", run->name, run_file_value(&run->facts, "started"),
               h->cards[h->standings[changes->run].card].name, h->runs[changes->previous_run].name);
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
    for (int64_t i = 0; i < h->judged_ids.count; i++)
        text_pool_number(&ids, h->judged_ids.texts[i]);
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

static void print_fleet(FILE *stream, const history *h, const fleet_summary *fleet) {
    for (const card_summary *one = fleet->cards; one < fleet->cards + fleet->count; one++)
        print_line(stream, "%-10s %s%s%s", outcome_name(one->outcome), h->cards[one->card].name,
                   *one->remarks.text ? ": " : "", one->remarks.text);
}

static exit_code exit_code_for(run_outcome worst, int64_t open_slowdowns) {
    if (worst > RUN_INCOMPLETE || open_slowdowns > 0)
        return EXIT_FAULT;
    return worst == RUN_PASSED ? EXIT_WELL : EXIT_INCOMPLETE;
}

/* The last line, which agrees with the exit code. CSV has it on standard error, unless it is a pass. */
static void print_verdict(const fleet_summary *fleet, int64_t open_slowdowns, bool is_csv) {
    const bool is_of_speed = open_slowdowns > 0 && fleet->outcome <= RUN_INCOMPLETE;
    short_text headline = is_of_speed ? (short_text){"FAILED: "} : fleet->headline;
    if (is_of_speed)
        append_text(headline.text, sizeof headline.text, "%s", counted_text(open_slowdowns, "open slowdown").text);
    if (!is_csv)
        printf("%s %s\n", is_of_speed ? "speed" : "verdicts", headline.text);
    else if (is_of_speed || fleet->outcome != RUN_PASSED)
        fprintf(stderr, "cvparity: %s\n", headline.text);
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
    if (t.judged < h->series_count)
        fprintf(stderr, "cvparity: %" PRId64 " of %" PRId64 " series have under %d runs, too few to show a change\n",
                h->series_count - t.judged, h->series_count, FEWEST_TREND_RUNS);
    fleet_summary fleet = summarise_fleet(h);
    if (o->given[OPTION_CSV]) {
        write_csv(stdout, h, &t, false);
    } else {
        print_changes(h, &t);
        print_troubles(stdout, h, false);
        print_fleet(stdout, h, &fleet);
        printf("runs: %d, series: %" PRId64 ", changes: %" PRId64 ", open slowdowns: %" PRId64 "\n", h->run_count,
               h->series_count, t.count, open);
    }
    print_verdict(&fleet, open, o->given[OPTION_CSV]);
    const exit_code found_code = exit_code_for(fleet.outcome, open);
    fleet_summary_free(&fleet);
    cvp_status status = flush_output();
    if (status.code == CVP_OK && o->given[OPTION_OUT])
        status = write_files(o->given[OPTION_OUT], h, &t);
    trend_free(&t);
    return status.code != CVP_OK ? conclude(status) : found_code;
}

static exit_code run(const options *o) {
    if (o->word_count == 0)
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "trend needs one folder of runs: cvparity trend HISTORY"));
    history h;
    cvp_status status = read_history_aloud(o->words[0], NULL, &h);
    if (status.code == CVP_OK && h.run_count == 0)
        status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds no finished run", o->words[0]);
    id_filter chosen = {0};
    if (status.code == CVP_OK)
        status = choose_series(o, &h, &chosen);
    if (status.code == CVP_OK)
        keep_troubles(&h, &chosen);
    const exit_code code = status.code == CVP_OK ? show(o, &h, &chosen) : conclude(status);
    id_filter_free(&chosen);
    history_free(&h);
    return code;
}

const command trend_command = {
    .name = "trend",
    .operands = " HISTORY [FILTER...]",
    .summary = "Find the runs at which cases broke or changed their speed",
    .details =
        "HISTORY is a folder of runs, of any number of cards. A change of speed counts once three runs agree on it.\n"
        "Exits with 1 if a failure or a loss of coverage stands on any card, or a slowdown of the last 30 runs is\n"
        "still open; otherwise with 3 if a card's newest run is incomplete.\n" STORED_FILTER_HELP,
    .takes = TAKES(OPTION_CASES) | TAKES(OPTION_CSV),
    .help = {[OPTION_CSV] = "print case,backend,run,ratio, where run is the first after the change",
             [OPTION_OUT] = "also write trend.csv and troubles.csv there"},
    .run = run,
};
