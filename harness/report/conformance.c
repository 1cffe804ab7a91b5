/* The matrix of routines and types, and the checked cases behind it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/report/checked_cases.h"
#include "harness/report/page.h"
#include "harness/report/rerun_block.h"
#include "harness/results/stored_names.h"
#include "harness/results/verdict/page.h"

/* Of a case's results that did not pass, this many get their detail and command; the rest are only named. */
enum { MOST_EXPLAINED = 3 };

typedef struct cell {
    int64_t cases, gravest; /* all, and those as grave as the first */
    const checked_case *first;
} cell;

typedef struct matrix {
    const checked_list *list;
    cell *cells;
    bool *has_type;
} matrix;

static int64_t place_of(const checked_list *list, const checked_case *c) {
    return c->routine * list->types.count + c->type;
}

static matrix matrix_of(const checked_list *list) {
    const matrix m = {list, allocate(list->routines.count * list->types.count, sizeof(cell)),
                      allocate(list->types.count, sizeof(bool))};
    for (const checked_case *c = list->items; c < list->items + list->count; c++) {
        cell *at = &m.cells[place_of(list, c)];
        at->first = at->first ? at->first : c;
        at->cases++;
        at->gravest += gravity_of(c->rows[0]->verdict) == gravity_of(at->first->rows[0]->verdict);
        m.has_type[c->type] = true;
    }
    return m;
}

static void put_cell(FILE *out, const matrix *m, int64_t routine, int64_t type) {
    const int64_t place = routine * m->list->types.count + type;
    const cell *at = &m->cells[place];
    if (!at->first) {
        html(out, "<td></td>");
        return;
    }
    const verdict v = at->first->rows[0]->verdict;
    const char *type_name = m->list->types.texts[type];
    html(out, "<td><a class=\"%s\" href=\"#cell-%" PRId64 "\" title=\"%s%s%s: %s in %" PRId64 " of %s\">%" PRId64,
         tone_class(tone_of(v)), place, m->list->routines.texts[routine], *type_name ? ", " : "", type_name,
         is_fault(v) ? "a fault" : verdict_name(v), at->gravest, counted_text(at->cases, "case").text, at->gravest);
    if (at->gravest < at->cases)
        html(out, "<small>/%" PRId64 "</small>", at->cases);
    html(out, "</a></td>");
}

static void put_matrix(FILE *out, const matrix *m) {
    const checked_list *list = m->list;
    html(out, "<p class=\"legend\">");
    put_badge(out, TONE_GOOD, "passed");
    put_badge(out, TONE_BAD, "failed");
    put_badge(out, TONE_CAUTION, "skipped or waived");
    put_badge(out, TONE_PLAIN, "unsupported");
    html(out, "</p><div class=\"scroll\"><table class=\"matrix\"><thead><tr><th>Routine</th>");
    for (int64_t type = 0; type < list->types.count; type++)
        if (m->has_type[type])
            put_column(out, *list->types.texts[type] ? list->types.texts[type] : "no type");
    begin_rows(out);
    for (int64_t routine = 0; routine < list->routines.count; routine++) {
        html(out, "<tr><th>%s</th>", list->routines.texts[routine]);
        for (int64_t type = 0; type < list->types.count; type++)
            if (m->has_type[type])
                put_cell(out, m, routine, type);
        html(out, "</tr>\n");
    }
    end_list(out);
}

static void put_passing(FILE *out, const recorded_call *call, const checked_case *c) {
    stored_row all = *c->rows[0];
    if (*all.detail)
        html(out, "<p>%s</p>", all.detail);
    for (int64_t i = 1; i < c->count; i++) {
        if (strcmp(c->rows[i]->variant, all.variant) != 0)
            all.variant = "*";
        if (strcmp(c->rows[i]->mode, all.mode) != 0 && rerun_option(call, "--modes"))
            all.mode = rerun_option(call, "--modes");
    }
    put_rerun(out, call, &all);
}

