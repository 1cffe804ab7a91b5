/* The benchmark: one backend against the card's ceiling, and against the backends timed beside it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/report/checked_cases.h"
#include "harness/report/page.h"
#include "harness/report/rerun_block.h"
#include "harness/results/stored_names.h"

/* A line is a case with one of the subject's variants, or a case that only the peers have. */
typedef struct line {
    const stored_row *own; /* or NULL */
    int64_t id, routine;
} line;

typedef struct speed_table {
    text_pool ids, routines, backends; /* the first backend is the subject */
    const stored_row **rows;           /* for each id and backend; `auto` where there are several */
    line *lines;
    int64_t count;
    bool has_ceiling;
} speed_table;

static const stored_row *row_of(const speed_table *t, const line *l, int64_t backend) {
    return backend == 0 ? l->own : t->rows[l->id * t->backends.count + backend];
}

static speed_table table_of(const page *p) {
    const stored_row *rows = p->run.times.rows, *end = rows + p->run.times.count;
    speed_table t = {.lines = allocate(end - rows, sizeof(line))};
    text_pool_number(&t.backends, p->subject.text);
    for (const stored_row *row = rows; row < end; row++) {
        text_pool_number(&t.backends, row->backend);
        text_pool_number(&t.ids, row->id);
    }
    t.rows = allocate(t.ids.count * t.backends.count, sizeof(stored_row *));
    for (const stored_row *row = rows; row < end; row++) {
        const int64_t id = text_pool_number(&t.ids, row->id), backend = text_pool_number(&t.backends, row->backend);
        const stored_row **slot = &t.rows[id * t.backends.count + backend];
        *slot = !*slot || strcmp(row->variant, AUTO_VARIANT) == 0 ? row : *slot;
        if (backend == 0)
            t.lines[t.count++] = (line){row, id, routine_number(&t.routines, row->id)};
        t.has_ceiling |= backend == 0 && !isnan(row->ceiling_share);
    }
    for (int64_t id = 0; id < t.ids.count; id++)
        if (!t.rows[id * t.backends.count])
            t.lines[t.count++] = (line){NULL, id, routine_number(&t.routines, t.ids.texts[id])};
    return t;
}

/* The peer's time over the subject's, or NaN. */
static double lead_over(const speed_table *t, const line *l, int64_t backend) {
    const stored_row *peer = row_of(t, l, backend);
    return peer && l->own ? peer->median_ns / l->own->median_ns : (double)NAN;
}

static void put_lead(FILE *out, double lead) {
    if (lead < 0.995)
        html(out, "<b class=\"behind\">%s</b>", factor_text(lead).text);
    else
        html(out, "%s", factor_text(lead).text);
}

static void put_share(FILE *out, double share) {
    if (isfinite(share))
        html(out, "%s<i style=\"--share:%g%%\"></i>", percent_text(share).text, fmin(round(100 * share), 100));
}

static void put_heading(FILE *out, const speed_table *t) {
    if (t->has_ceiling)
        put_column(out, "Of the ceiling");
    for (int64_t backend = 1; backend < t->backends.count; backend++)
        html(out, "<th>Over %s</th>", t->backends.texts[backend]);
    begin_rows(out);
}

static void put_mean_lead(FILE *out, const speed_table *t, int64_t routine, int64_t backend) {
    double logs = 0;
    int64_t count = 0, ahead = 0;
    for (const line *l = t->lines; l < t->lines + t->count; l++) {
        const double lead = l->routine == routine ? lead_over(t, l, backend) : (double)NAN;
        logs += isnan(lead) ? 0 : log(lead);
        count += !isnan(lead);
        ahead += lead > 1;
    }
    html(out, "<td>");
    if (count > 0) {
        put_lead(out, exp(logs / (double)count));
        html(out, "<small>ahead in %" PRId64 "&nbsp;of&nbsp;%" PRId64 "</small>", ahead, count);
    }
    html(out, "</td>");
}

static void put_routines(FILE *out, const speed_table *t) {
    double *shares = allocate(t->count, sizeof(double));
    html(out, "<div class=\"scroll\"><table class=\"figures routines\"><caption>Shares are medians, and speed-ups "
              "geometric means over the cases that both backends passed.</caption>"
              "<thead><tr><th>Routine</th><th>Cases</th>");
    put_heading(out, t);
    for (int64_t routine = 0; routine < t->routines.count; routine++) {
        int32_t cases = 0, known = 0;
        for (const line *l = t->lines; l < t->lines + t->count; l++) {
            cases += l->routine == routine;
            if (l->routine == routine && l->own && !isnan(l->own->ceiling_share))
                shares[known++] = l->own->ceiling_share;
        }
        html(out, "<tr><th>%s</th><td>%d</td>", t->routines.texts[routine], cases);
        if (t->has_ceiling) {
            html(out, "<td>");
            put_share(out, known > 0 ? median_of(shares, known).value : (double)NAN);
            html(out, "</td>");
        }
        for (int64_t backend = 1; backend < t->backends.count; backend++)
            put_mean_lead(out, t, routine, backend);
        html(out, "</tr>\n");
    }
    end_list(out);
    free(shares);
}

