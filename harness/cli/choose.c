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

static cvp_status choose_shard(const char *text, selection *wanted) {
    char *slash = NULL, *end = NULL;
    const int64_t shard = strtoll(text, &slash, 10);
    const int64_t shards = slash != text && *slash == '/' ? strtoll(slash + 1, &end, 10) : 0;
    if (shard < 0 || shard >= shards || shards > INT32_MAX || *end)
        return cvp_fail(CVP_BAD_ARGUMENT, "--shard: '%s' is not I/N with I from 0 to N - 1", text);
    wanted->shard = (int32_t)shard;
    wanted->shards = (int32_t)shards;
    return cvp_ok();
}

typedef struct filter_list {
    char **items;
    int32_t count;
} filter_list;

static void add_filter(filter_list *filters, const char *text, size_t length) {
    filters->items = grow((void *)filters->items, filters->count, sizeof(char *));
    filters->items[filters->count++] = format_text("%.*s", (int32_t)length, text);
}

static cvp_status read_filters(option_id source, const char *path, filter_list *filters) {
    const char *option = option_name(source);
    FILE *file = fopen(path, "re");
    if (!file)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: %s", option, io_failure("read", path).message);
    const int32_t before = filters->count;
    char *text = NULL;
    size_t room = 0;
    char *rest = getdelim(&text, &room, '\0', file) > 0 ? text : NULL;
    const bool is_binary = fgetc(file) != EOF;
    while (rest && !is_binary) {
        const char *line = strsep(&rest, "\r\n");
        line += strspn(line, " \t\xEF\xBB\xBF"); /* blanks, or a byte-order mark */
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        if (length > 0)
            add_filter(filters, line, length);
    }
    free(text);
    fclose(file);
    if (is_binary)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' is not UTF-8 text", option, path);
    return filters->count > before ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "%s: '%s' holds no filter", option, path);
}

/* A number is the version of a shipped list. */
static char *must_pass_path(const char *name) {
    if (name[strspn(name, "0123456789")] != '\0')
        return format_text("%s", name);
    char *shipped = format_text("must-pass/%s.txt", name), *path = dataset_path(shipped);
    free(shipped);
    return path;
}

cvp_status choose_cases(const options *o, const char *purpose, case_list *cases) {
    *cases = (case_list){0};
    selection wanted = {.seed = (uint32_t)option_number(o, OPTION_SEED, 0)};
    CVP_TRY(choose_level(purpose, o->given[OPTION_LEVEL], &wanted));
    if (o->given[OPTION_SHARD])
        CVP_TRY(choose_shard(o->given[OPTION_SHARD], &wanted));

    filter_list filters = {0};
    for (int32_t i = 0; i < o->word_count; i++)
        add_filter(&filters, o->words[i], strlen(o->words[i]));
    cvp_status status =
        o->given[OPTION_CASES] ? read_filters(OPTION_CASES, o->given[OPTION_CASES], &filters) : cvp_ok();
    if (status.code == CVP_OK && o->given[OPTION_MUST_PASS]) {
        char *path = must_pass_path(o->given[OPTION_MUST_PASS]);
        status = read_filters(OPTION_MUST_PASS, path, &filters);
        free(path);
    }
    wanted.filters = (const char *const *)filters.items;
    wanted.filter_count = filters.count;
    if (status.code == CVP_OK)
        status = select_cases(&wanted, cases);
    for (int32_t i = 0; i < filters.count; i++)
        free(filters.items[i]);
    free((void *)filters.items);
    return status;
}
