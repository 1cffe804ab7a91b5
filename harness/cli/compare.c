#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/duration.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/options.h"
#include "harness/cli/common/tracking.h"
#include "harness/formats/csv.h"
#include "harness/results/set_aside.h"
#include "harness/tracking/comparison.h"
#include "harness/tracking/spread.h"

enum { MOST_SHOWN = 30, RATIO_DIGITS = 5 }; /* shown for one verdict */

#define TABLE_MARK "old_ns"

static void write_csv(FILE *stream, const comparison *c, bool in_full) {
    fprintf(stream, "case,backend,verdict,ratio,variant,low,high%s\n", in_full ? ",old_ns,new_ns,spread,detail" : "");
    for (int64_t i = 0; i < c->count; i++) {
        const compared_case *one = &c->cases[i];
        csv_row row = {.stream = stream};
        csv_put_text(&row, one->id);
        csv_put_text(&row, one->backend);
        csv_put_text(&row, compared_name(one->verdict));
        csv_put_number(&row, one->ratio, RATIO_DIGITS);
        csv_put_text(&row, one->variant);
        csv_put_number(&row, one->low, RATIO_DIGITS);
        csv_put_number(&row, one->high, RATIO_DIGITS);
        if (in_full) {
            csv_put_number(&row, one->old_ns, 15);
            csv_put_number(&row, one->new_ns, 15);
            csv_put_number(&row, one->spread, 3);
            csv_put_text(&row, one->detail);
        }
        csv_end_row(&row);
    }
}

static void write_table(FILE *stream, const comparison *c) {
    write_csv(stream, c, true);
}

static void write_slower_ids(FILE *stream, const comparison *c) {
    text_pool ids = {0};
    for (int64_t i = 0; i < c->count; i++)
        if (c->cases[i].verdict == COMPARED_SLOWER)
            text_pool_number(&ids, c->cases[i].id);
    for (int64_t i = 0; i < ids.count; i++)
        print_line(stream, "%s", ids.texts[i]);
    text_pool_free(&ids);
}

/* A list of ids has no mark of its own, so the table beside it vouches for it. */
static cvp_status check_out_folder(const options *o) {
    char *table = format_text("%s/compare.csv", o->given[OPTION_OUT]),
         *list = format_text("%s/slower.txt", o->given[OPTION_OUT]);
    cvp_status status = refuse_foreign_file(table, TABLE_MARK);
    if (access(list, F_OK) == 0 && access(table, F_OK) != 0)
        status = foreign_file_failure(list);
    if (o->given[OPTION_CASES] && is_same_file(o->given[OPTION_CASES], list))
        status = cvp_fail(CVP_BAD_ARGUMENT, "--out would replace the input '%s'; choose another", list);
    free(table);
    free(list);
    return status;
}

static cvp_status write_files(const char *folder, const comparison *c) {
    static const struct {
        const char *name;
        void (*write)(FILE *stream, const comparison *c);
    } files[] = {{"compare.csv", write_table}, {"slower.txt", write_slower_ids}};
    set_aside earlier = {.folder = folder, .label = "compare"};
    cvp_status status = make_folder(folder);
    for (int32_t i = 0; i < CVP_COUNT(files) && status.code == CVP_OK; i++) {
        char *text = NULL;
        size_t size = 0;
        FILE *stream = text_stream(&text, &size);
        files[i].write(stream, c);
        fclose(stream);
        status = set_aside_write(&earlier, files[i].name, text);
        free(text);
    }
    set_aside_close(&earlier);
    return status;
}

static void print_case(const compared_case *one) {
    short_text figures = {""};
    if (!isnan(one->ratio))
        append_text(figures.text, sizeof figures.text, "%6.3f (%.3g to %.3g) %9s -> %s", one->ratio, one->low,
                    one->high, duration_text(one->old_ns).text, duration_text(one->new_ns).text);
    print_line(stdout, "%-7s %-44s %s  %s%s%s", compared_name(one->verdict), figures.text, one->id, one->backend,
               *one->variant ? " " : "", one->variant);
    if (*one->detail)
        print_line(stdout, "%53s%s", "", one->detail);
}

