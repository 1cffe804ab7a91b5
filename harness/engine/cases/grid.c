#include "harness/engine/cases/grid.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/engine/cases/cover.h"
#include "harness/engine/cases/pick.h"

enum { MOST_COMBINATIONS = 100000 };

struct grid {
    const suite *suite;
    distinct_cases *found;
    int64_t combinations; /* tried for the present pattern */
    cvp_status status;
    cvp_status refusal; /* of the latest combination that was dropped */
};

static void add_combination(grid *g, const test_case *c) {
    const cvp_status possible = case_refuse(c);
    if (++g->combinations > MOST_COMBINATIONS)
        g->status = cvp_fail(CVP_BAD_ARGUMENT, "it has more than %d combinations", MOST_COMBINATIONS);
    else if (possible.code == CVP_OK)
        distinct_add(g->found, c);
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
    whole_range r;
    if (g->status.code == CVP_OK)
        g->status = range_parse(assignment + prefix, &r);
    if (g->status.code != CVP_OK)
        return;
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

cvp_status grid_expand(const suite *routine, const char *pattern, distinct_cases *found) {
    grid g = {.suite = routine, .found = found};
    expand(&g, case_defaults(routine), pattern);
    if (g.status.code == CVP_OK && found->list.count == 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "none of its combinations is possible: %s", g.refusal.message);
    return g.status;
}

/* A case that is moved may become far dearer than it was written to be, as when its rows get longer. */
static void move_into(const domain *within, distinct_cases *written) {
    static const double MOST_GROWTH = 4, ALWAYS_AFFORDABLE_NS = 1e8;
    distinct_cases moved = {0};
    for (const test_case *c = written->list.cases; c < written->list.cases + written->list.count; c++) {
        test_case inside = *c;
        if (domain_holds(within, c) || (domain_fit(within, case_data_key(c), &inside) &&
                                        check_cost(&inside) <= MOST_GROWTH * check_cost(c) + ALWAYS_AFFORDABLE_NS))
            distinct_add(&moved, &inside);
    }
    free(distinct_close(written).cases);
    *written = moved;
}

static cvp_status add_written(const suite *routine, grid_kind kind, const domain *within, distinct_cases *found) {
    grid g = {.suite = routine, .found = found};
    routine->list_cases(routine, kind, &g);
    if (within)
        move_into(within, found);
    return g.status;
}

cvp_status grid_list(const suite *routine, grid_kind kind, const domain *within, distinct_cases *found) {
    const bool is_check = kind == GRID_QUICK || kind == GRID_FULL;
    if (is_check || kind == GRID_BENCH)
        CVP_TRY(add_written(routine, is_check ? GRID_QUICK : GRID_BENCH_SHORT, within, found));
    if (is_check && found->list.count > 0)
        distinct_take(found, pick_drills(found->list, kind));
    /* This also moves the drills, whose cases were cut down. */
    if (kind != GRID_QUICK)
        return add_written(routine, kind, within, found);
    if (within)
        move_into(within, found);
    return cvp_ok();
}

void grid_draw(const suite *routine, grid_kind kind, const domain *within, distinct_cases *found) {
    if (kind == GRID_QUICK || kind == GRID_FULL)
        distinct_take(found, cover_routine(routine, GRID_QUICK, within));
    if (kind == GRID_FULL)
        distinct_take(found, cover_routine(routine, GRID_FULL, within));
}
