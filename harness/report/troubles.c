/* Verdicts over time: a strip of nights for each card, and the list of troubles. */
#include <inttypes.h>

#include "harness/report/history_marks.h"
#include "harness/report/rerun_block.h"
#include "harness/results/stored_names.h"
#include "harness/tracking/history/cards.h"

enum { STRIP_NIGHTS = 60, MOST_OF_A_STATE = 2000, FEWEST_OF_A_GROUP = 4 };

/* How many losses stood in each run, but for accepted ones. Free the counts. */
static int64_t *count_losses(const history *h) {
    int64_t *counts = allocate(h->run_count, sizeof(int64_t));
    for (int64_t i = 0; i < h->trouble_count; i++) {
        const trouble *t = &h->troubles[i];
        if (!t->is_loss || t->state == TROUBLE_ACCEPTED)
            continue;
        counts[t->first_run]++;
        if (t->end_run >= 0)
            counts[t->end_run]--;
    }
    for (int32_t run = 0; run < h->run_count; run++)
        if (h->standings[run].previous >= 0)
            counts[run] += counts[h->standings[run].previous];
    return counts;
}

static void put_night_cell(const page *p, int32_t run, bool has_loss) {
    const run_standing *standing = &p->history->standings[run];
    html(p->out, "<a class=\"%s\" href=\"%s\" title=\"%s: %s%s\"></a>",
         tone_class(has_loss ? TONE_BAD : tone_of_outcome(standing->outcome)), night_link(p, standing->night).text,
         p->history->runs[run].name, outcome_name(standing->outcome), has_loss ? ", with lost coverage" : "");
}

static void put_card_heading(const page *p, int32_t card) {
    const history_card *one = &p->history->cards[card];
    const page *own = page_of_card(p, card);
    html(p->out, "<p>");
    if (own && own != p)
        html(p->out, "<a href=\"%s\">%s</a> ", page_link(p, own).text, one->name);
    else
        html(p->out, "%s ", one->name);
    const page_verdict standing = own ? verdict_of(own) : (page_verdict){TONE_CAUTION, "Unfinished"};
    put_badge(p->out, standing.tone, standing.headline);
    if (own && nights_missed(p->history, one) > 0)
        html(p->out, " <small>no run for %s</small>", counted_text(nights_missed(p->history, one), "night").text);
    html(p->out, "</p>");
}

static void put_card_strip(const page *p, int32_t card, const int64_t *losses) {
    const history *h = p->history;
    const int32_t first_night = (int32_t)cvp_max(h->night_count - STRIP_NIGHTS, 0);
    int32_t runs[STRIP_NIGHTS] = {0}; /* plus one */
    for (int32_t run = h->cards[card].last_run; run >= 0 && h->standings[run].night >= first_night;
         run = h->standings[run].previous)
        runs[h->standings[run].night - first_night] = run + 1;
    put_card_heading(p, card);
    html(p->out, "<div class=\"strip\">");
    for (int32_t i = 0; i < h->night_count - first_night; i++) {
        if (runs[i] > 0)
            put_night_cell(p, runs[i] - 1, losses[runs[i] - 1] > 0);
        else
            html(p->out, "<span></span>");
    }
    html(p->out, "</div>\n");
}

static void put_all_nights(const page *p) {
    const history *h = p->history;
    html(p->out, "<details><summary>All %s</summary><p class=\"legend\">", counted_text(h->night_count, "night").text);
    for (int32_t first = 0, end = 0; first < h->run_count; first = end) {
        run_outcome worst = RUN_PASSED;
        for (; end < h->run_count && h->standings[end].night == h->standings[first].night; end++)
            worst = h->standings[end].outcome > worst ? h->standings[end].outcome : worst;
        html(p->out, "<a href=\"%s\">", night_link(p, h->standings[first].night).text);
        put_badge(p->out, tone_of_outcome(worst),
                  date_text(run_file_value(&h->runs[first].facts, "started"), false).text);
        html(p->out, "</a>");
    }
    html(p->out, "</p></details>\n");
}

void put_strip(const page *p) {
    const history *h = p->history;
    int64_t *losses = count_losses(h);
    html(p->out, "<div class=\"cards\" id=\"nights\">");
    for (int32_t card = 0; card < h->card_count; card++)
        if (is_followed(h, card))
            put_card_strip(p, card, losses);
    html(p->out, "<p><small>A box is a night, and the newest is on the right. A tall one failed or lacked "
                 "coverage.</small></p></div>");
    put_all_nights(p);
    free(losses);
}

static void put_trouble_command(const page *p, const trouble *t) {
    const stored_run *run = &p->history->runs[t->is_loss ? t->before_run : t->last_run];
    recorded_call call = rerun_read(&run->facts, table_specs[t->table].command);
    put_rerun(p->out, &call, &(stored_row){t->id, t->backend, t->variant, t->mode, t->profile, .detail = ""});
    rerun_free(&call);
}

static void put_trouble(const page *p, const trouble_group *group, const trouble *t) {
    const history *h = p->history;
    html(p->out, "<tr>");
    char *remark = format_text("%s, %s", table_specs[t->table].command, h->cards[t->card].name);
    begin_case(p->out, t->id, remark, false);
    free(remark);
    put_anchor(p->out, "trouble", t - h->troubles);
    html(p->out, "<p>%s: %s%s</p>", trouble_way(t).text, t->detail, steadiness_remark(t->again).text);
    if (*t->excuse)
        html(p->out, "<p>Accepted: %s</p>", t->excuse);
    html(p->out, "<p>");
    put_group_sentence(p, group);
    html(p->out, ".");
    if (!t->is_loss) {
        html(p->out, " It last failed in ");
        put_run(p, t->last_run);
        html(p->out, ".");
    }
    html(p->out, "</p>");
    if (!t->is_general)
        put_trouble_command(p, t);
    end_case(p->out);
    begin_number(p->out, TROUBLE_STATES - t->state);
    put_badge(p->out, tone_of_trouble(t->state), trouble_name(t->state));
    html(p->out, "</td>");
    begin_number(p->out, group->run);
    html(p->out, "%s</td></tr>\n", date_text(run_file_value(&h->runs[group->run].facts, "started"), false).text);
}

/* The first screen links to the first few ids of a group, and each may have a row for every table. */
static void put_trouble_list(const page *p) {
    int64_t listed[TROUBLE_STATES] = {0}, all = 0;
    begin_list(p->out, "troubles", "followed cases");
    put_column(p->out, "State");
    put_column(p->out, "Since");
    begin_rows(p->out);
    for (trouble_group g = next_group(p->history, NULL); g.count > 0; g = next_group(p->history, &g)) {
        const int64_t fewest = is_standing(g.first->state) ? FEWEST_OF_A_GROUP * TABLE_COUNT : 0;
        for (int64_t i = 0; i < g.count && (i < fewest || listed[g.first->state] < MOST_OF_A_STATE); i++, all++) {
            put_trouble(p, &g, &g.first[i]);
            listed[g.first->state]++;
        }
    }
    end_list(p->out);
    if (all < p->history->trouble_count)
        html(p->out, "<p class=\"notice\">Only %s are listed. <code>cvparity trend --out</code> writes them all.</p>\n",
             count_text(all).text);
}

void put_troubles(const page *p) {
    if (!p->history)
        return;
    html(p->out, "<section id=\"over-time\"><h2>Verdicts over time</h2>\n");
    if (p->history->trouble_count > 0)
        put_trouble_list(p);
    else
        html(p->out, "<p class=\"none\">No case has failed, and no coverage was lost.</p>\n");
    html(p->out, "</section>\n");
}
