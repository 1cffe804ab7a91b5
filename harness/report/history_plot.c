#include "harness/report/history_plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"
#include "harness/report/changes.h"
#include "harness/report/figures/figure.h"
#include "harness/results/stored_names.h"

/* report.css has the same size. */
enum { WIDTH = 900, HEIGHT = 300 };
enum { MOST_DATES = 6 };

/* Beyond these, points get no marker, and a fact is marked only where the time changed with it. */
enum { MOST_MARKERS = 90, MOST_MARKS = 8 };

/* One wild night must not flatten the rest: times further than this factor from every level are drawn at the edge. */
static const double WIDEST_VIEW = 1.6;
enum { FEWEST_TO_CLIP = 15 };

static const char *const marked_keys[] = {"driver", "toolkit", "commit"};

/* The facts that plots mark, looked up once for all series. */
typedef struct run_marks {
    const char *values[CVP_COUNT(marked_keys)];
} run_marks;

typedef struct plot {
    figure *f;
    const history *history;
    const run_marks *marks;
    const history_series *s;
    change_range changes;
    double unit_ns, least, most; /* the last two are the view's edges, in ns */
} plot;

/* The place in the series of the first point after the change. */
static int32_t place_of(const history_series *s, const change_point *change) {
    int32_t place = 0;
    while (place < s->count - 1 && s->points[place].run != change->run)
        place++;
    return place;
}

static bool changes_at(const plot *at, int32_t place) {
    for (int64_t i = 0; i < at->changes.count; i++)
        if (at->changes.first[i].run == at->s->points[place].run)
            return true;
    return false;
}

static void choose_view(plot *at) {
    double *times = allocate(at->s->count, sizeof(double));
    for (int32_t i = 0; i < at->s->count; i++)
        times[i] = at->s->points[i].ns;
    sort_ascending(times, at->s->count);
    const double middle = times[at->s->count / 2], newest = at->s->points[at->s->count - 1].ns;
    double low = fmin(middle, newest), high = fmax(middle, newest);
    for (int64_t i = 0; i < at->changes.count; i++) {
        low = fmin(low, fmin(at->changes.first[i].before_ns, at->changes.first[i].after_ns));
        high = fmax(high, fmax(at->changes.first[i].before_ns, at->changes.first[i].after_ns));
    }
    const double widest = at->s->count < FEWEST_TO_CLIP ? HUGE_VAL : WIDEST_VIEW;
    /* A steady series must not look wild. */
    at->least = fmin(fmax(times[0], low / widest), middle / 1.08);
    at->most = fmax(fmin(times[at->s->count - 1], high * widest), middle * 1.08);
    at->unit_ns = middle < 1e6 ? 1e3 : 1e6;
    free(times);
}

static void write_axes(const plot *at) {
    const double span = at->most - at->least;
    const int32_t count = at->s->count, step = (int32_t)cvp_ceil_div(count, MOST_DATES);
    fprintf(
        at->f->script,
        "unset title\nunset key\nunset grid\nset grid ytics lt 1 lc rgb '#e4e4e4'\nset border 3\nset tics nomirror\n"
        "set margins 10, 6, 2, 0.6\nset ylabel 'median time (%s)'\nset xrange [-0.5:%d-0.5]\n"
        "set yrange [%e:%e]\nset xtics ()\n",
        at->unit_ns == 1e3 ? "µs" : "ms", count, fmax(0, at->least - span / 12) / at->unit_ns,
        (at->most + span / 3) / at->unit_ns);
    for (int32_t place = count - 1; place >= 0; place -= step) {
        /* The reader has checked `started`, so it holds no % for gnuplot to take as a format. */
        const char *started = run_file_value(&at->history->runs[at->s->points[place].run].facts, "started");
        short_text date = {""};
        append_text(date.text, sizeof date.text, "%.*s", (int32_t)strspn(started, "0123456789-"), started);
        figure_text(at->f, "set xtics add (", date.text, "");
        fprintf(at->f->script, " %d)\n", place);
    }
}

static const char *new_value(const plot *at, int32_t key, int32_t place) {
    const char *before = at->marks[at->s->points[place - 1].run].values[key];
    const char *after = at->marks[at->s->points[place].run].values[key];
    return strcmp(before, after) != 0 ? after : NULL;
}

/* Each fact has a row of labels, and a label that would cover the last one is left out. */
static void mark_fact(const plot *at, int32_t key) {
    int32_t marks = 0;
    for (int32_t place = 1; place < at->s->count; place++)
        marks += new_value(at, key, place) != NULL;
    double free_from = 0;
    for (int32_t place = 1; place < at->s->count; place++) {
        const char *value = new_value(at, key, place);
        if (!value || (marks > MOST_MARKS && !changes_at(at, place)))
            continue;
        fprintf(at->f->script, "set arrow from %d-0.5, graph 0 to %d-0.5, graph %g nohead dt 3 lc rgb '#555555'\n",
                place, place, 1 - 0.06 * key);
        short_text label = {""};
        append_text(label.text, sizeof label.text, "%s %.14s", marked_keys[key], value);
        const double share = (double)place / at->s->count, width = 0.0085 * (double)strlen(label.text);
        const bool is_right = share + width > 1.04;
        if (share - (is_right ? width : 0) < free_from)
            continue;
        free_from = share + (is_right ? 0 : width);
        figure_text(at->f, "set label ", label.text, "");
        fprintf(at->f->script, " at %d-0.5, graph %g %s, 0 font ',11' tc rgb '#555555'\n", place, 0.97 - 0.06 * key,
                is_right ? "right offset -0.4" : "left offset 0.4");
    }
}