static void put_troubled(FILE *out, const recorded_call *call, const checked_case *c) {
    const bool is_unsupported = c->rows[0]->verdict == VERDICT_UNSUPPORTED;
    const int64_t explained = is_unsupported ? 1 : MOST_EXPLAINED;
    for (int64_t i = 0; i < c->count && (is_unsupported || gravity_of(c->rows[i]->verdict) > gravity_of(VERDICT_PASS));
         i++) {
        const stored_row *row = c->rows[i];
        if (i < explained)
            put_explained(out, call, row);
        else
            html(out, "%s%s (%s%s%s)", i == explained ? "Also " : ", ", row->variant, verdict_name(row->verdict),
                 has_own_mode(row) ? ", " : "", has_own_mode(row) ? row->mode : "");
    }
}

static void put_cases(const page *p, const matrix *m) {
    recorded_call call = rerun_read(&p->run.facts, "check");
    begin_list(p->out, "checked", "checked cases");
    put_column(p->out, "Verdict");
    put_column(p->out, "Passed");
    begin_rows(p->out);
    for (const checked_case *c = m->list->items; c < m->list->items + m->list->count; c++) {
        if (!c->is_listed)
            continue;
        const stored_row *worst = c->rows[0];
        const int64_t place = place_of(m->list, c);
        html(p->out, "<tr data-cell=\"%" PRId64 "\"", place);
        if (m->cells[place].first == c)
            html(p->out, " id=\"cell-%" PRId64 "\"", place);
        html(p->out, ">");
        const bool is_other = strcmp(worst->backend, p->run.checks.rows[0].backend) != 0;
        begin_case(p->out, worst->id, is_other ? worst->backend : "", c == m->list->items && is_fault(worst->verdict));
        if (is_fault(worst->verdict))
            put_anchor(p->out, "fault", worst - p->run.checks.rows);
        if (worst->verdict == VERDICT_PASS)
            put_passing(p->out, &call, c);
        else
            put_troubled(p->out, &call, c);
        end_case(p->out);
        begin_number(p->out, gravity_of(worst->verdict));
        put_badge(p->out, tone_of(worst->verdict), verdict_name(worst->verdict));
        int64_t served = 0;
        for (int64_t i = 0; i < c->count; i++)
            served += c->rows[i]->verdict != VERDICT_UNSUPPORTED;
        html(p->out, "</td><td>%" PRId64 " of %" PRId64 "</td></tr>\n", c->passes, served);
    }
    end_list(p->out);
    rerun_free(&call);
}

static void put_modes(const page *p) {
    text_pool modes = {0};
    int64_t *counts = count_by_mode(&p->run.checks, &modes);
    html(p->out, "<h3 id=\"modes\">By mode</h3>\n");
    begin_counts(p->out);
    for (int64_t i = 0; i < modes.count; i++) {
        html(p->out, "<tr><th>%s</th>", *modes.texts[i] ? modes.texts[i] : mode_name(MODE_DEFAULT));
        end_counts_row(p->out, &counts[i * VERDICT_COUNT]);
    }
    html(p->out, "</table></div>\n");
    free(counts);
    text_pool_free(&modes);
}

void put_conformance(const page *p) {
    html(p->out, "<section id=\"conformance\"><h2>Conformance</h2>\n");
    if (p->run.checks.count == 0) {
        html(p->out, "<p class=\"none\">This run has no results of <code>cvparity check</code>.</p></section>\n");
        return;
    }
    checked_list list = checked_cases_of(&p->run.checks);
    const matrix m = matrix_of(&list);
    const stored_row *first = &p->run.checks.rows[0];
    html(p->out, "<p>%s of <strong>%s</strong>", counted_text(list.count, "case").text, first->backend);
    if (*first->profile)
        html(p->out, ", under the %s profile", first->profile);
    html(p->out, ". A case passes if every variant that supports it does. A cell counts its worst kind of case, "
                 "and links to its cases.</p>\n");
    put_matrix(p->out, &m);
    put_modes(p);
    html(p->out, "<h3>Checked cases, worst first</h3>\n");
    if (list.listed < list.count)
        html(p->out,
             "<p class=\"notice\">Only %s are listed: the worst, and some of each routine and type. "
             "<code>check.csv</code> has them all.</p>\n",
             counted_text(list.listed, "case").text);
    put_cases(p, &m);
    html(p->out, "</section>\n");
    free(m.cells);
    free(m.has_type);
    checked_list_free(&list);
}
