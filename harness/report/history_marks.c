#include "harness/report/history_marks.h"

#include "harness/results/stored_names.h"

enum { SHORTEST_COMMIT = 7 };

short_text night_link(const page *from, int32_t night) {
    short_text link = {""};
    append_text(link.text, sizeof link.text, "%snight-%d.html", way_to_files(from), night + 1);
    return link;
}

const page *page_of_card(const page *from, int32_t card) {
    for (int32_t i = 0; i < from->page_count; i++)
        if (from->pages[i].history && from->pages[i].card == card)
            return &from->pages[i];
    return NULL;
}

bool is_followed(const history *h, int32_t card) {
    return has_runs(&h->cards[card]) && (h->own_card < 0 || card == h->own_card);
}

void put_run(const page *p, int32_t run) {
    html(p->out, "<a href=\"%s\">%s</a>", night_link(p, p->history->standings[run].night).text,
         p->history->runs[run].name);
}

void put_run_place(const page *p, int32_t run, const environment_changes *changes) {
    const history *h = p->history;
    html(p->out, " on %s", h->cards[h->standings[run].card].name);
    const char *driver = unchanged_driver(&h->runs[run].facts, changes);
    if (*driver)
        html(p->out, ", driver <code>%s</code>", driver);
}

void put_fact_value(const page *p, const char *key, const char *value) {
    const size_t digits = strspn(value, "0123456789abcdef");
    const bool is_hash = digits >= SHORTEST_COMMIT && (!value[digits] || strcmp(value + digits, "-dirty") == 0);
    if (!p->commit_url || strcmp(key, "commit") != 0 || !is_hash) {
        html(p->out, "%s", *value ? value : "none");
        return;
    }
    char *address = format_text("%s%.*s", p->commit_url, (int32_t)digits, value);
    html(p->out, "<a href=\"%s\">%s</a>", address, value);
    free(address);
}

void put_environment(const page *p, const environment_changes *changes) {
    html(p->out, changes->count > 0 ? ", with " : ", in the same setting");
    for (const fact_change *c = changes->items; c < changes->items + changes->count; c++) {
        html(p->out, "%s%s <code>", c > changes->items ? "; " : "", c->key);
        put_fact_value(p, c->key, c->before);
        html(p->out, "</code> → <code>");
        put_fact_value(p, c->key, c->after);
        html(p->out, "</code>");
    }
}

void put_group_sentence(const page *p, const trouble_group *group) {
    html(p->out, "<strong>%s</strong> ", group_summary(group).text);
    put_run(p, group->run);
    put_run_place(p, group->run, &group->environment);
    if (group->has_earlier_run)
        put_environment(p, &group->environment);
    else
        html(p->out, ", " FIRST_TESTED);
}

tone tone_of_trouble(trouble_state state) {
    if (state == TROUBLE_ACCEPTED)
        return TONE_PLAIN;
    return is_standing(state) ? TONE_BAD : TONE_GOOD;
}

tone tone_of_outcome(run_outcome which) {
    if (which == RUN_INCOMPLETE)
        return TONE_CAUTION;
    return which == RUN_PASSED ? TONE_GOOD : TONE_BAD;
}
