#include "harness/report/nights.h"

#include <inttypes.h>

#include "harness/report/history_marks.h"
#include "harness/results/stored_names.h"

enum { MOST_NAMED = 20 };

typedef enum event_kind { BEGAN_FAILING, LOST, ENDED, SLOWER, FASTER, EVENT_KINDS } event_kind;

typedef struct event_list {
    int64_t count;
    int64_t items[MOST_NAMED]; /* the first: places among the troubles, or from SLOWER on among the changes */
} event_list;

typedef struct run_events {
    event_list lists[EVENT_KINDS];
} run_events;

static void add_event(night_book *book, int32_t run, event_kind kind, int64_t item) {
    event_list *list = &book->events[run].lists[kind];
    if (list->count < MOST_NAMED)
        list->items[list->count] = item;
    list->count++;
}

night_book night_book_of(const page *index) {
    const history *h = index->history;
    night_book book = {allocate(h->run_count, sizeof(run_events)), allocate(h->night_count + 1, sizeof(int32_t))};
    for (int32_t run = 0; run < h->run_count; run++)
        book.first_runs[h->standings[run].night + 1] = run + 1;
    for (int64_t i = 0; i < h->trouble_count; i++) {
        const trouble *t = &h->troubles[i];
        add_event(&book, t->first_run, t->is_loss ? LOST : BEGAN_FAILING, i);
        if (t->end_run >= 0)
            add_event(&book, t->end_run, ENDED, i);
    }
    for (int64_t i = 0; i < index->trend->count; i++)
        add_event(&book, index->trend->changes[i].run, index->trend->changes[i].ratio > 1 ? SLOWER : FASTER, i);
    return book;
}

static void put_event(const page *p, event_kind kind, int64_t item) {
    if (kind >= SLOWER) {
        const change_point *change = &p->trend->changes[item];
        const history_series *s = &p->history->series[change->series];
        html(p->out, "<li><code>%s</code> %s: %s, from %s to %s</li>", s->id, runner_text(s->backend, s->variant).text,
             change_text(change->ratio).text, time_text(change->before_ns).text, time_text(change->after_ns).text);
        return;
    }
    const trouble *t = &p->history->troubles[item];
    html(p->out, "<li><a href=\"../index.html#trouble-%" PRId64 "\"><code>%s</code></a> %s; now ", item, t->id,
         trouble_way(t).text);
    put_badge(p->out, tone_of_trouble(t->state), trouble_name(t->state));
    html(p->out, "</li>");
}

static void put_events(const page *p, const run_events *events) {
    static const char *const titles[EVENT_KINDS] = {"Began to fail", "No longer tested", "Well again", "Became slower",
                                                    "Became faster"};
    for (event_kind kind = 0; kind < EVENT_KINDS; kind++) {
        const event_list *list = &events->lists[kind];
        if (list->count == 0)
            continue;
        html(p->out, "<h3>%s</h3><ul>", titles[kind]);
        for (int64_t i = 0; i < cvp_min(list->count, MOST_NAMED); i++)
            put_event(p, kind, list->items[i]);
        if (list->count > MOST_NAMED)
            html(p->out, "<li>and %s more</li>", count_text(list->count - MOST_NAMED).text);
        html(p->out, "</ul>\n");
    }
}

static void put_night_run(const page *p, const night_book *book, int32_t place) {
    const history *h = p->history;
    const stored_run *run = &h->runs[place];
    const run_standing *standing = &h->standings[place];
    html(p->out, "<section><h2>");
    put_badge(p->out, tone_of_outcome(standing->outcome), outcome_name(standing->outcome));
    html(p->out, " %s</h2><p>Run <strong>%s</strong>", h->cards[standing->card].name, run->name);
    if (standing->previous >= 0) {
        html(p->out, ", after ");
        put_run(p, standing->previous);
        const environment_changes changes = environment_between(&h->runs[standing->previous].facts, &run->facts);
        put_environment(p, &changes);
    }
    html(p->out, "%s%s.</p>", *standing->reason ? ": " : "", standing->reason);
    put_events(p, &book->events[place]);
    put_facts(p, &run->facts);
    html(p->out, "</section>\n");
}

void put_night(FILE *out, const page *index, const night_book *book, int32_t night) {
    page p = *index;
    p.number = -1;
    p.out = out;
    const history *h = p.history;
    const int32_t first = book->first_runs[night], end = book->first_runs[night + 1];
    const short_text date = date_text(run_file_value(&h->runs[first].facts, "started"), true);
    put_head(out, "The night", date.text, "");
    html(out, "<nav aria-label=\"Nights\"><div><a href=\"../index.html\">Newest verdict</a>");
    if (night > 0)
        html(out, "<a rel=\"prev\" href=\"%s\">← Night before</a>", night_link(&p, night - 1).text);
    if (night + 1 < h->night_count)
        html(out, "<a rel=\"next\" href=\"%s\">Night after →</a>", night_link(&p, night + 1).text);
    html(out, "</div></nav>\n<main><section><h1>The night of %s</h1></section>\n", date.text);
    for (int32_t which = RUN_OUTCOMES - 1; which >= RUN_PASSED; which--)
        for (int32_t run = first; run < end; run++)
            if ((int32_t)h->standings[run].outcome == which && is_followed(h, h->standings[run].card))
                put_night_run(&p, book, run);
    html(out, "</main></body></html>\n");
}

void night_book_free(night_book *book) {
    free(book->events);
    free(book->first_runs);
}
