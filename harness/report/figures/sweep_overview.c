/* The figures that sum up many series. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/engine/calls/ceiling.h"
#include "harness/report/figures/sweep_plot.h"

enum { MOST_MAP_LINES = 16, MOST_MAPS = 12, MAP_MARGIN = 110 };

/* The rows or columns of a map, rising. */
typedef struct map_lines {
    double values[MOST_MAP_LINES];
    int32_t count;
} map_lines;

static double value_at(const series *s, int64_t point, const char *key) {
    return case_real(&s->points[point].standing->best->c, key);
}

/* A value that only one case has is a stray shape, and no line of the grid. */
static map_lines lines_of(const series *s, const char *key) {
    map_lines lines = {0};
    for (double previous = -1; lines.count < MOST_MAP_LINES;) {
        double next = HUGE_VAL;
        int64_t uses = 0;
        for (int64_t i = 0; i < s->count; i++) {
            const double value = value_at(s, i, key);
            if (value > previous && value <= next && s->points[i].standing->winner) {
                uses = value == next ? uses + 1 : 1;
                next = value;
            }
        }
        if (uses == 0)
            break;
        if (uses > 1)
            lines.values[lines.count++] = next;
        previous = next;
    }
    return lines;
}

static int32_t line_at(const map_lines *lines, double value) {
    int32_t line = lines->count - 1;
    while (line >= 0 && lines->values[line] != value)
        line--;
    return line;
}

static void label_lines(const figure *f, char axis, const map_lines *lines) {
    fprintf(f->script, "set %crange [-0.5:%d-0.5]\nset %ctics scale 0 (", axis, lines->count, axis);
    for (int32_t i = 0; i < lines->count; i++)
        fprintf(f->script, "%s'%.0f' %d", i ? ", " : "", lines->values[i], i);
    fputs(")\n", f->script);
}

static double font_size_to_fit(const char *text, double pixels) {
    const double usual = 12, least = 6, letter_width = 0.6;
    return fmax(fmin(pixels / (letter_width * (double)strlen(text)), usual), least);
}

/* 0 if the series is no grid. */
static int32_t cells_of(const series *s) {
    const char *const *axes = s->points[0].standing->best->c.suite->map_axes;
    const int32_t across = lines_of(s, axes[0]).count, up = lines_of(s, axes[1]).count;
    return across < 2 || up < 2 ? 0 : across * up;
}

static void plot_map(figure *f, const series *s) {
    const test_case *c = &s->points[0].standing->best->c;
    const char *const *axes = c->suite->map_axes;
    const map_lines across = lines_of(s, axes[0]), up = lines_of(s, axes[1]);
    figure_panel(f, s->name.text, "The fastest variant and its time; a colour for each family");
    fputs("unset key\nunset grid\nunset object\n", f->script);
    label_axis(f, 'x', c, axes[0]);
    label_axis(f, 'y', c, axes[1]);
    label_lines(f, 'x', &across);
    label_lines(f, 'y', &up);
    family_list families = families_of(s);
    for (int64_t i = 0; i < s->count; i++) {
        const sweep_row *winner = s->points[i].standing->winner;
        const int32_t x = line_at(&across, value_at(s, i, axes[0])), y = line_at(&up, value_at(s, i, axes[1]));
        if (!winner || x < 0 || y < 0)
            continue;
        fprintf(f->script, "set object rect center %d, %d size 1, 1 fc rgb '%s' fs solid 0.7 border rgb 'white'\n", x,
                y, figure_colour(family_of(&families, winner->variant)));
        figure_text(f, "set label ", winner->variant, "");
        const double us = winner->median_ns / 1e3;
        fprintf(f->script, ".\"\\n%.*f µs\" at %d, %d center front offset 0, 0.4 font ',%.1f'\n", us < 100, us, x, y,
                font_size_to_fit(winner->variant, (double)(f->panel_width - MAP_MARGIN) / across.count));
    }
    fputs("plot -1\n", f->script);
}

void plot_winners(figure *f, const standing_list *all) {
    series_list maps = series_across(all);
    const int32_t earlier = f->panels;
    int64_t most_cells = 1;
    for (int64_t i = 0; i < maps.count; i++)
        most_cells = cvp_max(cells_of(&maps.items[i]), most_cells);
    for (int64_t i = 0; i < maps.count && f->panels - earlier < MOST_MAPS; i++)
        if (4 * cells_of(&maps.items[i]) >= most_cells)
            plot_map(f, &maps.items[i]);
    series_free(&maps);
}