static void print_cases(const comparison *c) {
    int64_t first = 0;
    for (compared_verdict v = 0; v < COMPARED_SAME; first += c->counts[v++]) {
        for (int64_t i = 0; i < cvp_min(c->counts[v], MOST_SHOWN); i++)
            print_case(&c->cases[first + i]);
        if (c->counts[v] > MOST_SHOWN)
            printf("%-7s and %" PRId64 " more, which --csv lists\n", compared_name(v), c->counts[v] - MOST_SHOWN);
    }
    if (first > 0)
        putchar('\n');
}

static void print_summary(FILE *stream, const comparison_request *request, const comparison *c) {
    print_line(stream, "%s -> %s%s", request->old_run->folder, request->new_run->folder,
               c->environment.count ? "" : ", in the same environment");
    print_environment(stream, &c->environment);
    if (c->from_history > 0)
        fprintf(stream, "  times judged by their spread in the history: %" PRId64 "\n", c->from_history);
    if (c->timed > c->from_history)
        fprintf(stream, "  times judged by a spread of %g%%: %" PRId64 "\n", 100 * request->noise,
                c->timed - c->from_history);
    if (c->checked > 0)
        fprintf(stream, "  cases whose checks were compared: %" PRId64 "\n", c->checked);
    for (int64_t i = 0; i < c->shifts.count; i++)
        print_line(stream, "  %s, over %" PRId64 " cases of %s", shift_text(&c->shifts.items[i]).text,
                   c->shifts.items[i].cases, c->shifts.items[i].backend);
    const char *separator = "";
    for (compared_verdict v = 0; v < COMPARED_COUNT; v++)
        if (c->counts[v] > 0) {
            fprintf(stream, "%s%" PRId64 " %s", separator, c->counts[v], compared_name(v));
            separator = ", ";
        }
    if (c->count > 0)
        fputc('\n', stream);
}

/* The exit code is about cases, so it can be 0 for a run that fails outside the filters, or for no case's fault. */
static void warn_of_failure(const stored_run *run) {
    const run_verdict judged = judge_run(run, (verdict_request){0});
    if (judged.outcome <= RUN_INCOMPLETE)
        return;
    char *headline = verdict_headline(&judged);
    print_line(stderr, "cvparity: warning: '%s' is %s", run->folder, headline);
    free(headline);
}

static void print_warnings(const comparison_request *request, const comparison *c) {
    const stored_run *const runs[] = {request->old_run, request->new_run};
    if (c->devices_differ)
        print_line(stderr, "cvparity: WARNING: DIFFERENT GPU MODELS, %s and %s: the ratios compare cards, not builds",
                   run_file_value(&runs[0]->facts, "device"), run_file_value(&runs[1]->facts, "device"));
    for (int32_t i = 0; i < CVP_COUNT(runs); i++) {
        const cvp_status integrity = compared_integrity(runs[i]);
        if (!runs[i]->is_finished)
            print_line(stderr, "cvparity: warning: '%s' is unfinished", runs[i]->folder);
        if (integrity.code != CVP_OK)
            print_line(stderr, "cvparity: warning: %s", integrity.message);
    }
    if (runs[0]->checks.count > 0 && !runs[1]->checks.exists)
        print_line(stderr, "cvparity: warning: '%s' has no check.csv, so checks were not compared", runs[1]->folder);
    if (request->history && c->timed > 0 && c->from_history == 0)
        fprintf(stderr, "cvparity: warning: no case has %d earlier runs on this card in the history\n",
                FEWEST_SPREAD_RUNS);
    if (c->idle_filter)
        print_line(stderr, "cvparity: warning: '%s' selects no case of either run", c->idle_filter);
    warn_of_failure(request->new_run);
    if (c->timed + c->checked == 0)
        fputs("cvparity: no times or checks were compared\n", stderr);
}

static cvp_status show(const options *o, const comparison_request *request, const comparison *c) {
    if (c->idle_filter && c->count + c->checked == 0)
        return idle_filter_failure(c->idle_filter, "either run");
    if (o->given[OPTION_CSV])
        write_csv(stdout, c, false);
    else
        print_cases(c);
    FILE *prose = o->given[OPTION_CSV] ? stderr : stdout;
    if (request->history)
        print_troubles(prose, request->history, true);
    print_summary(prose, request, c);
    CVP_TRY(flush_output());
    print_warnings(request, c);
    return o->given[OPTION_OUT] ? write_files(o->given[OPTION_OUT], c) : cvp_ok();
}

