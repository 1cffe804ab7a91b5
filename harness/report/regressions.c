/* The run against the one before it. */
#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/report/checked_cases.h"
#include "harness/report/history.h"
#include "harness/report/history_marks.h"
#include "harness/report/history_plot.h"
#include "harness/report/rerun_block.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/coverage.h"

static tone tone_of_change(compared_verdict v) {
    if (is_bad(v))
        return TONE_BAD;
    if (v == COMPARED_UNCLEAR)
        return TONE_CAUTION;
    return v < COMPARED_NEW ? TONE_GOOD : TONE_PLAIN;
}

/* The first fault of each checked case, since only that row tells the variant and mode that broke. */
typedef struct fault_index {
    text_pool keys;
    const stored_row **rows;
    int64_t count;
} fault_index;

static fault_index faults_of(const stored_table *checks) {
    fault_index faults = {.rows = allocate(checks->count, sizeof(stored_row *))};
    for (int64_t i = 0; i < checks->count; i++) {
        const stored_row *row = &checks->rows[i];
        if (is_fault(row->verdict) && row_key_number(&faults.keys, row->id, row->backend, "") == faults.count)
            faults.rows[faults.count++] = row;
    }
    return faults;
}

static void put_command(const page *p, fault_index *faults, const compared_case *c) {
    const bool is_timed = !isnan(c->old_ns) || !isnan(c->new_ns);
    const int64_t fault = is_timed ? faults->count : row_key_number(&faults->keys, c->id, c->backend, "");
    recorded_call call =
        rerun_read(c->verdict == COMPARED_MISSING ? &p->previous.facts : &p->run.facts, is_timed ? "bench" : "check");
    if (fault < faults->count)
        put_rerun(p->out, &call, faults->rows[fault]);
    else
        put_plain_rerun(p->out, &call, c->id, c->backend, c->variant);
    rerun_free(&call);
}

static void put_time(FILE *out, double ns) {
    begin_number(out, ns);
    html(out, "%s</td>", isnan(ns) ? "" : time_text(ns).text);
}

static void put_case(page *p, fault_index *faults, const compared_case *c) {
    html(p->out, "<tr>");
    begin_case(p->out, c->id, runner_text(c->backend, c->variant).text, c == p->comparison.cases && is_bad(c->verdict));
    put_anchor(p->out, "compared", c - p->comparison.cases);
    if (*c->detail)
        html(p->out, "<p>%s</p>", c->detail);
    if (!isnan(c->ratio))
        html(p->out, "<p>The change lies between %s and %s, given a spread of %s between runs.</p>",
             change_text(c->low).text, change_text(c->high).text, percent_text(c->spread).text);
    put_history_plot(p, c->id, c->backend, c->variant);
    if (!is_setting(c->id))
        put_command(p, faults, c);
    end_case(p->out);
    begin_number(p->out, COMPARED_COUNT - c->verdict);
    put_badge(p->out, tone_of_change(c->verdict), compared_name(c->verdict));
    html(p->out, "</td>");
    begin_number(p->out, c->ratio);
    html(p->out, "%s</td>", isnan(c->ratio) ? "" : change_text(c->ratio).text);
    put_time(p->out, c->old_ns);
    put_time(p->out, c->new_ns);
    html(p->out, "</tr>\n");
}

static void put_cases(page *p) {
    static const char *const columns[] = {"Verdict", "Change", "Before", "Now"};
    fault_index faults = faults_of(&p->run.checks);
    const comparison *c = &p->comparison;
    int64_t most_of_a_verdict = 0;
    for (compared_verdict v = 0; v < COMPARED_NEW; v++)
        most_of_a_verdict = cvp_max(most_of_a_verdict, c->counts[v]);
    if (most_of_a_verdict > MOST_LISTED_CASES)
        html(p->out,
             "<p class=\"notice\">Only %s of a verdict are listed. <code>cvparity compare --csv</code> has them "
             "all.</p>\n",
             counted_text(MOST_LISTED_CASES, "case").text);
    begin_list(p->out, "compared", "compared cases");
    for (int32_t i = 0; i < CVP_COUNT(columns); i++)
        put_column(p->out, columns[i]);
    begin_rows(p->out);
    int64_t listed[COMPARED_COUNT] = {0};
    for (int64_t i = 0; i < c->count && c->cases[i].verdict < COMPARED_NEW; i++)
        if (listed[c->cases[i].verdict]++ < MOST_LISTED_CASES)
            put_case(p, &faults, &c->cases[i]);
    end_list(p->out);
    text_pool_free(&faults.keys);
    free((void *)faults.rows);
}

static void put_comparison(page *p) {
    const comparison *c = &p->comparison;
    html(p->out, "<p>Against run <strong>%s</strong> (%s)", p->previous.name,
         date_text(run_file_value(&p->previous.facts, "started"), true).text);
    put_environment(p, &c->environment);
    html(p->out, ".");
    if (c->from_history > 0)
        html(p->out, " The history tells the noise of %s.", counted_text(c->from_history, "timed case").text);
    if (c->from_history < c->timed)
        html(p->out, " The noise of %s is assumed.", counted_text(c->timed - c->from_history, "timed case").text);
    html(p->out, "</p>\n");
    if (c->devices_differ)
        html(p->out, "<p class=\"notice\">The two runs are from different cards.</p>\n");
    if (!c->is_conclusive)
        html(p->out, "<p class=\"notice\">The comparison is inconclusive: this run is unfinished, or the two share no "
                     "case.</p>\n");
    for (int64_t i = 0; i < c->shifts.count; i++)
        html(p->out, "<p>For %s, %s, over %s.</p>\n", c->shifts.items[i].backend, shift_text(&c->shifts.items[i]).text,
             counted_text(c->shifts.items[i].cases, "case").text);
    html(p->out, "<p class=\"legend\">");
    if (c->is_conclusive && bad_count(c) == 0 && verdict_of(p).tone != TONE_BAD)
        put_badge(p->out, TONE_GOOD, "No new regression");
    for (compared_verdict v = 0; v < COMPARED_COUNT; v++) {
        short_text label = count_text(c->counts[v]);
        append_text(label.text, sizeof label.text, " %s", compared_name(v));
        if (c->counts[v] > 0)
            put_badge(p->out, tone_of_change(v), label.text);
    }
    html(p->out, "</p>\n");
    if (c->count > c->counts[COMPARED_NEW] + c->counts[COMPARED_SAME])
        put_cases(p);
}

void put_regressions(page *p) {
    html(p->out, "<section id=\"regressions\"><h2>Regressions</h2>\n");
    if (p->previous.folder)
        put_comparison(p);
    else
        html(p->out, "<p class=\"none\">There is no earlier run to compare with. <code>--baseline RUN</code> or "
                     "<code>--history DIR</code> gives one.</p>\n");
    if (p->history)
        put_recent_changes(p);
    html(p->out, "</section>\n");
}
