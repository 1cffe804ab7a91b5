/* What stands in a history, for a comment or a job's summary. The bounds are in export.h. */
#include <inttypes.h>
#include <string.h>

#include "harness/report/export/export.h"
#include "harness/report/second_look.h"
#include "harness/tracking/history/cards.h"

static void put_spans(FILE *out, const char *before, const char *text) {
    fputs(before, out);
    put_markdown_span(out, text);
}

static void put_group(FILE *out, const history *h, const trouble_group *group) {
    const stored_run *run = &h->runs[group->run];
    fprintf(out, "- **%s**", group_summary(group).text);
    put_spans(out, " ", run->name);
    put_spans(out, " on ", h->cards[group->first->card].name);
    const char *driver = unchanged_driver(&run->facts, &group->environment);
    if (*driver)
        put_spans(out, ", driver ", driver);
    for (int32_t i = 0; i < cvp_min(group->environment.count, MOST_GROUP_CHANGES); i++) {
        const fact_change *change = &group->environment.items[i];
        fprintf(out, "%s %s", i ? ";" : ", with", change->key);
        put_spans(out, " ", *change->before ? change->before : "none");
        put_spans(out, " → ", *change->after ? change->after : "none");
    }
    int64_t named = 0;
    for (int64_t i = 0; i < group->count; i++) {
        const trouble *t = &group->first[i];
        if ((i == 0 || strcmp(t->id, t[-1].id) != 0) && named++ < MOST_GROUP_CASES)
            put_spans(out, "\n  - ", t->id);
    }
    if (named > MOST_GROUP_CASES)
        fprintf(out, "\n  - and %" PRId64 " more", named - MOST_GROUP_CASES);
    fputc('\n', out);
}

void put_markdown_troubles(FILE *out, const history *h, int32_t most) {
    int64_t shown = 0;
    for (trouble_group g = next_group(h, NULL); g.count > 0; g = next_group(h, &g)) {
        if (!is_news(h, &g) || shown++ >= most)
            continue;
        if (shown == 1)
            fputs("\n#### Over time\n\n", out);
        put_group(out, h, &g);
    }
    if (shown > most)
        fprintf(out, "\n%" PRId64 " more are in the output of `cvparity trend`.\n", shown - most);
}

static int64_t newest_slowdowns(const history *h) {
    int64_t count = 0;
    for (const history_card *card = h->cards; card < h->cards + h->card_count; card++)
        if (card->last_run >= 0 && nights_missed(h, card) == 0)
            count += confirmed_slowdowns(&h->runs[card->last_run]);
    return count;
}

void export_history_markdown(FILE *out, const history *h) {
    enum { MOST_CARDS = 32, MOST_GROUPS = 12, MOST_CARD_BYTES = 2 * MOST_MARKDOWN_SPAN + 50 };
    _Static_assert(MOST_CARDS * MOST_CARD_BYTES + MOST_GROUPS * MOST_GROUP_BYTES + 1000 < GITHUB_LIMIT, "too long");
    fleet_summary fleet = summarise_fleet(h);
    const int64_t slower = newest_slowdowns(h);
    if (slower > 0 && fleet.outcome != RUN_FAILED)
        fprintf(out, "### cvparity FAILED: %" PRId64 " slower in the newest night\n\n", slower);
    else
        fprintf(out, "### cvparity %s\n\n", fleet.headline.text);
    fputs("| card | verdict | remarks |\n|---|---|---|\n", out);
    for (int32_t i = 0; i < cvp_min(fleet.count, MOST_CARDS); i++) {
        fputs("| ", out);
        put_markdown_cell(out, h->cards[fleet.cards[i].card].name);
        fprintf(out, " | %s | ", outcome_name(fleet.cards[i].outcome));
        put_markdown_cell(out, fleet.cards[i].remarks.text);
        fputs(" |\n", out);
    }
    if (fleet.count > MOST_CARDS)
        fprintf(out, "\n%d more cards are no worse.\n", fleet.count - MOST_CARDS);
    put_markdown_troubles(out, h, MOST_GROUPS);
    fleet_summary_free(&fleet);
}
