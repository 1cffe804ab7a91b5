#include "harness/cli/choose.h"

#include <stdlib.h>
#include <string.h>

#include "harness/engine/memory.h"
#include "harness/engine/param.h"
#include "harness/io/paths.h"

/* A purpose's first level is its default. */
static const struct {
    const char *purpose, *level;
    grid_kind kind;
    bool with_huge;
} levels[] = {
    {"check", "quick", GRID_QUICK, false}, {"check", "full", GRID_FULL, false},
    {"check", "huge", GRID_HUGE, false},   {"check", "all", GRID_FULL, true},
    {"bench", "full", GRID_BENCH, false},  {"bench", "quick", GRID_BENCH_SHORT, false},
    {"sweep", "full", GRID_SWEEP, false},  {"sweep", "quick", GRID_SWEEP_SHORT, false},
};

static cvp_status choose_level(const char *purpose, const char *level, selection *wanted) {
    char known[64] = "";
    for (int32_t i = 0; i < CVP_COUNT(levels); i++) {
        if (strcmp(levels[i].purpose, purpose) != 0)
            continue;
        if (!level || strcmp(levels[i].level, level) == 0) {
            wanted->kind = levels[i].kind;
            wanted->with_huge = levels[i].with_huge;
            return cvp_ok();
        }
        append_text(known, sizeof known, "%s%s", *known ? ", " : "", levels[i].level);
    }
    if (!*known)
        return cvp_fail(CVP_BAD_ARGUMENT, "--for: '%s' is not one of check, bench, sweep", purpose);
    return cvp_fail(CVP_BAD_ARGUMENT, "--level: '%s' is not one of %s", level, known);
}

cvp_status read_filters(option_id source, const char *path, text_pool *filters) {
    const char *option = option_name(source);
    FILE *file = fopen(path, "re");
    if (!file)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", option, io_failure("read", path).message);
    bool has_filter = false;
    char *text = NULL;
    size_t room = 0;
    char *rest = getdelim(&text, &room, '\0', file) > 0 ? text : NULL;
    const bool is_binary = fgetc(file) != EOF;
    while (rest && !is_binary) {
        char *line = strsep(&rest, "\r\n");
        line += strspn(line, " \t\xEF\xBB\xBF"); /* blanks, or a byte-order mark */
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        line[length] = '\0';
        if (length > 0)
            text_pool_number(filters, line);
        has_filter |= length > 0;
    }
    free(text);
    fclose(file);
    if (is_binary)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' is not UTF-8 text", option, path);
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

cvp_status choose_selection(const options *o, const char *purpose, case_list *cases) {
    *cases = (case_list){0};
    selection wanted = {.seed = (uint32_t)option_number(o, OPTION_SEED, 0)};
    CVP_TRY(choose_level(purpose, o->given[OPTION_LEVEL], &wanted));

    text_pool filters = {0};
    for (int32_t i = 0; i < o->word_count; i++)
        text_pool_number(&filters, o->words[i]);
    cvp_status status =
        o->given[OPTION_CASES] ? read_filters(OPTION_CASES, o->given[OPTION_CASES], &filters) : cvp_ok();
    if (status.code == CVP_OK && o->given[OPTION_MUST_PASS]) {
        char *path = must_pass_path(o->given[OPTION_MUST_PASS]);
        status = read_filters(OPTION_MUST_PASS, path, &filters);
        free(path);
    }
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