static void put_details(FILE *out, const speed_table *t, const line *l, const recorded_call *call) {
    for (int64_t backend = 0; backend < t->backends.count; backend++) {
        const stored_row *row = row_of(t, l, backend);
        if (row && row->verdict != VERDICT_PASS) {
            put_explained(out, call, row);
        } else if (row) {
            html(out, "<p><strong>%s</strong> %s", row->backend, time_text(row->median_ns).text);
            if (row->low_ns <= row->high_ns)
                html(out, " (%s to %s)", time_text(row->low_ns).text, time_text(row->high_ns).text);
            html(out, "%s%s</p>", *row->detail ? ": " : "", row->detail);
            put_rerun(out, call, row);
        }
    }
}

static void put_time(FILE *out, const speed_table *t, const line *l, int64_t backend) {
    const stored_row *row = row_of(t, l, backend);
    const double lead = backend > 0 ? lead_over(t, l, backend) : (double)NAN;
    begin_number(out, backend == 0 && row ? row->median_ns : lead);
    if (row && row->verdict == VERDICT_UNSUPPORTED) {
        html(out, "<small>unsup&shy;ported</small>");
    } else if (row && row->verdict != VERDICT_PASS) {
        put_badge(out, tone_of(row->verdict), verdict_name(row->verdict));
    } else if (row && backend == 0) {
        html(out, "%s", time_text(row->median_ns).text);
    } else if (row) {
        if (!isnan(lead))
            put_lead(out, lead);
        html(out, "<small>%s</small>", time_text(row->median_ns).text);
    }
    html(out, "</td>");
}

static void put_line(FILE *out, const speed_table *t, const line *l, const recorded_call *call) {
    html(out, "<tr>");
    begin_case(out, t->ids.texts[l->id], l->own ? own_variant(l->own->variant) : "", false);
    put_details(out, t, l, call);
    end_case(out);
    put_time(out, t, l, 0);
    if (t->has_ceiling) {
        const double share = l->own ? l->own->ceiling_share : (double)NAN;
        begin_number(out, share);
        put_share(out, share);
        html(out, "</td>");
    }
    for (int64_t backend = 1; backend < t->backends.count; backend++)
        put_time(out, t, l, backend);
    html(out, "</tr>\n");
}

/* 0 for a fault of the subject, 1 for a peer's, and otherwise 2. */
static int32_t urgency_of(const speed_table *t, const line *l) {
    for (int64_t backend = 0; backend < t->backends.count; backend++)
        if (row_of(t, l, backend) && is_fault(row_of(t, l, backend)->verdict))
            return backend > 0;
    return 2;
}

static void put_lines(const page *p, const speed_table *t) {
    recorded_call call = rerun_read(&p->run.facts, "bench");
    html(p->out, "<h3>Timed cases</h3>\n");
    begin_list(p->out, "timed", "timed cases");
    put_column(p->out, "Time");
    put_heading(p->out, t);
    for (int32_t urgency = 0; urgency <= 2; urgency++)
        for (const line *l = t->lines; l < t->lines + t->count; l++)
            if (urgency_of(t, l) == urgency)
                put_line(p->out, t, l, &call);
    end_list(p->out);
    rerun_free(&call);
}

void put_speed(const page *p) {
    html(p->out, "<section id=\"speed\"><h2>Speed</h2>\n");
    if (p->run.times.count == 0) {
        html(p->out, "<p class=\"none\">This run has no results of <code>cvparity bench</code>.</p></section>\n");
        return;
    }
    speed_table t = table_of(p);
    html(p->out, "<p>Median times of <strong>%s</strong>, for outputs that passed their judge.", p->subject.text);
    if (t.has_ceiling)
        html(p->out, " The ceiling is the card's measured rate of memory or arithmetic, whichever limits the case.");
    if (t.backends.count > 1)
        html(p->out, " A speed-up is the other backend's time over this one's; <b class=\"behind\">below 1</b> the "
                     "other is faster.");
    html(p->out, "</p>\n");
    if (t.has_ceiling || t.backends.count > 1)
        put_routines(p->out, &t);
    put_lines(p, &t);
    html(p->out, "</section>\n");
    text_pool_free(&t.ids);
    text_pool_free(&t.routines);
    text_pool_free(&t.backends);
    free((void *)t.rows);
    free(t.lines);
}