static void write_levels(const plot *at) {
    for (int64_t i = 0; i < at->changes.count; i++) {
        const change_point *change = &at->changes.first[i];
        const int32_t place = place_of(at->s, change);
        const int32_t from = i > 0 ? place_of(at->s, change - 1) : 0;
        const int32_t to = i + 1 < at->changes.count ? place_of(at->s, change + 1) : at->s->count;
        const double before = change->before_ns / at->unit_ns, after = change->after_ns / at->unit_ns;
        const char *line = "set arrow from %d-0.5, %e to %d-0.5, %e nohead front lw 2.5 lc rgb '#D55E00'\n";
        if (i == 0)
            fprintf(at->f->script, line, from, before, place, before);
        fprintf(at->f->script, line, place, before, place, after);
        fprintf(at->f->script, line, place, after, to, after);
        figure_text(at->f, "set label ", change_text(change->ratio).text, "");
        fprintf(at->f->script, " at %d-0.5, %e front font ',15' tc rgb '#B34700' %s\n", place, fmax(before, after),
                after > before ? "right offset -0.7, 0.3" : "left offset 0.7, 0.3");
    }
}

static void write_times(const plot *at) {
    figure_block(at->f, "plot ");
    for (int32_t i = 0; i < at->s->count; i++)
        fprintf(at->f->points, "%d %.5g\n", i, fmin(fmax(at->s->points[i].ns, at->least), at->most) / at->unit_ns);
    fprintf(at->f->script, "notitle with %s lc rgb '#0072B2'",
            at->s->count <= MOST_MARKERS ? "linespoints pt 7 ps 0.45" : "lines");
    figure_block(at->f, ", ");
    /* A point outside the view, since gnuplot warns of a plot without any. */
    fputs("-1 0 0\n", at->f->points);
    for (int32_t i = 0; i < at->s->count; i++) {
        const double ns = at->s->points[i].ns;
        if (ns < at->least || ns > at->most)
            fprintf(at->f->points, "%d %.5g %d\n", i, (ns > at->most ? at->most : at->least) / at->unit_ns,
                    ns > at->most ? 9 : 11);
    }
    fputs("using 1:2:3 notitle with points pt variable ps 1 lc rgb '#0072B2'\n", at->f->script);
}

static short_text album_of(const page *p) {
    short_text album = {""};
    append_text(album.text, sizeof album.text, "history-%d", p->number);
    return album;
}

void draw_history_plots(page *p) {
    const history *h = p->history;
    if (!h)
        return;
    run_marks *marks = allocate(h->run_count, sizeof(run_marks));
    for (int32_t run = 0; run < h->run_count; run++)
        for (int32_t key = 0; key < CVP_COUNT(marked_keys); key++)
            marks[run].values[key] = run_file_value(&h->runs[run].facts, marked_keys[key]);
    const short_text album = album_of(p);
    figure f;
    figure_open(&f, "");
    f.album = album.text;
    f.panel_width = WIDTH;
    f.panel_height = HEIGHT;
    for (int64_t i = 0; i < h->series_count; i++) {
        const history_series *s = &h->series[i];
        if (s->card != p->card || row_key_number(&p->plotted, s->id, s->backend, s->variant) < f.panels)
            continue;
        plot at = {.f = &f, .history = h, .marks = marks, .s = s, .changes = changes_of(p, i)};
        figure_panel(&f, "", "");
        choose_view(&at);
        write_axes(&at);
        for (int32_t key = 0; key < CVP_COUNT(marked_keys); key++)
            mark_fact(&at, key);
        write_levels(&at);
        write_times(&at);
    }
    free(marks);
    p->drawing = figure_draw_album(&f, p->files_folder);
    p->plot_count = p->drawing.code == CVP_OK ? f.panels : 0;
}

void put_history_plot(page *p, const char *id, const char *backend, const char *variant) {
    const int64_t number = row_key_number(&p->plotted, id, backend, variant);
    if (number >= p->plot_count)
        return;
    /* A background is fetched only once it shows. Without scripts, browsers would fetch every lazy <img> at once. */
    const short_text link = picture_link(p, album_of(p).text, number);
    html(p->out,
         "<figure><a href=\"%s\" style=\"background-image:url(%s)\" aria-label=\"Plot of its times\"></a></figure>",
         link.text, link.text);
}
