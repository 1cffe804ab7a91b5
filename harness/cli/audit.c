#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/analysis/tune_tree.h"
#include "harness/analysis/unseen.h"
#include "harness/cli/choose.h"
#include "harness/cli/display.h"
#include "harness/cli/probe.h"
#include "harness/engine/backend.h"
#include "harness/engine/host_platform.h"
#include "harness/engine/memory.h"
#include "harness/io/csv.h"
#include "harness/io/paths.h"

enum { MOST_CONTENDERS = 4, MOST_SHOWN = 5 };
static const double CONTENDS_WITHIN = 1.15, STEP_ALLOWED = 1.35;

/* The dispatch's time on a case beside another: the best variant's, or its own one step earlier. */
typedef struct comparison {
    case_id id;
    char against[NAME_SIZE];
    double ns, against_ns, ratio;
} comparison;

typedef struct step {
    case_id series;
    const char *axis;
    double position, ns;
} step;

typedef struct audit {
    const options *options;
    case_list cases;
    probe probe;
    step *steps;
    comparison *rows;
    int64_t step_count, count, untimed;
    char *path;
    FILE *stream; /* gets each row at once, so that an interrupted run leaves its rows */
    bool missed;
} audit;

static const char HEADER[] = "case,median_ns,against,against_ns,ratio\n";

static void put_row(FILE *stream, const comparison *row) {
    csv_row line = {.stream = stream};
    csv_put_text(&line, row->id.text);
    csv_put_number(&line, round(row->ns), 17);
    csv_put_text(&line, row->against);
    csv_put_number(&line, round(row->against_ns), 17);
    csv_put_number(&line, row->ratio, 4);
    csv_end_row(&line);
}

static void add_row(audit *a, case_id id, double ns, const char *against, double against_ns) {
    a->rows = grow(a->rows, a->count, sizeof(comparison));
    comparison *row = &a->rows[a->count++];
    *row = (comparison){.id = id, .ns = ns, .against_ns = against_ns, .ratio = ns / against_ns};
    append_text(row->against, sizeof row->against, "%s", against);
    put_row(a->stream, row);
}

/* The fastest named variant after `previous` (NULL: of all), or NULL. */
static const probed *next_fastest(const probe *p, const probed *previous) {
    const probed *found = NULL;
    for (const probed *row = p->results; row < p->results + p->count; row++) {
        const bool is_later =
            !previous || row->ns.value > previous->ns.value || (row->ns.value == previous->ns.value && row > previous);
        if (is_later && row->ns.value > 0 && is_choice(row->variant) && (!found || row->ns.value < found->ns.value))
            found = row;
    }
    return found;
}

static double dispatched_ns(const probe *p) {
    const probed *row = probe_result(p, AUTO_VARIANT);
    return row ? row->ns.value : 0;
}

/* The least of many rough medians is too low, so the first round only names the contenders. */
static cvp_status try_shape(audit *a, const test_case *c) {
    CVP_TRY(probe_case(&a->probe, c, NULL));
    shortlist finalists = {0};
    shortlist_add(&finalists, AUTO_VARIANT);
    const probed *leader = next_fastest(&a->probe, NULL);
    for (const probed *row = leader;
         row && finalists.count <= MOST_CONTENDERS && row->ns.value <= CONTENDS_WITHIN * leader->ns.value;
         row = next_fastest(&a->probe, row))
        shortlist_add(&finalists, row->variant);
    if (leader)
        CVP_TRY(probe_case(&a->probe, c, &finalists));
    const probed *best = next_fastest(&a->probe, NULL);
    if (best && dispatched_ns(&a->probe) > 0)
        add_row(a, case_format(c), dispatched_ns(&a->probe), best->variant, best->ns.value);
    else
        a->untimed++;
    return cvp_ok();
}

static step step_of(const test_case *c) {
    const char *axis = c->suite->sweep_axis;
    return (step){case_format_without(c, axis), axis, case_real(c, axis), 0};
}

