#include "harness/report/site.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/report/second_look.h"
#include "harness/results/stored_names.h"
#include "harness/results/stored_run.h"

static bool has_file(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    const bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static cvp_status add_page(site *s, const char *folder) {
    s->pages = grow(s->pages, s->count, sizeof(page));
    page *p = &s->pages[s->count];
    *p = (page){.number = s->count++};
    CVP_TRY(stored_run_read(folder, STORED_WHOLE | STORED_CHECKS | STORED_TIMES | STORED_SOAK, &p->run));
    p->verdict = judge_run(&p->run, (verdict_request){0});
    p->subject = subject_of(&p->run, TABLE_BENCH);
    if (p->run.sweep.exists)
        p->sweep_status = sweep_file_read(&p->run, &p->sweep);
    if (p->sweep_status.code != CVP_OK)
        sweep_file_free(&p->sweep);
    return cvp_ok();
}

/* The newest run of each device, the newest of all first. */
static cvp_status add_device_pages(site *s, const char *folder) {
    const history *h = &s->history;
    if (h->run_count == 0 && h->left_out_count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no run.csv and holds no finished run; '%s' is left out: %s", folder,
                        h->left_out[0].name, h->left_out[0].reason);
    if (h->run_count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "'%s' has no run.csv and holds no runs", folder);
    for (int32_t run = h->run_count - 1; run >= 0; run--) {
        bool is_new = true;
        for (int32_t i = 0; i < s->count; i++)
            is_new &= strcmp(device_of(&s->pages[i].run), device_of(&h->runs[run])) != 0;
        if (is_new)
            CVP_TRY(add_page(s, h->runs[run].folder));
    }
    return cvp_ok();
}

/* A night that broke off must not leave the page as green as the night before. It may have named no card yet. */
static const left_out_run *later_run(const history *h, const char *folder, const stored_run *shown) {
    const left_out_run *found = NULL;
    for (const left_out_run *left = h->left_out; left && left < h->left_out + h->left_out_count; left++) {
        char *path = format_text("%s/%s", folder, left->name);
        stored_run run;
        if (stored_run_read(path, 0, &run).code == CVP_OK
                ? stored_run_order(&run, shown) > 0 &&
                      (!*device_of(&run) || strcmp(device_of(&run), device_of(shown)) == 0)
                : has_file(path, "run.csv") && strverscmp(left->name, shown->name) > 0)
            found = left;
        stored_run_free(&run);
        free(path);
    }
    return found;
}

static const char *folder_before(const history *h, const stored_run *shown) {
    for (int32_t run = h->run_count - 1; run >= 0; run--)
        if (stored_run_order(&h->runs[run], shown) < 0 && strcmp(device_of(&h->runs[run]), device_of(shown)) == 0 &&
            !is_same_file(h->runs[run].folder, shown->folder))
            return h->runs[run].folder;
    return NULL;
}

static cvp_status compare(page *p, const site_request *request) {
    const char *before = p->number == 0 ? request->baseline : NULL;
    if (!before && p->history)
        before = folder_before(p->history, &p->run);
    if (!before)
        return cvp_ok();
    CVP_TRY(stored_run_read(before, STORED_CHECKS | STORED_TIMES, &p->previous));
    const comparison_request both = {
        .old_run = &p->previous, .new_run = &p->run, .history = p->history, .noise = request->noise};
    p->comparison = compare_runs(&both);
    take_second_look(&both, &p->comparison);
    return cvp_ok();
}

static cvp_status add_foreign_page(site *s, const char *folder) {
    CVP_TRY(add_page(s, folder));
    page *p = &s->pages[s->count - 1];
    p->is_foreign = true;
    if (strcmp(page_machine(p), page_machine(&s->pages[0])) == 0)
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s' is not from another kind of machine; to compare two runs, use --baseline", folder);
    return cvp_ok();
}

cvp_status site_read(const site_request *request, site *s) {
    *s = (site){.is_of_history = !has_file(request->source, "run.csv")};
    if (access(request->source, F_OK) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "there is no folder '%s'", request->source);
    if (s->is_of_history && request->history)
        return cvp_fail(CVP_BAD_ARGUMENT, "--history is for a single run, and '%s' has no run.csv", request->source);
    const char *runs = s->is_of_history ? request->source : request->history;
    if (runs) {
        CVP_TRY(history_read(runs, &s->history));
        s->trend = trend_of(&s->history);
    }
    CVP_TRY(s->is_of_history ? add_device_pages(s, runs) : add_page(s, request->source));
    const int32_t own_pages = s->count;
    if (request->foreign)
        CVP_TRY(add_foreign_page(s, request->foreign));
    /* Only now do the pages stay in place, for comparisons to point into. */
    for (page *p = s->pages; p < s->pages + own_pages; p++) {
        p->history = runs ? &s->history : NULL;
        p->trend = runs ? &s->trend : NULL;
        p->later_run = s->is_of_history ? later_run(&s->history, runs, &p->run) : NULL;
        CVP_TRY(compare(p, request));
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
    trend_free(&s->trend);
    history_free(&s->history);
}
