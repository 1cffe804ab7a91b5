#include "harness/tracking/history/trouble.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/results/stored_names.h"
#include "harness/tracking/history/history.h"

static bool is_over(const trouble *t) {
    return t->state > TROUBLE_ACCEPTED;
}

/* What stands is listed oldest first, and what is over newest first. */
static int by_group(const trouble *a, const trouble *b) {
    const int32_t differences[] = {(int32_t)a->state - (int32_t)b->state, is_over(a) ? b->end_run - a->end_run : 0,
                                   a->first_run - b->first_run,           is_over(a) ? a->last_run - b->last_run : 0,
                                   b->before_run - a->before_run,         a->is_loss - b->is_loss,
                                   b->is_general - a->is_general};
    for (int32_t i = 0; i < CVP_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i];
    return 0;
}

static int by_group_and_case(const void *left, const void *right) {
    const trouble *a = left, *b = right;
    int order = by_group(a, b);
    if (order == 0)
        order = strverscmp(a->id, b->id);
    if (order == 0)
        order = strcmp(a->backend, b->backend);
    return order != 0 ? order : (int)a->table - (int)b->table;
}

void sort_troubles(trouble *troubles, int64_t count) {
    if (count > 0)
        qsort(troubles, (size_t)count, sizeof(trouble), by_group_and_case);
}

trouble_group next_group(const history *h, const trouble_group *group) {
    const int64_t from = group ? group->first - h->troubles + group->count : 0;
    if (from == h->trouble_count)
        return (trouble_group){0};
    const trouble *first = &h->troubles[from];
    trouble_group next = {.first = first, .run = is_over(first) ? first->end_run : first->first_run};
    while (from + next.count < h->trouble_count && by_group(first, first + next.count) == 0)
        next.count++;
    const int32_t before = is_over(first) ? first->last_run : first->before_run;
    next.has_earlier_run = before >= 0;
    if (next.has_earlier_run)
        next.environment = environment_between(&h->runs[before].facts, &h->runs[next.run].facts);
    return next;
}

/* A case that fails in `check` and in `bench` is one case. */
static int64_t count_ids(const trouble_group *group) {
    int64_t count = 1;
    for (int64_t i = 1; i < group->count; i++)
        count += strcmp(group->first[i].id, group->first[i - 1].id) != 0;
    return count;
}

short_text group_summary(const trouble_group *group) {
    static const char *const phrases[TROUBLE_STATES] = {
        [TROUBLE_FAILING] = "failing since",   [TROUBLE_NOT_RERUN] = "not run again after failing from",
        [TROUBLE_FLAKY] = "flaky since",       [TROUBLE_LOST] = "not tested since",
        [TROUBLE_ACCEPTED] = "accepted, from", [TROUBLE_FIXED] = "fixed in",
        [TROUBLE_RESTORED] = "tested again in"};
    const trouble *first = group->first;
    const int64_t count = count_ids(group);
    const char *noun = "case";
    if (first->is_general)
        noun = first->is_loss ? "setting" : "verdict";
    short_text text = {""};
    append_text(text.text, sizeof text.text, "%" PRId64 " %s%s %s", count, noun, count == 1 ? "" : "s",
                phrases[first->state]);
    return text;
}

static void count_standing(const history *h, int32_t card, int64_t counts[TROUBLE_STATES]) {
    const trouble *counted = NULL;
    for (int64_t i = 0; i < h->trouble_count && is_standing(h->troubles[i].state); i++) {
        const trouble *t = &h->troubles[i];
        const bool is_same_case = counted && by_group(counted, t) == 0 && strcmp(counted->id, t->id) == 0;
        counts[t->state] += (card < 0 || t->card == card) && !is_same_case;
        counted = t;
    }
}

short_text standing_tally(const history *h, int32_t card) {
    int64_t counts[TROUBLE_STATES] = {0};
    count_standing(h, card, counts);
    short_text text = {""};
    for (trouble_state state = 0; state < TROUBLE_STATES; state++)
        if (counts[state] > 0)
            append_text(text.text, sizeof text.text, "%s%" PRId64 " %s", *text.text ? ", " : "", counts[state],
                        trouble_name(state));
    return text;
}

bool is_news(const history *h, const trouble_group *group) {
    const trouble *first = group->first;
    return is_standing(first->state) || (is_over(first) && first->end_run == h->cards[first->card].last_run);
}

short_text trouble_way(const trouble *t) {
    const char *variant = own_variant(t->variant);
    short_text text = {""};
    append_text(text.text, sizeof text.text, "%s of %s%s%s", table_specs[t->table].command, t->backend,
                *variant ? " " : "", variant);
    if (has_own_mode(&(stored_row){.mode = t->mode}))
        append_text(text.text, sizeof text.text, ", mode %s", t->mode);
    return text;
}
