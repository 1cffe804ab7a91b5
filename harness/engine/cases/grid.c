#include "harness/engine/cases/grid.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/pick.h"

enum { MOST_COMBINATIONS = 100000, LONGEST_FILTER = 10000, MOST_CHOSEN = 1000000 };

struct grid {
    const suite *suite;
    case_list list;
    void *seen;           /* a tsearch tree of ids */
    int64_t combinations; /* tried for the present pattern */
    cvp_status status;
    cvp_status refusal; /* of the latest combination that was dropped */
};

static int compare_ids(const void *a, const void *b) {
    return strcmp(a, b);
}

static void add_once(grid *g, const test_case *c) {
    const case_id id = case_format(c);
    if (tfind(id.text, &g->seen, compare_ids))
        return;
    tsearch(format_text("%s", id.text), &g->seen, compare_ids);
    g->list.cases = grow(g->list.cases, g->list.count, sizeof(test_case));
    g->list.cases[g->list.count++] = *c;
}

typedef struct range {
    int64_t first, last, step;
    bool multiplies;
} range;

static bool read_whole(const char **text, int64_t *value) {
    const size_t digits = strspn(*text, "0123456789");
    *value = strtoll(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits <= 15;
}

static bool skip(const char **text, const char *prefix) {
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool read_range(const char *text, range *r) {
    *r = (range){.step = 1};
    if (!read_whole(&text, &r->first) || !skip(&text, "..") || !read_whole(&text, &r->last))
        return false;
    r->multiplies = skip(&text, ":x");
    if ((r->multiplies || skip(&text, ":")) && !read_whole(&text, &r->step))
        return false;
    return !*text && r->first <= r->last && (r->multiplies ? r->first > 0 && r->step > 1 : r->step > 0);
}

static void add_combination(grid *g, const test_case *c) {
    const cvp_status possible = case_refuse(c);
    if (++g->combinations > MOST_COMBINATIONS)
        g->status = cvp_fail(CVP_BAD_ARGUMENT, "it has more than %d combinations", MOST_COMBINATIONS);
    else if (possible.code == CVP_OK)
        add_once(g, c);
    else
        g->refusal = possible;
}

static void expand(grid *g, test_case c, const char *rest);

static void expand_value(grid *g, test_case c, const char *assignment, const char *rest) {
    if (g->status.code == CVP_OK)
        g->status = case_assign(&c, assignment);
    if (g->status.code == CVP_OK)
        expand(g, c, rest);
}

static void expand_range(grid *g, test_case c, const char *assignment, const char *rest) {
    const int32_t prefix = (int32_t)strcspn(assignment, "=") + 1;
    range r;
    if (!read_range(assignment + prefix, &r))
        g->status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' is not a rising range such as 32..512, 32..512:16 or 32..512:x2",
                             assignment);
    for (int64_t value = r.first; g->status.code == CVP_OK; value = r.multiplies ? value * r.step : value + r.step) {
        char single[CASE_ID_SIZE];
        snprintf(single, sizeof single, "%.*s%" PRId64, prefix, assignment, value);
        expand_value(g, c, single, rest);
        if (value > (r.multiplies ? r.last / r.step : r.last - r.step))
            break;
    }
}

/* Takes one value of the first list in `rest` at a time, and recurses on the remaining lists. */
static void expand(grid *g, test_case c, const char *rest) {
    if (*rest == '\0') {
        add_combination(g, &c);
        return;
    }
    const char *end = rest + strcspn(rest, "/");
    const size_t key_length = strcspn(rest, "=/");
    for (const char *value = rest + key_length + 1; value < end; value += strcspn(value, ",/") + 1) {
        char assignment[CASE_ID_SIZE];
        snprintf(assignment, sizeof assignment, "%.*s=%.*s", (int32_t)key_length, rest, (int32_t)strcspn(value, ",/"),
                 value);
        const char *equals = strchr(assignment, '=');
        (equals && strstr(equals, "..") ? expand_range : expand_value)(g, c, assignment, *end ? end + 1 : end);
    }
    if (rest + key_length + 1 >= end)
        g->status = cvp_fail(CVP_BAD_ARGUMENT, "'%.*s' has no value", (int32_t)key_length, rest);
}

void grid_add(grid *g, const char *format, ...) {
    char pattern[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    g->combinations = 0;
    expand(g, case_defaults(g->suite), pattern);
}

static void list_quick_and_drills(grid *g, grid_kind kind) {
    const int64_t first = g->list.count;
    g->suite->list_cases(g->suite, GRID_QUICK, g);
    if (g->list.count == first)
        return;
    const case_list drills = pick_drills((case_list){g->list.cases + first, g->list.count - first}, kind);
    for (int64_t i = 0; i < drills.count; i++)
        add_once(g, &drills.cases[i]);
    free(drills.cases);
}

static void list_all(grid *g, grid_kind kind) {
    for (const suite *const *s = all_suites; *s; s++) {
        g->suite = *s;
        if (kind == GRID_QUICK || kind == GRID_FULL)
            list_quick_and_drills(g, kind);
        if (kind == GRID_BENCH)
            (*s)->list_cases(*s, GRID_BENCH_SHORT, g);
        if (kind != GRID_QUICK)
            (*s)->list_cases(*s, kind, g);
    }
}

static void add_seeded(grid *g, test_case c, uint32_t seed) {
    if (c.seed == 0)
        c.seed = seed;
    add_once(g, &c);
}

/* An id in which values may be lists, as in the suites' grids. */
static cvp_status add_product(const char *filter, uint32_t seed, grid *chosen) {
    if (strlen(filter) > LONGEST_FILTER)
        return cvp_fail(CVP_BAD_ARGUMENT, "a filter has at most %d characters", LONGEST_FILTER);
    CVP_TRY(case_keys_differ(filter));
    const size_t name_length = strcspn(filter, "/");
    char *name = format_text("%.*s", (int32_t)name_length, filter);
    grid product = {0};
    product.status = suite_named(name, &product.suite);
    free(name);
    if (product.status.code == CVP_OK)
        expand(&product, case_defaults(product.suite), filter + name_length + 1);
    for (int64_t i = 0; i < product.list.count; i++)
        add_seeded(chosen, product.list.cases[i], seed);
    tdestroy(product.seen, free);
    free(product.list.cases);
    if (product.status.code == CVP_OK && product.list.count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "none of its combinations is possible: %s", product.refusal.message);
    return product.status;
}

static cvp_status add_whole_id(const char *filter, uint32_t seed, grid *chosen) {
    if (strchr(filter, ',') || strstr(filter, ".."))
        return add_product(filter, seed, chosen);
    test_case c;
    CVP_TRY(case_parse(filter, &c));
    add_seeded(chosen, c, seed);
    return cvp_ok();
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

static cvp_status apply_filter(const case_list *all, const char *filter, uint32_t seed, grid *chosen) {
    const suite *routine = NULL;
    if (is_whole_id(filter)) {
        const cvp_status added = add_whole_id(filter, seed, chosen);
        return added.code == CVP_OK ? added : cvp_fail(added.code, "case '%s': %s", filter, added.message);
    }
    CVP_TRY(leading_routine(filter, &routine));

    bool any = false;
    for (int64_t i = 0; i < all->count; i++) {
        const test_case *c = &all->cases[i];
        if ((!routine || c->suite == routine) && (!is_glob(filter) || fnmatch(filter, case_format(c).text, 0) == 0)) {
            add_seeded(chosen, *c, seed);
            any = true;
        }
    }
    return any ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "'%s' selects no case at this level", filter);
}

cvp_status select_cases(const selection *wanted, case_list *chosen) {
    grid all = {0}, picked = {0};
    bool needs_grid = wanted->filter_count == 0;
    for (int32_t i = 0; i < wanted->filter_count; i++)
        needs_grid |= !is_whole_id(wanted->filters[i]);
    if (needs_grid)
        list_all(&all, wanted->kind);
    if (needs_grid && wanted->with_huge)
        list_all(&all, GRID_HUGE);
    cvp_status status = all.status;
    for (int32_t i = 0; i < cvp_max(wanted->filter_count, 1) && status.code == CVP_OK; i++) {
        status = apply_filter(&all.list, wanted->filter_count ? wanted->filters[i] : "*", wanted->seed, &picked);
        if (picked.list.count > MOST_CHOSEN)
            status = cvp_fail(CVP_BAD_ARGUMENT, "the filters select more than %d cases", MOST_CHOSEN);
    }

    tdestroy(all.seen, free);
    tdestroy(picked.seen, free);
    free(all.list.cases);
    *chosen = picked.list;
    if (status.code != CVP_OK) {
        free(chosen->cases);
        *chosen = (case_list){0};
    }
    return status;
}