void plot_legacy(figure *f, const standing_list *all) {
    if (overall_cost_of(all, dispatcher_names[DISPATCHER_LEGACY]).cases == 0)
        return;
    /* So that both are summed up over the same cases. */
    standing_list shown = {allocate(all->count, sizeof(standing)), 0};
    for (int64_t i = 0; i < all->count; i++)
        if (all->items[i].winner && standing_row(&all->items[i], dispatcher_names[DISPATCHER_LEGACY]))
            shown.items[shown.count++] = all->items[i];

    figure_panel(f, "The legacy rule against the best variant", "A point for each case; at 1 nothing is lost");
    double least_us = HUGE_VAL, most_us = 0;
    for (int64_t i = 0; i < shown.count; i++) {
        least_us = fmin(least_us, shown.items[i].best->median_ns / 1e3);
        most_us = fmax(most_us, shown.items[i].best->median_ns / 1e3);
    }
    /* gnuplot warns of an empty range, as a single case would give. */
    if (shown.count > 0)
        fprintf(f->script, "set xrange [%g:%g]\n", least_us / 1.2, most_us * 1.2);
    fputs("set yrange [*:1.05<*]\nset logscale x\nset logscale y 2\nset format xy '%.10g'\nset key inside top "
          "left\nset autoscale yfix\n"
          "set offsets 0, 0, graph 0.15, graph 0.02\n"
          "set xlabel 'time of the best variant (µs)'\nset ylabel 'time / best time'\n"
          "plot 1 notitle lc rgb 'black'",
          f->script);
    for (dispatcher d = 0; d < DISPATCHER_COUNT; d++) {
        const overall_cost cost = overall_cost_of(&shown, dispatcher_names[d]);
        if (cost.cases == 0)
            continue;
        figure_block(f, ", ");
        for (int64_t i = 0; i < shown.count; i++) {
            const sweep_row *row = standing_row(&shown.items[i], dispatcher_names[d]), *best = shown.items[i].best;
            if (row)
                fprintf(f->points, "%g %g\n", best->median_ns / 1e3, row->median_ns / best->median_ns);
        }
        fprintf(f->script, "title '%s: geometric mean %.2f, worst %.2f' with points pt %d ps 0.5 lc rgb '%s'",
                dispatcher_names[d], cost.geometric_mean, cost.worst, d == DISPATCHER_AUTO ? 6 : 9,
                d == DISPATCHER_AUTO ? "#0072B2" : "#D55E00");
    }
    fputc('\n', f->script);
    free(shown.items);
}

/* 0 unless the case's floor assumes this unit. */
static double operations_on(cvp_ceiling unit, const sweep_row *row, const double ceilings[CVP_CEILING_COUNT]) {
    const work needed = row->c.suite->estimate(&row->c);
    if (needed.unit == CVP_CEILING_COUNT || !(row->bytes > 0))
        return 0;
    const arithmetic way = faster_way(needed, ceilings);
    return way.unit == unit ? way.operations : 0;
}

static void plot_roof(figure *f, const standing_list *all, cvp_ceiling unit, const double ceilings[CVP_CEILING_COUNT]) {
    const double peak = ceilings[unit] / 1e9;
    const double memory =
        fmax(ceilings[CVP_CEILING_COPY], fmax(ceilings[CVP_CEILING_READ], ceilings[CVP_CEILING_WRITE])) / 1e9;
    double least = HUGE_VAL, most = 0, slowest = peak;
    for (int64_t i = 0; i < all->count; i++) {
        const double intensity = operations_on(unit, all->items[i].best, ceilings) / all->items[i].best->bytes;
        least = intensity > 0 ? fmin(least, intensity) : least;
        most = fmax(most, intensity);
        slowest = intensity > 0 ? fmin(slowest, intensity * all->items[i].best->bytes / all->items[i].best->median_ns)
                                : slowest;
    }
    if (most == 0)
        return;
    short_text roof = {""};
    append_text(roof.text, sizeof roof.text, "Measured roof: %.0f GB/s and %.4g T operations/s", memory, peak / 1e3);
    figure_panel(f, ceiling_name(unit), roof.text);
    fprintf(f->script,
            "set logscale xy\nset format xy '%%g'\nset key inside bottom right\nset samples 400\nset xrange "
            "[%g:%g]\nset yrange [%g:%g]\n"
            "set xlabel 'operations per byte'\nset ylabel 'G operations/s'\n"
            "plot (x * %e < %e ? x * %e : %e) title 'roof' lc rgb 'black' lw 2",
            fmin(least, peak / memory) / 2, 3 * fmax(most, peak / memory), slowest / 2, 3 * peak, memory, peak, memory,
            peak);
    figure_block(f, ", ");
    for (int64_t i = 0; i < all->count; i++) {
        const sweep_row *best = all->items[i].best;
        const double operations = operations_on(unit, best, ceilings);
        if (operations > 0)
            fprintf(f->points, "%g %g\n", operations / best->bytes, operations / best->median_ns);
    }
    fputs("title 'best variant of a case' with points pt 7 ps 0.35 lc rgb '#0072B2'\n", f->script);
}

void plot_roofline(figure *f, const standing_list *all, const run_file *run) {
    double ceilings[CVP_CEILING_COUNT];
    for (cvp_ceiling c = 0; c < CVP_CEILING_COUNT; c++) {
        char *key = format_text("sweep.ceiling.%s", ceiling_name(c));
        ceilings[c] = strtod(run_file_value(run, key), NULL);
        free(key);
    }
    f->columns = 2;
    f->panel_width = 600;
    f->panel_height = 420;
    for (cvp_ceiling unit = 0; unit < CVP_CEILING_COUNT; unit++)
        if (ceilings[unit] > 0 && ceilings[CVP_CEILING_COPY] > 0)
            plot_roof(f, all, unit, ceilings);
}
