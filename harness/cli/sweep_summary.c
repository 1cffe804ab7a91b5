#include "harness/cli/sweep_summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/duration.h"
#include "harness/base/memory.h"
#include "harness/cli/common/display.h"
#include "harness/report/figures/svg.h"
#include "harness/report/figures/sweep_plot.h"
#include "harness/results/run_file.h"
#include "harness/results/set_aside.h"
#include "harness/results/stored_run.h"

/* Of each axis, in a figure; sweep.csv has the rest. */
enum { MOST_SERIES = 24 };

static void print_cost(const sweep_row *rival, const sweep_row *best) {
    if (rival)
        printf(" %+8.0f%%", 100 * (rival->median_ns / best->median_ns - 1));
    else
        printf(" %9s", "-");
}

static void print_point(const standing *at) {
    printf("  %-18s %10s  %-18s", at->best->variant, duration_text(at->best->median_ns).text,
           at->runner_up ? at->runner_up->variant : "-");
    print_cost(at->runner_up, at->best);
    for (dispatcher d = 0; d < DISPATCHER_COUNT; d++)
        print_cost(standing_row(at, dispatcher_names[d]), at->best);
    putchar('\n');
}

static void print_heading(const char *name, const char *axis) {
    printf("\n%s\n%8s  %-18s %10s  %-18s %9s %9s %9s\n", name, axis, "winner", "time", "runner-up", "its cost",
           "auto's", "legacy's");
}

static void print_winners(const standing_list *all, const series_list *lines) {
    for (int64_t i = 0; i < lines->count; i++) {
        const series *s = &lines->items[i];
        print_heading(s->name.text, s->axis);
        for (int64_t point = 0; point < s->count; point++) {
            printf("%8.10g", s->points[point].position);
            print_point(s->points[point].standing);
        }
    }
    /* A few cases that form no series still deserve an answer. */
    for (int64_t i = 0; lines->count == 0 && all->count <= MOST_SERIES && i < all->count; i++) {
        print_heading(case_format(&all->items[i].best->c).text, "");
        printf("%8s", "");
        print_point(&all->items[i]);
    }
    bool begun = false;
    for (dispatcher d = 0; d < DISPATCHER_COUNT; d++) {
        const overall_cost cost = overall_cost_of(all, dispatcher_names[d]);
        if (cost.cases == 0)
            continue;
        printf("%s%s %.2f (worst %.2f, %" PRId64 " cases)",
               begun ? "; " : "\nTime over the winner's, geometric mean: ", dispatcher_names[d], cost.geometric_mean,
               cost.worst, cost.cases);
        begun = true;
    }
    putchar('\n');
}

static cvp_status put_in_place(set_aside *folder, const char *file, const char *draft) {
    char *path = format_text("%s/%s", folder->folder, file);
    cvp_status status = require_whole_svg(draft);
    if (status.code == CVP_OK)
        status = refuse_foreign_file(path, SVG_MARK);
    if (status.code == CVP_OK)
        status = set_aside_replace(folder, file, draft);
    if (status.code == CVP_OK)
        printf("Drawn in %s\n", path);
    unlink(draft);
    free(path);
    return status;
}

static cvp_status draw(figure *f, set_aside *folder, const char *name, const char *axis) {
    char *stem = format_text("%s/%s%s.%d.draft", folder->folder, name, axis, (int32_t)getpid());
    char *draft = format_text("%s.svg", stem), *file = format_text("%s%s.svg", name, axis);
    cvp_status status = figure_draw(f, stem);
    if (status.code == CVP_OK && f->panels > 0)
        status = put_in_place(folder, file, draft);
    free(file);
    free(draft);
    free(stem);
    return status;
}

/* A file for each axis, with a panel for each series. */
static cvp_status draw_series(const series_list *lines, const char *machine, set_aside *folder, const char *name,
                              void (*plot)(figure *f, const series *s)) {
    for (int64_t first = 0; first < lines->count; first++) {
        const char *axis = lines->items[first].axis;
        int64_t earliest = 0;
        while (strcmp(lines->items[earliest].axis, axis) != 0)
            earliest++;
        if (earliest < first)
            continue;
        figure f;
        figure_open(&f, machine);
        for (int64_t i = first; i < lines->count && f.panels < MOST_SERIES; i++)
            if (strcmp(lines->items[i].axis, axis) == 0)
                plot(&f, &lines->items[i]);
        CVP_TRY(draw(&f, folder, name, axis));
    }
    return cvp_ok();
}

static cvp_status draw_all(const standing_list *all, const series_list *lines, const run_file *run, set_aside *folder) {
    const char *machine = run_file_value(run, *run_file_value(run, "device") ? "device" : "cpu");
    CVP_TRY(draw_series(lines, machine, folder, "time-by-", plot_times));
    CVP_TRY(draw_series(lines, machine, folder, "shapes-by-", plot_shapes));
    figure f;
    figure_open(&f, machine);
    plot_tunables(&f, all, run);
    CVP_TRY(draw(&f, folder, "tunables", ""));
    figure_open(&f, machine);
    plot_winners(&f, all);
    CVP_TRY(draw(&f, folder, "winners", ""));
    figure_open(&f, machine);
    plot_legacy(&f, all);
    CVP_TRY(draw(&f, folder, "legacy", ""));
    figure_open(&f, machine);
    plot_roofline(&f, all, run);
    return draw(&f, folder, "roofline", "");
}

static cvp_status summarise_rows(const summary_request *request, const sweep_file *file, const run_file *run) {
    standing_list all = standings_of(file);
    series_list lines = series_along(&all, request->axis);
    print_winners(&all, &lines);
    if (request->axis && lines.count == 0)
        printf("No %d cases differ only in '%s', so there is no series\n", FEWEST_SERIES_POINTS, request->axis);
    set_aside folder = {.folder = request->out, .label = "figures"};
    const cvp_status drawn = draw_all(&all, &lines, run, &folder);
    set_aside_close(&folder);
    series_free(&lines);
    free(all.items);
    if (request->needs_figures)
        return drawn;
    if (drawn.code != CVP_OK)
        printf("Not drawn: %s\n", drawn.message);
    return cvp_ok();
}

cvp_status summarise_sweep(const summary_request *request) {
    stored_run run;
    sweep_file file = {0};
    cvp_status status = stored_run_read(request->run, STORED_LOOSE | STORED_WHOLE, &run);
    if (status.code == CVP_OK)
        status = sweep_file_read(&run, &file);
    if (status.code == CVP_OK)
        status = summarise_rows(request, &file, &run.facts);
    sweep_file_free(&file);
    stored_run_free(&run);
    return status;
}
