#include "harness/report/site.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/report/second_look.h"
#include "harness/results/stored_names.h"
#include "harness/results/stored_run.h"
#include "harness/tracking/siblings.h"

static bool has_file(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    const bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

enum { SHOWN_TABLES = STORED_CHECKS | STORED_TIMES | STORED_SOAK };

/* The `needed` tables must be readable. */
static cvp_status add_page(site *s, const char *folder, uint32_t needed) {
    s->pages = grow(s->pages, s->count, sizeof(page));
    page *p = &s->pages[s->count];
    *p = (page){.number = s->count++};
    CVP_TRY(stored_run_read(folder, STORED_WHOLE | needed, &p->run));
    p->verdict = judge_run(&p->run, (verdict_request){0});
    p->subject = subject_of(&p->run, TABLE_BENCH);
    if (p->run.sweep.exists)
        p->sweep_status = sweep_file_read(&p->run, &p->sweep);
    if (p->sweep_status.code != CVP_OK)
        sweep_file_free(&p->sweep);
    return cvp_ok();
}

/* The newest run of each card, the newest of all first. */
static cvp_status add_card_pages(site *s, const char *folder) {
    const history *h = &s->history;
    if (h->run_count == 0 && h->left_out_count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no run.csv and holds no finished run; '%s' is left out: %s", folder,
                        h->left_out[0].name, h->left_out[0].reason);
    if (h->run_count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no run.csv and holds no runs", folder);
    for (int32_t run = h->run_count - 1; run >= 0; run--) {
        if (h->cards[h->standings[run].card].last_run != run)
            continue;
        CVP_TRY(add_page(s, h->runs[run].folder, h->standings[run].is_broken ? 0 : SHOWN_TABLES));
        s->pages[s->count - 1].card = h->standings[run].card;
    }
    return cvp_ok();
}

/* The card's run before the page's, or else the last of its model. */
static const char *folder_before(const page *p) {
    const history *h = p->history;
    const char *of_model = NULL;
    for (int32_t run = h->run_count - 1; run >= 0; run--) {
        const stored_run *other = &h->runs[run];
        if (h->standings[run].is_broken || stored_run_order(other, &p->run) >= 0 ||
            is_same_file(other->folder, p->run.folder))
            continue;
        if (h->standings[run].card == p->card)
            return other->folder;
        if (!of_model && h->own_card >= 0 && strcmp(device_of(other), device_of(&p->run)) == 0)
            of_model = other->folder;
    }
    return of_model;
}

static cvp_status compare(page *p, const site_request *request) {
    const char *before = p->number == 0 ? request->baseline : NULL;
    if (!before && p->history)
        before = folder_before(p);
    if (!before)
        return cvp_ok();
    CVP_TRY(stored_run_read(before, STORED_CHECKS | STORED_TIMES, &p->previous));
    const comparison_request both = {
        .old_run = &p->previous, .new_run = &p->run, .history = p->history, .card = p->card, .noise = request->noise};
    p->comparison = compare_runs(&both);
    take_second_look(&both, &p->comparison);
    return cvp_ok();
}

static cvp_status add_foreign_page(site *s, const char *folder) {
    CVP_TRY(add_page(s, folder, SHOWN_TABLES));
    page *p = &s->pages[s->count - 1];
    p->is_foreign = true;
    const char *key = *page_fact(p, "device") || *page_fact(&s->pages[0], "device") ? "device" : "cpu";
    if (strcmp(page_fact(p, key), page_fact(&s->pages[0], key)) == 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s' is not from another kind of machine; to compare two runs, use --baseline", folder);
    return cvp_ok();
}

static int32_t gravity_of_page(const page *p) {
    static const int32_t of_tones[] = {[TONE_GOOD] = 0, [TONE_CAUTION] = 1, [TONE_BAD] = 2};
    const run_outcome of_later_run = p->history->cards[p->card].later_run ? RUN_INCOMPLETE : RUN_PASSED;
    return of_tones[verdict_of(p).tone] * RUN_OUTCOMES + (int32_t)cvp_max(p->verdict.outcome, of_later_run);
}

/* The index is the worst card's page, so that good cards never hide it. */
static void put_worst_first(site *s) {
    int32_t worst = 0;
    for (int32_t i = 1; i < s->count; i++)
        if (gravity_of_page(&s->pages[i]) > gravity_of_page(&s->pages[worst]))
            worst = i;
    const page first = s->pages[worst];
    s->pages[worst] = s->pages[0];
    s->pages[0] = first;
    s->pages[0].number = 0;
    s->pages[worst].number = worst;
}

static cvp_status read_own_pages(const site_request *request, site *s) {
    if (!s->is_of_history)
        CVP_TRY(add_page(s, request->source, SHOWN_TABLES));
    const char *runs = s->is_of_history ? request->source : request->history;
    if (!runs)
        return compare(&s->pages[0], request);
    const cvp_status read = history_read(runs, s->is_of_history ? NULL : &s->pages[0].run, &s->history);
    if (s->history.accepting.code == CVP_OK) /* else the page says so, lest yesterday's stay in its place */
        CVP_TRY(read);
    s->trend = trend_of(&s->history);
    s->slow_siblings = compare_siblings(&s->history);
    if (s->is_of_history)
        CVP_TRY(add_card_pages(s, runs));
    else
        s->pages[0].card = s->history.own_card;
    for (page *p = s->pages; p < s->pages + s->count; p++) {
        p->history = &s->history;
        p->trend = &s->trend;
        p->slow_siblings = s->slow_siblings;
        CVP_TRY(compare(p, request));
    }
    put_worst_first(s);
    return cvp_ok();
}

cvp_status site_read(const site_request *request, site *s) {
    *s = (site){.is_of_history = !has_file(request->source, "run.csv")};
    if (access(request->source, F_OK) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "there is no folder '%s'", request->source);
    if (s->is_of_history && request->history)
        return cvp_fail(CVP_BAD_ARGUMENT, "--history is for a single run, and '%s' has no run.csv", request->source);
    CVP_TRY(read_own_pages(request, s));
    if (request->foreign)
        CVP_TRY(add_foreign_page(s, request->foreign));
    for (page *p = s->pages; p < s->pages + s->count; p++) {
        p->pages = s->pages;
        p->page_count = s->count;
        p->commit_url = request->commit_url;
    }
    return cvp_ok();
}

void site_free(site *s) {
    for (int32_t i = 0; i < s->count; i++) {
        page *p = &s->pages[i];
        comparison_free(&p->comparison);
        stored_run_free(&p->previous);
        stored_run_free(&p->run);
        sweep_file_free(&p->sweep);
        text_pool_free(&p->plotted);
    }
    free(s->pages);
    free(s->slow_siblings);
    trend_free(&s->trend);
    history_free(&s->history);
}
