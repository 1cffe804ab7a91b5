#include "harness/cli/common/tracking.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/cli/common/display.h"
#include "harness/engine/cases/select.h"

cvp_status read_history_aloud(const char *folder, const stored_run *newest, history *h) {
    CVP_TRY(history_read(folder, newest, h));
    for (int32_t i = 0; i < h->left_out_count; i++)
        print_line(stderr, "cvparity: warning: '%s' is left out of the history: %s", h->left_out[i].name,
                   h->left_out[i].reason);
    return cvp_ok();
}

void canonicalise_filters(text_pool *filters, const text_pool *stored_ids) {
    text_pool canonical = {0};
    for (int64_t i = 0; i < filters->count; i++) {
        const char *filter = filters->texts[i];
        case_list named = {0};
        if (is_whole_id(filter) && text_pool_find(stored_ids, filter) < 0)
            select_cases(&(selection){.filters = &filter, .filter_count = 1}, &named);
        for (int64_t c = 0; c < named.count; c++)
            text_pool_number(&canonical, case_format(&named.cases[c]).text);
        if (named.count == 0)
            text_pool_number(&canonical, filter);
        free(named.cases);
    }
    text_pool_free(filters);
    *filters = canonical;
}

cvp_status idle_filter_failure(const char *filter, const char *of) {
    case_list named;
    const cvp_status known = select_cases(&(selection){.filters = &filter, .filter_count = 1}, &named);
    free(named.cases);
    const bool explains = known.code != CVP_OK && !is_glob(filter);
    return cvp_fail(CVP_BAD_ARGUMENT, "'%s' selects no case of %s%s%s", filter, of, explains ? "; " : "",
                    explains ? known.message : "");
}

void print_environment(FILE *stream, const environment_changes *changes) {
    for (const fact_change *change = changes->items; change < changes->items + changes->count; change++)
        print_line(stream, "  %s changed: %s -> %s", change->key, *change->before ? change->before : "(none)",
                   *change->after ? change->after : "(none)");
}

void keep_troubles(history *h, id_filter *chosen) {
    const int64_t all = h->trouble_count;
    h->trouble_count = 0;
    for (int64_t i = 0; i < all; i++)
        if (h->troubles[i].is_general || id_filter_accepts(chosen, h->troubles[i].id))
            h->troubles[h->trouble_count++] = h->troubles[i];
}

static void print_group(FILE *stream, const history *h, const trouble_group *group) {
    enum { MOST_STANDING = 20, MOST_OTHERS = 3 };
    const stored_run *run = &h->runs[group->run];
    const char *driver = unchanged_driver(&run->facts, &group->environment);
    print_line(stream, "%s %s (%s) on %s%s%s%s", group_summary(group).text, run->name,
               run_file_value(&run->facts, "started"), h->cards[group->first->card].name, *driver ? ", driver " : "",
               driver, group->has_earlier_run ? "" : ", " FIRST_TESTED);
    print_environment(stream, &group->environment);
    const int64_t shown = cvp_min(group->count, is_standing(group->first->state) ? MOST_STANDING : MOST_OTHERS);
    for (const trouble *t = group->first; t < group->first + shown; t++)
        print_line(stream, "  %s  %s: %s", t->id, trouble_way(t).text, *t->excuse ? t->excuse : t->detail);
    if (group->count > shown)
        fprintf(stream, "  and %" PRId64 " more, which `trend --out` lists\n", group->count - shown);
    fputc('\n', stream);
}

void print_troubles(FILE *stream, const history *h, bool only_news) {
    for (trouble_group g = next_group(h, NULL); g.count > 0; g = next_group(h, &g))
        if (!only_news || is_news(h, &g))
            print_group(stream, h, &g);
}