/* The cases come in the order of `by_series`. */
static cvp_status try_step(audit *a, const test_case *c) {
    shortlist only = {0};
    shortlist_add(&only, AUTO_VARIANT);
    CVP_TRY(probe_case(&a->probe, c, &only));
    step now = step_of(c);
    now.ns = dispatched_ns(&a->probe);
    if (!(now.ns > 0)) {
        a->untimed++;
        return cvp_ok();
    }
    const step *last = a->step_count > 0 ? &a->steps[a->step_count - 1] : NULL;
    if (last && strcmp(last->series.text, now.series.text) == 0) {
        case_id id = now.series;
        short_text before = {""};
        append_text(id.text, sizeof id.text, "/%s=%.10g", now.axis, now.position);
        append_text(before.text, sizeof before.text, "%s=%.10g", now.axis, last->position);
        add_row(a, id, now.ns, before.text, last->ns);
    }
    a->steps = grow(a->steps, a->step_count, sizeof(step));
    a->steps[a->step_count++] = now;
    return cvp_ok();
}

static int by_falling_ratio(const void *left, const void *right) {
    const comparison *a = left, *b = right;
    return (a->ratio < b->ratio) - (a->ratio > b->ratio);
}

/* Sorts the rows from `first` to before `end`, of which there is at least one. */
static void print_worst(audit *a, int64_t first, int64_t end) {
    qsort(a->rows + first, (size_t)(end - first), sizeof(comparison), by_falling_ratio);
    for (const comparison *row = a->rows + first; row < a->rows + cvp_min(end, first + MOST_SHOWN); row++)
        printf("  %+6.1f%%  %s: %s, against %s for %s\n", 100 * (row->ratio - 1), row->id.text,
               duration_text(row->ns).text, duration_text(row->against_ns).text, row->against);
}

static void report_shapes(audit *a) {
    if (a->count == 0)
        return;
    /* The dispatch runs one of the variants, so a ratio below 1 is noise, and must not offset a real loss. */
    regret_summary summary = {0};
    for (int64_t i = 0; i < a->count; i++)
        regret_add(&summary, fmax(log(a->rows[i].ratio), 0));
    printf("The dispatch's time over the best variant's, on %" PRId64 " unseen shapes:\n"
           "  geometric mean %.3f (allowed: %.2f)\n  worst          %.3f (allowed: %.2f; %" PRId64 " beyond)\n"
           "The worst cases:\n",
           a->count, regret_mean_ratio(&summary), MEAN_RATIO_ALLOWED, exp(summary.worst_log), WORST_RATIO_ALLOWED,
           summary.large);
    print_worst(a, 0, a->count);
    a->missed = regret_mean_ratio(&summary) > MEAN_RATIO_ALLOWED || summary.large > 0;
}

static int by_series(const void *left, const void *right) {
    const step a = step_of(left), b = step_of(right);
    const int order = strcmp(a.series.text, b.series.text);
    return order != 0 ? order : (a.position > b.position) - (a.position < b.position);
}

static void report_steps(audit *a) {
    for (int64_t i = 0, end = 0; i < a->step_count; i++) {
        const int64_t first = end;
        for (; i + 1 < a->step_count && strcmp(a->steps[i + 1].series.text, a->steps[i].series.text) == 0; i++)
            end++;
        if (end == first)
            continue;
        printf("The largest of %" PRId64 " steps along %s (allowed: %+.0f%%):\n", end - first, a->steps[i].axis,
               100 * (STEP_ALLOWED - 1));
        print_worst(a, first, end);
        a->missed |= a->rows[first].ratio > STEP_ALLOWED;
    }
}

/* Replaces the rows in the order measured with those in the report's order. */
static cvp_status rewrite_rows(const audit *a) {
    new_file file;
    CVP_TRY(new_file_open(&file, a->path));
    fputs(HEADER, file.stream);
    for (int64_t i = 0; i < a->count; i++)
        put_row(file.stream, &a->rows[i]);
    CVP_TRY(new_file_commit(&file));
    printf("Results in %s\n", a->path);
    return cvp_ok();
}

