#include "harness/report/figures/sweep_plot.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"

/* Closer than this, winners change by noise. */
static const double MARKED_GAIN = 1.03;

typedef struct variant_list {
    const char **names;
    int32_t count;
} variant_list;

/* Those that passed somewhere, in the order measured; free `names`. */
static variant_list variants_of(const series *s) {
    variant_list list = {0};
    for (int64_t i = 0; i < s->count; i++) {
        const standing *at = s->points[i].standing;
        for (const sweep_row *row = at->rows; row < at->rows + at->count; row++) {
            bool is_new = row->verdict == VERDICT_PASS;
            for (int32_t known = 0; is_new && known < list.count; known++)
                is_new = strcmp(list.names[known], row->variant) != 0;
            if (!is_new)
                continue;
            list.names = grow((void *)list.names, list.count, sizeof(char *));
            list.names[list.count++] = row->variant;
        }
    }
    return list;
}

void label_axis(const figure *f, char axis, const test_case *c, const char *key) {
    short_text label = {""};
    append_text(label.text, sizeof label.text, "%s: %s", key, case_param(c, key)->help);
    fprintf(f->script, "set %c", axis);
    figure_text(f, "label ", label.text, "\n");
}

family_list families_of(const series *s) {
    const standing *at = s->points[0].standing;
    family_list families = {0};
    for (const sweep_row *row = at->rows; row < at->rows + at->count; row++)
        if (!is_dispatcher(row->variant))
            family_of(&families, row->variant);
    return families;
}

/* Labels stand in the headroom above the lines, and move right where they would overlap. */
static void mark_thresholds(const figure *f, const series *s) {
    const char *holder = NULL;
    fputs("free_at = 0.022\n", f->script);
    for (int64_t i = 0; i < s->count; i++) {
        const standing *at = s->points[i].standing;
        const sweep_row *held = holder ? standing_row(at, holder) : NULL;
        if (!at->winner || (held && held->median_ns <= MARKED_GAIN * at->winner->median_ns))
            continue;
        const double x = s->points[i].position;
        if (holder)
            fprintf(f->script, "set arrow from %.17g, graph 0 to %.17g, graph 0.72 nohead dt 3 lw 1.5 lc rgb 'black'\n",
                    x, x);
        holder = at->winner->variant;
        short_text label = {""};
        append_text(label.text, sizeof label.text, "%.10g: %s", x, holder);
        fprintf(f->script, "place = share(%.16e) > free_at ? share(%.16e) : free_at\nfree_at = place + 0.015\n", x, x);
        figure_text(f, "if (place < 1) { set label ", label.text, " at graph place, 0.73 rotate by 90 font ',11' }\n");
    }
}

static void write_ranges(const figure *f, const series *s) {
    double least = HUGE_VAL, most = 0;
    for (int64_t i = 0; i < s->count; i++) {
        const standing *at = s->points[i].standing;
        for (const sweep_row *row = at->rows; row < at->rows + at->count; row++) {
            least = fmin(least, row->median_ns / 1e3);
            most = fmax(most, row->median_ns / 1e3);
        }
    }
    least /= 1.2;
    fprintf(f->script, "set logscale y\nset ylabel 'median time (µs)'\nset yrange [%g:%g]\n", least,
            least * pow(most / least, 1.42));
    if (most < 30 * least)
        fputs("set logscale y 2\n", f->script);
    const double first = s->points[0].position, last = s->points[s->count - 1].position;
    if (first > 0)
        fprintf(f->script, "set logscale x 2\nleft = %e\nright = %e\nshare(x) = log(x / left) / log(right / left)\n",
                first / 1.1, last * 1.25);
    else
        fprintf(f->script, "left = %e\nright = %e\nshare(x) = (x - left) / (right - left)\n", first,
                last + (last - first) / 20);
    fputs("set xrange [left:right]\nset format x '%.10g'\nset format y '%.10g'\n", f->script);
}

static void put_times(const figure *f, const series *s, const char *variant) {
    for (int64_t i = 0; i < s->count; i++) {
        const sweep_row *row = standing_row(s->points[i].standing, variant);
        fprintf(f->points, "%.17g %g\n", s->points[i].position, row ? row->median_ns / 1e3 : (double)NAN);
    }
}

