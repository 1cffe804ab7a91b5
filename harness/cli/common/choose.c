#include "harness/cli/common/choose.h"

#include <stdlib.h>
#include <string.h>

#include "core/text/text_file.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/engine/cases/param.h"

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

/* A filter a line, where # starts a comment. Errors name the option `source`. */
static cvp_status read_filters(option_id source, const char *path, text_pool *filters) {
    const char *option = option_name(source);
    char *text = NULL;
    const cvp_status status = cvp_text_read(path, CVP_MOST_LIST_MIB, &text);
    if (status.code != CVP_OK)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", option, status.message);
    bool has_filter = false;
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\r\n");
        line += strspn(line, " \t\xEF\xBB\xBF"); /* blanks, or the byte-order mark of a file that was appended */
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        line[length] = '\0';
        if (length > 0)
            text_pool_number(filters, line);
        has_filter |= length > 0;
    }
    free(text);
    return has_filter ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' holds no filter", option, path);
}

/* A number is the version of a shipped list. */
static char *must_pass_path(const char *name) {
    if (name[strspn(name, "0123456789")] != '\0')
        return format_text("%s", name);
    char *shipped = format_text("must-pass/%s.txt", name), *path = dataset_path(shipped);
    free(shipped);
    return path;
}

cvp_status gather_filters(const options *o, int32_t first_word, text_pool *filters) {
    for (int32_t i = first_word; i < o->word_count; i++)
        text_pool_number(filters, o->words[i]);
    if (o->given[OPTION_CASES])
        CVP_TRY(read_filters(OPTION_CASES, o->given[OPTION_CASES], filters));
    if (!o->given[OPTION_MUST_PASS])
        return cvp_ok();
    char *path = must_pass_path(o->given[OPTION_MUST_PASS]);
    const cvp_status status = read_filters(OPTION_MUST_PASS, path, filters);
    free(path);
    return status;
}

cvp_status choose_selection(const options *o, const char *purpose, case_list *cases) {
    *cases = (case_list){0};
    selection wanted = {.seed = (uint32_t)option_number(o, OPTION_SEED, 0)};
    CVP_TRY(choose_level(o, purpose, &wanted));

    text_pool filters = {0};
    cvp_status status = gather_filters(o, 0, &filters);
    wanted.filters = (const char *const *)filters.texts;
    wanted.filter_count = (int32_t)filters.count;
    if (status.code == CVP_OK)
        status = select_cases(&wanted, cases);
    text_pool_free(&filters);
    return status;
}

cvp_status choose_shard(const options *o, shard *chosen) {
    const cvp_status status = shard_parse(option_text(o, OPTION_SHARD, "0/1"), chosen);
    return status.code == CVP_OK ? status : cvp_fail(status.code, "--shard: %s", status.message);
}

cvp_status choose_cases(const options *o, const char *purpose, case_list *cases) {
    *cases = (case_list){0};
    shard chosen;
    CVP_TRY(choose_shard(o, &chosen));
    CVP_TRY(choose_selection(o, purpose, cases));
    shard_keep(cases, chosen);
    return cvp_ok();
}
