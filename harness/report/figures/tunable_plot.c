/* Time over each tunable of a source file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/suite.h"
#include "harness/report/figures/sweep_plot.h"
#include "harness/results/rerun.h"

/* One for each colour. */
enum { MOST_CASES = 7 };

typedef struct shown_cases {
    const standing *items[MOST_CASES];
    int64_t count;
} shown_cases;

/* The routine's cases that have a winner, or as many as fit, evenly spread. */
static shown_cases choose_cases(const standing_list *all, const suite *routine) {
    const standing **own = allocate(all->count, sizeof(standing *));
    int64_t count = 0;
    for (const standing *at = all->items; at < all->items + all->count; at++)
        if (at->winner && at->winner->c.suite == routine)
            own[count++] = at;
    shown_cases shown = {.count = cvp_min(count, MOST_CASES)};
    for (int64_t i = 0; i < shown.count; i++)
        shown.items[i] = own[i * (count - 1) / cvp_max(shown.count - 1, 1)];
    free((void *)own);
    return shown;
}

/* NaN if no variant with that value passed. */
static double least_ns(const standing *at, const tunables *tuned, int32_t index, const char *value) {
    double least = (double)NAN;
    for (const sweep_row *row = at->rows; row < at->rows + at->count; row++) {
        const int32_t combination = tunables_find(tuned, row->variant);
        if (row->verdict == VERDICT_PASS && combination >= 0 &&
            strcmp(tunables_value(tuned, combination, index), value) == 0)
            least = fmin(least, row->median_ns);
    }
    return least;
}

/* Numbers rise. Words, which all count as 0, go by the alphabet. */
static int by_value(const void *left, const void *right) {
    const double a = strtod(left, NULL), b = strtod(right, NULL);
    return a < b || a > b ? (a > b) - (a < b) : strcmp(left, right);
}

static void plot_tunable(figure *f, const shown_cases *shown, const tunables *tuned, int32_t index) {
    tunable sorted = tuned->items[index], *one = &sorted;
    qsort(one->values, (size_t)one->count, sizeof *one->values, by_value);
    figure_panel(f, shown->items[0]->winner->c.suite->name,
                 tuned->count > 1 ? "Time for each value, with the other tunables at their best"
                                  : "Time for each value");
    figure_text(f, "set xlabel ", one->name, "\n");
    fprintf(f->script, "set logscale y 2\nset format y '%%.10g'\nset ylabel 'median time (µs)'\n");
    fprintf(f->script, "set xrange [-0.5:%d-0.5]\nset xtics (", one->count);
    for (int32_t v = 0; v < one->count; v++)
        fprintf(f->script, "%s'%s' %d", v ? ", " : "", one->values[v], v);
    fputs(")\n", f->script);
    for (int32_t i = 0; i < shown->count; i++) {
        figure_block(f, i ? ", " : "plot ");
        for (int32_t v = 0; v < one->count; v++)
            fprintf(f->points, "%d %g\n", v, least_ns(shown->items[i], tuned, index, one->values[v]) / 1e3);
        figure_text(f, "title ", case_format(&shown->items[i]->winner->c).text, "");
        fprintf(f->script, " with linespoints lc rgb '%s' lw 1.5 pt 7 ps 0.6", figure_colour(i));
    }
    fputc('\n', f->script);
}

void plot_tunables(figure *f, const standing_list *all, const run_file *run) {
    tunables tuned;
    recorded_call call = rerun_read(run, "sweep");
    rerun_tunables(&call, &tuned);
    rerun_free(&call);
    for (const suite *const *routine = all_suites; *routine; routine++) {
        const shown_cases shown = choose_cases(all, *routine);
        const bool has_tunables = shown.count > 0 && tunables_find(&tuned, shown.items[0]->winner->variant) >= 0;
        for (int32_t i = 0; has_tunables && i < tuned.count; i++)
            if (tuned.items[i].count > 1)
                plot_tunable(f, &shown, &tuned, i);
    }
}
