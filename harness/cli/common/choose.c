#include "harness/cli/common/choose.h"

#include <string.h>

#include "harness/engine/cases/param.h"
#include "harness/engine/cases/suite.h"
#include "harness/results/case_lists.h"

static const char *const purposes[] = {"check", "bench", "sweep", NULL};

/* In the order of `purposes`. The level `all` adds the huge grid to its own. */
static const struct {
    const char *usual, *names[5];
    grid_kind kinds[4];
} levels[] = {
    {"quick", {"quick", "full", "huge", "all"}, {GRID_QUICK, GRID_FULL, GRID_HUGE, GRID_FULL}},
    {"full", {"quick", "full"}, {GRID_BENCH_SHORT, GRID_BENCH}},
    {"full", {"quick", "full"}, {GRID_SWEEP_SHORT, GRID_SWEEP}},
};

static cvp_status choose_level(const options *o, const char *purpose, selection *wanted) {
    int32_t row = 0, level = 0;
    CVP_TRY(choice_parse(option_name(OPTION_FOR), purposes, purpose, &row));
    const char *name = option_text(o, OPTION_LEVEL, levels[row].usual);
    CVP_TRY(choice_parse(option_name(OPTION_LEVEL), levels[row].names, name, &level));
    wanted->kind = levels[row].kinds[level];
    wanted->with_huge = strcmp(name, "all") == 0;
    return cvp_ok();
}

static cvp_status blame(option_id source, cvp_status status) {
    return status.code == CVP_OK ? status : cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", option_name(source), status.message);
}

cvp_status gather_filters(const options *o, int32_t first_word, text_pool *filters) {
    for (int32_t i = first_word; i < o->word_count; i++)
        text_pool_number(filters, o->words[i]);
    if (o->given[OPTION_CASES])
        CVP_TRY(blame(OPTION_CASES, filters_read(o->given[OPTION_CASES], filters)));
    if (o->given[OPTION_MUST_PASS])
        CVP_TRY(blame(OPTION_MUST_PASS, must_pass_read(o->given[OPTION_MUST_PASS], filters)));
    return cvp_ok();
}

bool is_named_by(const suite *routine, const char *const *filters, int64_t count) {
    const size_t length = strlen(routine->name);
    for (int64_t i = 0; i < count; i++)
        if (strcspn(filters[i], "/") == length && strncmp(filters[i], routine->name, length) == 0)
            return true;
    return false;
}

cvp_status choose_selection(const options *o, const char *purpose, const text_pool *filters, selection *wanted) {
    *wanted = (selection){.seed = (uint32_t)option_number(o, OPTION_SEED, 0),
                          .filters = (const char *const *)filters->texts,
                          .filter_count = (int32_t)filters->count,
                          .fixed = o->given[OPTION_FIX]};
    CVP_TRY(check_fixed_keys(wanted));
    return choose_level(o, purpose, wanted);
}

cvp_status choose_shard(const options *o, shard *chosen) {
    const cvp_status status = shard_parse(option_text(o, OPTION_SHARD, "0/1"), chosen);
    return status.code == CVP_OK ? status : cvp_fail(status.code, "--shard: %s", status.message);
}

cvp_status choose_cases(const options *o, const char *purpose, case_list *cases) {
    *cases = (case_list){0};
    shard chosen;
    CVP_TRY(choose_shard(o, &chosen));
    text_pool filters = {0};
    cvp_status status = gather_filters(o, 0, &filters);
    selection wanted;
    if (status.code == CVP_OK)
        status = choose_selection(o, purpose, &filters, &wanted);
    if (status.code == CVP_OK)
        status = select_cases(&wanted, cases);
    text_pool_free(&filters);
    CVP_TRY(status);
    shard_keep(cases, chosen);
    return cvp_ok();
}