void plot_times(figure *f, const series *s) {
    figure_panel(f, s->name.text, "Dotted lines: where a new winner gains over 3% on the last one");
    label_axis(f, 'x', &s->points[0].standing->best->c, s->axis);
    write_ranges(f, s);
    mark_thresholds(f, s);

    /* A family shares a colour, and its block shapes differ in marker. */
    const variant_list variants = variants_of(s);
    family_list families = families_of(s);
    int32_t members[CVP_COUNT(families.names)] = {0};
    for (int32_t i = 0; i < variants.count; i++) {
        figure_block(f, i ? ", " : "plot ");
        put_times(f, s, variants.names[i]);
        figure_text(f, "title ", variants.names[i], " with linespoints ");
        if (strcmp(variants.names[i], dispatcher_names[DISPATCHER_AUTO]) == 0) {
            fputs("lc rgb 'black' lw 2.5 pt 0", f->script);
        } else if (strcmp(variants.names[i], dispatcher_names[DISPATCHER_LEGACY]) == 0) {
            fputs("lc rgb 'black' lw 2.5 dt 2 pt 0", f->script);
        } else {
            const int32_t family = family_of(&families, variants.names[i]);
            fprintf(f->script, "lc rgb '%s' lw 1.2 pt %d ps 0.6", figure_colour(family), 4 + members[family]++ % 10);
        }
    }
    fputc('\n', f->script);
    free((void *)variants.names);
}

static void label_cells(const figure *f, const series *s, variant_list variants) {
    enum { MOST_TICS = 40 };
    fprintf(f->script,
            "set xrange [-0.5:%" PRId64 "-0.5]\nset yrange [%d-0.5:-0.5]\nset xtics scale 0 rotate by 90 right (",
            s->count, variants.count);
    for (int64_t i = 0; i < s->count; i += cvp_ceil_div(s->count, MOST_TICS))
        fprintf(f->script, "%s'%.10g' %" PRId64, i ? ", " : "", s->points[i].position, i);
    fputs(")\nunset ytics\nset lmargin 18\n", f->script);
    /* Labels, because gnuplot would read a tic's text as a format. */
    for (int32_t v = 0; v < variants.count; v++) {
        figure_text(f, "set label ", variants.names[v], "");
        fprintf(f->script, " at graph 0, first %d right offset -0.5, 0\n", v);
    }
}

static void put_cells(const figure *f, const series *s, variant_list variants, bool winners_only) {
    for (int64_t i = 0; i < s->count; i++) {
        const standing *at = s->points[i].standing;
        for (int32_t v = 0; v < variants.count; v++) {
            const sweep_row *row = standing_row(at, variants.names[v]);
            if (row && (!winners_only || row == at->winner))
                fprintf(f->points, "%" PRId64 " %d %.4g\n", i, v, row->median_ns / at->best->median_ns);
        }
    }
}

void plot_shapes(figure *f, const series *s) {
    if (!s->points[0].standing->winner)
        return;
    const variant_list variants = variants_of(s);
    figure_panel(f, s->name.text, "Time over the winner's. Dot: the winner. White: unsupported or failed");
    label_axis(f, 'x', &s->points[0].standing->best->c, s->axis);
    label_cells(f, s, variants);
    fputs("unset key\nunset grid\nset logscale cb\nset cbrange [1:4]\nset cblabel 'time / best time'\n"
          "set cbtics ('1' 1, '1.25' 1.25, '1.5' 1.5, '2' 2, '3' 3, '≥ 4' 4)\n"
          "set palette defined (0 '#FDE725', 1 '#5EC962', 2 '#21918C', 3 '#3B528B', 4 '#440154')\n",
          f->script);
    figure_block(f, "plot ");
    put_cells(f, s, variants, false);
    figure_block(f, "using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder lc palette notitle, ");
    put_cells(f, s, variants, true);
    fputs("notitle with points pt 7 ps 0.5 lc rgb 'black'\n", f->script);
    free((void *)variants.names);
}
