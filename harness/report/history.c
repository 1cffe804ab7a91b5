/* The series of the page's card, each with its plot and its change points. */
#include "harness/report/history.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/report/changes.h"
#include "harness/report/history_marks.h"
#include "harness/report/history_plot.h"
#include "harness/report/rerun_block.h"
#include "harness/results/stored_names.h"

enum { RECENT_RUNS = 14 };

typedef struct listed_series {
    int64_t index;
    change_range changes;
    const change_point *last; /* or NULL */
} listed_series;

static int newest_change_first(const void *left, const void *right) {
    const listed_series *a = left, *b = right;
    const int32_t a_run = a->last ? a->last->run : -1, b_run = b->last ? b->last->run : -1;
    if (a_run != b_run)
        return a_run > b_run ? -1 : 1;
    if (a->last && b->last && a->last->ratio != b->last->ratio)
        return a->last->ratio > b->last->ratio ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* The card's series; or with `since` at 0 or above, those with an open change or one from that run on. Free them. */
static listed_series *list_series(const page *p, int32_t since, int64_t *count) {
    listed_series *list = allocate(p->history->series_count, sizeof(listed_series));
    *count = 0;
    for (int64_t i = 0; i < p->history->series_count; i++) {
        const change_range changes = changes_of(p, i);
        const change_point *last = changes.count > 0 ? &changes.first[changes.count - 1] : NULL;
        if (p->history->series[i].card == p->card && (since < 0 || (last && (last->is_open || last->run >= since))))
            list[(*count)++] = (listed_series){i, changes, last};
    }
    qsort(list, (size_t)*count, sizeof(listed_series), newest_change_first);
    return list;
}

static short_text date_of(const page *p, int32_t run) {
    return date_text(run_file_value(&p->history->runs[run].facts, "started"), false);
}

static void put_change(const page *p, const change_point *change) {
    html(p->out, "<p><strong>%s</strong> in run %s, from %s to %s", change_text(change->ratio).text,
         p->history->runs[change->run].name, time_text(change->before_ns).text, time_text(change->after_ns).text);
    put_environment(p, &change->environment);
    html(p->out, "</p>");
}

static void put_series(page *p, const char *list, const listed_series *item, const recorded_call *call, bool is_open) {
    const history_series *s = &p->history->series[item->index];
    const change_point *last = item->last;
    html(p->out, "<tr>");
    begin_case(p->out, s->id, runner_text(s->backend, s->variant).text, is_open);
    put_anchor(p->out, list, item->index);
    put_history_plot(p, s->id, s->backend, s->variant);
    for (int64_t i = item->changes.count - 1; i >= 0; i--)
        put_change(p, &item->changes.first[i]);
    put_plain_rerun(p->out, call, s->id, s->backend, s->variant);
    end_case(p->out);
    begin_number(p->out, last ? last->ratio : (double)NAN);
    if (last)
        put_badge(p->out, last->ratio > 1 ? TONE_CAUTION : TONE_GOOD, change_text(last->ratio).text);
    html(p->out, "</td>");
    begin_number(p->out, last ? last->run : (double)NAN);
    html(p->out, "%s</td>", last ? date_of(p, last->run).text : "");
    begin_number(p->out, s->points[s->count - 1].ns);
    html(p->out, "%s</td><td>%d</td></tr>\n", time_text(s->points[s->count - 1].ns).text, s->count);
}

static void put_series_list(page *p, const char *id, const char *label, const listed_series *list, int64_t count) {
    static const char *const columns[] = {"Last change", "On", "Newest time", "Runs"};
    recorded_call call = rerun_read(&p->run.facts, "bench");
    begin_list(p->out, id, label);
    for (int32_t i = 0; i < CVP_COUNT(columns); i++)
        put_column(p->out, columns[i]);
    begin_rows(p->out);
    for (int64_t i = 0; i < count; i++)
        put_series(p, id, &list[i], &call, i == 0);
    end_list(p->out);
    rerun_free(&call);
}

typedef struct run_span {
    int32_t count, first, last;
} run_span;

/* The card's last runs, at most so many. */
static run_span last_runs(const page *p, int32_t most) {
    run_span span = {0};
    for (int32_t run = p->history->run_count - 1; run >= 0 && span.count < most; run--) {
        if (p->history->standings[run].card != p->card)
            continue;
        span.last = span.count++ == 0 ? run : span.last;
        span.first = run;
    }
    return span;
}

void put_recent_changes(page *p) {
    const run_span recent = last_runs(p, RECENT_RUNS);
    int64_t count = 0;
    listed_series *list = list_series(p, recent.first, &count);
    html(p->out, "<h3>Recent change points</h3>\n");
    if (count > 0)
        put_series_list(p, "changed", "changed cases", list, count);
    else if (p->trend->judged == 0)
        html(p->out, "<p class=\"none\">The history is too short to show one.</p>\n");
    else
        html(p->out, "<p class=\"none\">None was found in the last %s.</p>\n", counted_text(recent.count, "run").text);
    free(list);
}

static void put_left_out(const page *p) {
    const history *h = p->history;
    if (h->left_out_count == 0)
        return;
    html(p->out, "<details><summary>%s left out</summary><dl>", counted_text(h->left_out_count, "folder").text);
    for (int32_t i = 0; i < h->left_out_count; i++)
        html(p->out, "<dt>%s</dt><dd>%s</dd>", h->left_out[i].name, h->left_out[i].reason);
    html(p->out, "</dl></details>\n");
}

void put_history(page *p) {
    html(p->out, "<section id=\"history\"><h2>History</h2>\n");
    if (!p->history) {
        html(p->out, "<p class=\"none\">This is a single run. <code>cvparity report HISTORY</code> plots each case "
                     "over a folder of runs.</p></section>\n");
        return;
    }
    const run_span span = last_runs(p, INT32_MAX);
    int64_t count = 0;
    listed_series *list = list_series(p, -1, &count);
    if (count == 0)
        html(p->out, "<p class=\"none\">The history has no times from this machine.</p>\n");
    else
        html(p->out,
             "<p>%s, from %s to %s. In a plot, the thick line steps at change points, dotted lines mark a new driver, "
             "toolkit or commit, and a triangle is a time beyond the scale.</p>\n",
             counted_text(span.count, "run").text, date_of(p, span.first).text, date_of(p, span.last).text);
    put_left_out(p);
    if (count > 0 && p->plot_count == 0)
        put_drawing_failure(p);
    if (count > 0)
        put_series_list(p, "tracked", "tracked cases", list, count);
    html(p->out, "</section>\n");
    free(list);
}
