#include "harness/engine/cases/select.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/grid.h"

enum { LONGEST_FILTER = 10000, MOST_CHOSEN = 1000000 };

typedef struct level_part {
    case_list list;
    cvp_status status;
} level_part;

static void add_seeded(distinct_cases *chosen, test_case c, uint32_t seed) {
    if (c.seed == 0)
        c.seed = seed;
    distinct_add(chosen, &c);
}

bool is_glob(const char *filter) {
    return strpbrk(filter, "*?[") != NULL;
}

bool is_whole_id(const char *filter) {
    return strchr(filter, '/') && !is_glob(filter);
}

/* The routine that a filter begins with; NULL if a glob leaves it open. */
static cvp_status leading_routine(const char *filter, const suite **routine) {
    char *name = format_text("%.*s", (int32_t)strcspn(filter, "/"), filter);
    cvp_status status = cvp_ok();
    *routine = NULL;
    if (!is_glob(name) && strchr(name, '='))
        status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' names no routine; keys follow one after slashes: ROUTINE/%s", filter,
                          filter);
    else if (!is_glob(name))
        status = suite_named(name, routine);
    free(name);
    return status;
}

/* An id in which values may be lists, as in the suites' grids. */
static cvp_status add_product(const char *filter, uint32_t seed, distinct_cases *chosen) {
    if (strlen(filter) > LONGEST_FILTER)
        return cvp_fail(CVP_BAD_ARGUMENT, "a filter has at most %d characters", LONGEST_FILTER);
    CVP_TRY(case_keys_differ(filter));
    const suite *routine = NULL;
    CVP_TRY(leading_routine(filter, &routine));
    distinct_cases product = {0};
    const cvp_status status = grid_expand(routine, strchr(filter, '/') + 1, &product);
    for (int64_t i = 0; i < product.list.count; i++)
        add_seeded(chosen, product.list.cases[i], seed);
    free(distinct_close(&product).cases);
    return status;
}

static cvp_status add_whole_id(const char *filter, uint32_t seed, distinct_cases *chosen) {
    if (strstr(filter, "/" FILES_KEY "="))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "an id does not hold your files; name them as for `run`: ROUTINE KEY=FILE...");
    if (strchr(filter, ',') || strstr(filter, ".."))
        return add_product(filter, seed, chosen);
    test_case c;
    CVP_TRY(case_parse(filter, &c));
    add_seeded(chosen, c, seed);
    return cvp_ok();
}

static const char *filter_at(const selection *wanted, int32_t index) {
    if (wanted->filter_count == 0)
        return index == 0 ? "*" : NULL;
    return index < wanted->filter_count ? wanted->filters[index] : NULL;
}

/* A * may also span slashes, so only what comes before the first wildcard rules a routine out. */
static bool reaches(const char *filter, const suite *routine) {
    const size_t fixed = strcspn(filter, "/*?[");
    const bool is_open = filter[fixed] && filter[fixed] != '/';
    return !is_whole_id(filter) && strncmp(filter, routine->name, fixed) == 0 && (is_open || !routine->name[fixed]);
}

bool selects_from_level(const selection *wanted, const suite *routine) {
    for (int32_t i = 0; filter_at(wanted, i); i++)
        if (reaches(filter_at(wanted, i), routine))
            return true;
    return false;
}

static level_part list_level(const selection *wanted, const suite *routine, const domain *within) {
    distinct_cases found = {0};
    cvp_status status = grid_list(routine, wanted->kind, within, &found);
    if (!wanted->written_only)
        grid_draw(routine, wanted->kind, within, &found);
    if (status.code == CVP_OK && wanted->with_huge)
        status = grid_list(routine, GRID_HUGE, within, &found);
    return (level_part){distinct_close(&found), status};
}

static level_part list_fixed_level(const selection *wanted, const suite *routine) {
    if (!wanted->fixed)
        return list_level(wanted, routine, NULL);
    domain *within = allocate(1, sizeof *within);
    const cvp_status parsed = domain_parse_shared(routine, wanted->fixed, within);
    const level_part part =
        parsed.code == CVP_OK ? list_level(wanted, routine, within) : (level_part){.status = parsed};
    free(within);
    return part;
}

static bool add_matching(const case_list *list, const char *filter, uint32_t seed, distinct_cases *chosen) {
    bool any = false;
    for (int64_t i = 0; i < list->count; i++) {
        const test_case *c = &list->cases[i];
        if (!is_glob(filter) || fnmatch(filter, case_format(c).text, 0) == 0) {
            add_seeded(chosen, *c, seed);
            any = true;
        }
    }
    return any;
}

