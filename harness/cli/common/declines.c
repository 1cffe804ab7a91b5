#include "harness/cli/common/declines.h"

#include "harness/base/text_pool.h"
#include "harness/cli/common/choose.h"
#include "harness/cli/common/display.h"

enum { MOST_REASONS = 5 };

void declines_add(declines *d, const test_case *c, const outcome *result) {
    const int32_t routine = suite_index(c->suite);
    if (result->backend != 0 || result->verdict == VERDICT_SKIPPED)
        return;
    if (result->verdict != VERDICT_UNSUPPORTED)
        d->was_taken[routine] = true;
    else if (!*d->first[routine].detail)
        d->first[routine] = result->finding;
}

void declines_print(const declines *d, const supervisor *runner, const char *const *filters, int64_t filter_count) {
    bool took_any = false, declined_own = false;
    for (int32_t i = 0; all_suites[i]; i++) {
        took_any |= d->was_taken[i];
        declined_own |= *d->first[i].detail && supervisor_offers(runner, all_suites[i]);
    }
    text_pool shown = {0};
    for (int32_t i = 0; all_suites[i] && shown.count < MOST_REASONS; i++) {
        const char *reason = d->first[i].detail;
        if (d->was_taken[i] || !*reason || text_pool_find(&shown, reason) >= 0)
            continue;
        /* That a plug-in lacks most routines would crowd out what it says of its own. */
        const bool is_telling = supervisor_offers(runner, all_suites[i]) || !declined_own;
        if ((took_any || !is_telling) && !is_named_by(all_suites[i], filters, filter_count))
            continue;
        text_pool_number(&shown, reason);
        print_line(stdout, "%s declined every case of %s: %s", runner->setting.backends[0].name, all_suites[i]->name,
                   reason);
    }
    text_pool_free(&shown);
}
