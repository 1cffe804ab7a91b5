/* The first screen: what is wrong, since when and why, each with a link to its row. */
#include <inttypes.h>

#include "harness/report/history_marks.h"
#include "harness/results/stored_names.h"

enum { MOST_FINDINGS = 3, MOST_NAMED = 3 };

static void put_named(const page *p, const char *anchor, int64_t number, const char *id) {
    html(p->out, "<a class=\"case\" href=\"#%s-%" PRId64 "\">%s</a>", anchor, number, id);
}

static void put_rest(const page *p, bool has_more, const char *section) {
    if (has_more)
        html(p->out, "<a href=\"#%s\">and more</a>", section);
}

static void put_group(const page *p, const trouble_group *group) {
    html(p->out, "<li>");
    put_group_sentence(p, group);
    int64_t named = 0;
    for (int64_t i = 0; i < group->count && named <= MOST_NAMED; i++) {
        const trouble *t = &group->first[i];
        if ((i == 0 || strcmp(t->id, t[-1].id) != 0) && named++ < MOST_NAMED)
            put_named(p, "trouble", t - p->history->troubles, t->id);
    }
    put_rest(p, named > MOST_NAMED, "troubles");
    html(p->out, "</li>\n");
}

/* The page's own card comes first. */
static void put_standing_groups(const page *p) {
    int64_t shown = 0;
    for (int32_t round = 0; round < 2; round++)
        for (trouble_group g = next_group(p->history, NULL); g.count > 0 && is_standing(g.first->state);
             g = next_group(p->history, &g))
            if ((g.first->card == p->card) == (round == 0) && shown++ < MOST_FINDINGS)
                put_group(p, &g);
    if (shown > MOST_FINDINGS)
        html(p->out, "<li><a href=\"#troubles\">%s</a> of this kind; in all, %s.</li>\n",
             counted_text(shown - MOST_FINDINGS, "further finding").text, standing_tally(p->history, -1).text);
}

static void put_slowdowns_of(const page *p, const change_point *lead, int64_t count) {
    html(p->out, "<li><strong>%s slower since</strong> ", counted_text(count, "case").text);
    put_run(p, lead->run);
    put_run_place(p, lead->run, &lead->environment);
    put_environment(p, &lead->environment);
    int64_t named = 0;
    for (const change_point *c = lead; c < p->trend->changes + p->trend->count && named < MOST_NAMED; c++)
        if (c->is_open && c->run == lead->run) {
            put_named(p, "changed", c->series, p->history->series[c->series].id);
            named++;
        }
    put_rest(p, count > named, "changed");
    html(p->out, "</li>\n");
}

/* Those of the run with the most. */
static void put_open_slowdowns(const page *p) {
    int64_t *counts = allocate(p->history->run_count, sizeof(int64_t));
    int32_t busiest = 0;
    for (int64_t i = 0; i < p->trend->count; i++) {
        const change_point *change = &p->trend->changes[i];
        if (change->is_open && p->history->series[change->series].card == p->card &&
            ++counts[change->run] > counts[busiest])
            busiest = change->run;
    }
    for (int64_t i = 0; i < p->trend->count; i++)
        if (p->trend->changes[i].is_open && p->trend->changes[i].run == busiest && counts[busiest] > 0) {
            put_slowdowns_of(p, &p->trend->changes[i], counts[busiest]);
            break;
        }
    free(counts);
}

static void put_slow_siblings(const page *p) {
    for (int32_t card = 0; p->slow_siblings && card < p->history->card_count; card++)
        if (*p->slow_siblings[card].text && is_followed(p->history, card))
            html(p->out, "<li><strong>A slow card:</strong> on %s, %s.</li>\n", p->history->cards[card].name,
                 p->slow_siblings[card].text);
}

static void put_own_faults(const page *p) {
    text_pool named = {0};
    for (int64_t i = 0; i < p->run.checks.count && named.count <= MOST_NAMED; i++) {
        const stored_row *row = &p->run.checks.rows[i];
        const int64_t known = named.count;
        if (!is_fault(row->verdict) || text_pool_number(&named, row->id) < known || known == MOST_NAMED)
            continue;
        if (known == 0)
            html(p->out, "<li><strong>Failing:</strong>");
        put_named(p, "fault", i, row->id);
    }
    put_rest(p, named.count > MOST_NAMED, "checked");
    if (named.count > 0)
        html(p->out, "</li>\n");
    text_pool_free(&named);
}

/* The troubles tell of faults and of lost cases, where there is a history. */
static void put_comparison_findings(const page *p) {
    const comparison *c = &p->comparison;
    const int64_t first = p->history ? c->counts[COMPARED_BROKEN] + c->counts[COMPARED_FAILING] : 0;
    const int64_t end = p->history ? first + c->counts[COMPARED_SLOWER] : bad_count(c);
    if (first == end)
        return;
    html(p->out, "<li><strong>%s %s than in</strong> %s", counted_text(end - first, "case").text,
         p->history ? "slower" : "worse or no better", p->previous.name);
    put_environment(p, &c->environment);
    for (int64_t i = 0; i < cvp_min(c->shifts.count, MOST_NAMED); i++)
        html(p->out, "; %s", shift_text(&c->shifts.items[i]).text);
    for (int64_t i = first; i < cvp_min(end, first + MOST_NAMED); i++)
        put_named(p, "compared", i, c->cases[i].id);
    put_rest(p, end - first > MOST_NAMED, "compared");
    html(p->out, "</li>\n");
}

void put_findings(const page *p) {
    html(p->out, "<ol class=\"findings\">");
    if (p->history)
        put_standing_groups(p);
    else if (!p->previous.folder)
        put_own_faults(p);
    put_comparison_findings(p);
    if (p->history) {
        put_open_slowdowns(p);
        put_slow_siblings(p);
    }
    html(p->out, "</ol>");
}