typedef struct inputs {
    stored_run old_run, new_run;
    history history;
    text_pool filters;
} inputs;

static cvp_status read_inputs(const options *o, inputs *in) {
    if (o->word_count < 2)
        return cvp_fail(CVP_BAD_ARGUMENT, "compare needs two runs: cvparity compare OLD NEW");
    if (o->given[OPTION_OUT])
        CVP_TRY(check_out_folder(o));
    CVP_TRY(gather_filters(o, 2, &in->filters));
    CVP_TRY(stored_run_read(o->words[0], STORED_CHECKS | STORED_SAMPLES, &in->old_run));
    CVP_TRY(stored_run_read(o->words[1], STORED_WHOLE | STORED_CHECKS | STORED_SAMPLES, &in->new_run));
    text_pool ids = {0};
    const stored_table *const tables[] = {&in->old_run.checks, &in->old_run.times, &in->new_run.checks,
                                          &in->new_run.times};
    for (int32_t t = 0; t < CVP_COUNT(tables) && in->filters.count > 0; t++)
        for (int64_t row = 0; row < tables[t]->count; row++)
            text_pool_number(&ids, tables[t]->rows[row].id);
    canonicalise_filters(&in->filters, &ids);
    text_pool_free(&ids);
    if (!o->given[OPTION_HISTORY])
        return cvp_ok();
    CVP_TRY(read_history_aloud(o->given[OPTION_HISTORY], &in->new_run, &in->history));
    id_filter chosen = id_filter_of((const char *const *)in->filters.texts, (int32_t)in->filters.count);
    keep_troubles(&in->history, &chosen);
    id_filter_free(&chosen);
    return cvp_ok();
}

static exit_code judge(const options *o, const inputs *in) {
    const comparison_request request = {.old_run = &in->old_run,
                                        .new_run = &in->new_run,
                                        .history = o->given[OPTION_HISTORY] ? &in->history : NULL,
                                        .card = in->history.own_card,
                                        .noise = option_number(o, OPTION_NOISE, 100 * DEFAULT_NOISE) / 100,
                                        .filters = (const char *const *)in->filters.texts,
                                        .filter_count = (int32_t)in->filters.count};
    comparison c = compare_runs(&request);
    exit_code found = c.is_conclusive ? EXIT_WELL : EXIT_INCOMPLETE;
    if (bad_count(&c) > 0 || *standing_tally(&in->history, -1).text)
        found = EXIT_FAULT;
    const cvp_status status = show(o, &request, &c);
    comparison_free(&c);
    return status.code == CVP_OK ? found : conclude(status);
}

static exit_code run(const options *o) {
    inputs in = {0};
    const cvp_status status = read_inputs(o, &in);
    const exit_code code = status.code == CVP_OK ? judge(o, &in) : conclude(status);
    text_pool_free(&in.filters);
    history_free(&in.history);
    stored_run_free(&in.new_run);
    stored_run_free(&in.old_run);
    return code;
}

const command compare_command = {
    .name = "compare",
    .operands = " OLD NEW [FILTER...]",
    .summary = "Compare two runs, case by case",
    .details =
        "A case is broken, failing, slower, missing, unclear, faster, fixed, new or same; ratios are NEW / OLD.\n"
        "Exits with 1 on the first four, or if a failure or loss stands on NEW's card in --history. Otherwise it\n"
        "exits with 3 if NEW is unfinished or damaged, or nothing was compared.\n" STORED_FILTER_HELP,
    .takes = TAKES(OPTION_HISTORY) | TAKES(OPTION_NOISE) | TAKES(OPTION_CASES) | TAKES(OPTION_CSV),
    .help = {[OPTION_CSV] = "print case,backend,verdict,ratio,variant,low,high",
             [OPTION_OUT] = "also write compare.csv there, and slower.txt, which suits --cases"},
    .run = run,
};