static cvp_status choose(audit *a) {
    const options *o = a->options;
    if (!o->given[OPTION_STEPS])
        return draw_unseen((uint32_t)option_number(o, OPTION_SEED, 0), (int64_t)option_number(o, OPTION_SHAPES, 200),
                           o->words, o->word_count, &a->cases);
    if (o->word_count == 0 || o->given[OPTION_SHAPES])
        return cvp_fail(CVP_BAD_ARGUMENT, "--steps needs a filter, and takes no --shapes");
    CVP_TRY(choose_cases(o, "sweep", &a->cases));
    for (const test_case *c = a->cases.cases; c < a->cases.cases + a->cases.count; c++)
        if (!c->suite->sweep_axis || !case_has(c, c->suite->sweep_axis))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s has no axis to step along", case_format(c).text);
    if (a->cases.count > 0)
        qsort(a->cases.cases, (size_t)a->cases.count, sizeof(test_case), by_series);
    return cvp_ok();
}

static cvp_status conduct(audit *a, char **folder) {
    const bool by_steps = a->options->given[OPTION_STEPS] != NULL;
    CVP_TRY(choose(a));
    CVP_TRY(probe_open(&a->probe, a->options, 0.005));
    CVP_TRY(open_out_folder(a->options, folder));
    a->path = format_text("%s/%s.csv", *folder, by_steps ? "steps" : "audit");
    a->stream = fopen(a->path, "wbe");
    if (!a->stream || fputs(HEADER, a->stream) < 0 || fflush(a->stream) != 0)
        return io_failure("write", a->path);
    const double started = monotonic_seconds();
    for (int64_t i = 0; i < a->cases.count; i++) {
        progress_show(i, a->cases.count, monotonic_seconds() - started, case_format(&a->cases.cases[i]).text);
        CVP_TRY((by_steps ? try_step : try_shape)(a, &a->cases.cases[i]));
        if (fflush(a->stream) != 0)
            return io_failure("write", a->path);
    }
    progress_clear();
    (by_steps ? report_steps : report_shapes)(a);
    CVP_TRY(rewrite_rows(a));
    if (a->count == 0)
        return cvp_fail(CVP_IO_ERROR, "nothing was compared: that takes %s",
                        by_steps ? "two positions in a series" : "a backend with named variants");
    if (a->probe.skips > 0)
        return cvp_fail(CVP_IO_ERROR, "some cases were skipped, and a skip is not a pass");
    if (a->untimed > 0)
        return cvp_fail(CVP_IO_ERROR, "%" PRId64 " of %" PRId64 " cases gave no times to compare", a->untimed,
                        a->cases.count);
    return probe_close(&a->probe);
}

static exit_code run(const options *o) {
    audit a = {.options = o};
    char *folder = NULL;
    const exit_code code = conclude(conduct(&a, &folder));
    probe_close(&a.probe);
    if (a.stream)
        fclose(a.stream);
    free(a.path);
    free(a.steps);
    free(a.cases.cases);
    free(a.rows);
    free(folder);
    return a.missed || a.probe.faults > 0 ? EXIT_FAULT : code;
}

const command audit_command = {
    .name = "audit",
    .operands = " [KEY=VALUE... | --steps FILTER...]",
    .summary = "Measure how near the dispatch comes to the best variant, or look for cliffs in its time",
    .details = "Draws shapes that the default sweep lacks; KEY=VALUE fixes a parameter in all of them. Writes\n"
               "audit.csv, and exits with 1 if the dispatch loses over 5% in the geometric mean, or 25% on a shape.\n"
               "With --steps it times the dispatch alone along each series, writes steps.csv, and exits with 1 if\n"
               "a position costs over 35% more than the one before.\n" FILTER_HELP,
    .takes = PROBE_OPTIONS | TAKES(OPTION_TABLE) | TAKES(OPTION_SEED) | TAKES(OPTION_SHAPES) | TAKES(OPTION_STEPS),
    .run = run,
};