/* A routine that cannot have a fixed value has no cases, which is an error only if the filter has no others. */
static cvp_status apply_filter(const selection *wanted, const level_part *parts, const char *filter,
                               distinct_cases *chosen) {
    if (is_whole_id(filter)) {
        const cvp_status added = add_whole_id(filter, wanted->seed, chosen);
        return added.code == CVP_OK ? added : cvp_fail(added.code, "case '%s': %s", filter, added.message);
    }
    const suite *routine = NULL;
    CVP_TRY(leading_routine(filter, &routine));
    bool any = false;
    cvp_status why_none = cvp_fail(CVP_BAD_ARGUMENT, "'%s' selects no case at this level%s", filter,
                                   wanted->fixed ? " with the values of --fix" : "");
    for (int32_t i = 0; all_suites[i]; i++) {
        if (!reaches(filter, all_suites[i]))
            continue;
        if (!wanted->fixed)
            CVP_TRY(parts[i].status);
        else if (parts[i].status.code != CVP_OK)
            why_none = cvp_fail(CVP_BAD_ARGUMENT, "--fix: %s", parts[i].status.message);
        any |= add_matching(&parts[i].list, filter, wanted->seed, chosen);
    }
    return any ? cvp_ok() : why_none;
}

static cvp_status check_fixed_value(const selection *wanted, const char *key, const char *value) {
    cvp_status status =
        cvp_fail(CVP_BAD_ARGUMENT, "--fix: no routine that is selected by name or glob has a parameter '%s'", key);
    for (const suite *const *s = all_suites; *s; s++) {
        const int32_t axis = suite_axis_named(*s, key);
        if (axis < 0 || !selects_from_level(wanted, *s))
            continue;
        const cvp_status parsed = value_set_parse(&(value_set){0}, suite_axis(*s, axis), value);
        if (parsed.code == CVP_OK)
            return parsed;
        status = cvp_fail(CVP_BAD_ARGUMENT, "--fix: %s", parsed.message);
    }
    return status;
}

static cvp_status check_fixed_items(const selection *wanted, char *items) {
    for (const char *key = NULL; items;) {
        char *value = strsep(&items, ",/");
        if (strchr(value, '='))
            key = strsep(&value, "=");
        if (!key)
            return cvp_fail(CVP_BAD_ARGUMENT, "--fix: '%s' is not of the form key=value", value);
        CVP_TRY(check_fixed_value(wanted, key, value));
    }
    return cvp_ok();
}

cvp_status check_fixed_keys(const selection *wanted) {
    char *items = wanted->fixed ? format_text("%s", wanted->fixed) : NULL;
    const cvp_status status = check_fixed_items(wanted, items);
    free(items);
    return status;
}

cvp_status select_cases(const selection *wanted, case_list *chosen) {
    level_part parts[ROUTINE_COUNT] = {0};
    int32_t listed = 0;
    for (int32_t i = 0; i < ROUTINE_COUNT; i++)
        listed += selects_from_level(wanted, all_suites[i]);
#pragma omp parallel for schedule(dynamic) if (listed > 1)
    for (int32_t i = 0; i < ROUTINE_COUNT; i++)
        if (selects_from_level(wanted, all_suites[i]))
            parts[i] = list_fixed_level(wanted, all_suites[i]);

    distinct_cases picked = {0};
    cvp_status status = cvp_ok();
    for (int32_t i = 0; filter_at(wanted, i) && status.code == CVP_OK; i++) {
        status = apply_filter(wanted, parts, filter_at(wanted, i), &picked);
        if (picked.list.count > MOST_CHOSEN)
            status = cvp_fail(CVP_BAD_ARGUMENT, "the filters select more than %d cases", MOST_CHOSEN);
    }
    for (int32_t i = 0; i < ROUTINE_COUNT; i++)
        free(parts[i].list.cases);
    *chosen = distinct_close(&picked);
    if (status.code != CVP_OK) {
        free(chosen->cases);
        *chosen = (case_list){0};
    }
    return status;
}

case_list select_within(const selection *wanted, const domain *within) {
    const level_part part = list_level(wanted, within->suite, within);
    distinct_cases picked = {0};
    for (int32_t i = 0; filter_at(wanted, i); i++)
        if (reaches(filter_at(wanted, i), within->suite))
            add_matching(&part.list, filter_at(wanted, i), wanted->seed, &picked);
    free(part.list.cases);
    return distinct_close(&picked);
}
