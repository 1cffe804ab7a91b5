#include "harness/tracking/fleet.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/tracking/history/cards.h"
#include "harness/tracking/siblings.h"

static void add_remark(card_summary *summary, const char *before, const char *text) {
    short_text *all = &summary->remarks;
    if (*text)
        append_text(all->text, sizeof all->text, "%s%s%s", *all->text ? "; " : "", before, text);
}

/* A trouble stands for each reason that a card's newest run fails for. */
static card_summary summarise_card(const history *h, int32_t card, const char *slowness) {
    const history_card *one = &h->cards[card];
    const run_standing *newest = one->last_run < 0 ? NULL : &h->standings[one->last_run];
    const bool is_incomplete = newest && newest->outcome == RUN_INCOMPLETE;
    const short_text tally = standing_tally(h, card);
    card_summary summary = {
        card, is_incomplete || one->later_run ? RUN_INCOMPLETE : RUN_PASSED, *slowness != '\0', {""}};
    if (*tally.text)
        summary.outcome = RUN_FAILED;
    add_remark(&summary, "", tally.text);
    add_remark(&summary, "", is_incomplete ? newest->reason : "");
    add_remark(&summary, "a later run is unfinished or unreadable: ", one->later_run ? one->later_run : "");
    add_remark(&summary, "", slowness);
    add_remark(&summary, "its last run is ", newest && nights_missed(h, one) > 0 ? h->runs[one->last_run].name : "");
    return summary;
}

static int worst_first(const void *left, const void *right) {
    const card_summary *a = left, *b = right;
    if (a->outcome != b->outcome)
        return a->outcome > b->outcome ? -1 : 1;
    return a->is_slow != b->is_slow ? b->is_slow - a->is_slow : a->card - b->card;
}

static short_text headline_of(const history *h, const fleet_summary *fleet) {
    int32_t as_bad = 0;
    while (as_bad < fleet->count && fleet->cards[as_bad].outcome == fleet->outcome)
        as_bad++;
    short_text line = {""};
    if (fleet->outcome == RUN_FAILED)
        append_text(line.text, sizeof line.text, "FAILED: %s", standing_tally(h, -1).text);
    else if (fleet->outcome == RUN_INCOMPLETE)
        append_text(line.text, sizeof line.text, "INCOMPLETE: the newest run is not whole");
    else
        append_text(line.text, sizeof line.text, "PASSED: no failure or loss of coverage stands");
    if (fleet->count > 1)
        append_text(line.text, sizeof line.text, ", on %d of %d cards", as_bad, fleet->count);
    return line;
}

fleet_summary summarise_fleet(const history *h) {
    fleet_summary fleet = {.cards = allocate(h->card_count, sizeof(card_summary))};
    short_text *slowness = compare_siblings(h);
    for (int32_t card = 0; card < h->card_count; card++)
        if (has_runs(&h->cards[card]))
            fleet.cards[fleet.count++] = summarise_card(h, card, slowness[card].text);
    free(slowness);
    qsort(fleet.cards, (size_t)fleet.count, sizeof(card_summary), worst_first);
    fleet.outcome = fleet.count > 0 ? fleet.cards[0].outcome : RUN_INCOMPLETE;
    fleet.headline = headline_of(h, &fleet);
    return fleet;
}

void fleet_summary_free(fleet_summary *fleet) {
    free(fleet->cards);
}
