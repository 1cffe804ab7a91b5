#include "harness/report/checked_cases.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

int32_t gravity_of(verdict v) {
    static const int32_t gravities[VERDICT_COUNT] = {
        [VERDICT_UNSUPPORTED] = 0, [VERDICT_PASS] = 1,    [VERDICT_WAIVED] = 2, [VERDICT_SKIPPED] = 3,
        [VERDICT_FAIL] = 4,        [VERDICT_TIMEOUT] = 4, [VERDICT_CRASH] = 4};
    return gravities[v];
}

static int64_t number_of_part(text_pool *pool, const char *start) {
    char *part = format_text("%.*s", (int32_t)strcspn(start, "/"), start);
    const int64_t number = text_pool_number(pool, part);
    free(part);
    return number;
}

int64_t routine_number(text_pool *routines, const char *id) {
    return number_of_part(routines, id);
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_case(const stored_row *a, const stored_row *b) {
    const int order = strcmp(a->id, b->id);
    return order != 0 ? order : strcmp(a->backend, b->backend);
}

static int by_case_and_gravity(const void *left, const void *right) {
    const stored_row *a = *(const stored_row *const *)left, *b = *(const stored_row *const *)right;
    const int order = by_case(a, b), graver = compare(gravity_of(b->verdict), gravity_of(a->verdict));
    return order != 0 ? order : graver != 0 ? graver : compare(a - b, 0);
}

static int by_place(const void *left, const void *right) {
    return compare(((const checked_case *)left)->rows[0] - ((const checked_case *)right)->rows[0], 0);
}

static int32_t gravity_of_case(const checked_case *c) {
    return gravity_of(c->rows[0]->verdict);
}

static int gravest_first(const void *left, const void *right) {
    const checked_case *a = left, *b = right;
    const int orders[] = {compare(gravity_of_case(b), gravity_of_case(a)), compare(a->routine, b->routine),
                          compare(a->type, b->type)};
    for (int32_t i = 0; i < CVP_COUNT(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return by_place(a, b);
}

/* Lists the first `most` of each routine and type, among cases of one gravity. Returns how many that makes. */
static int64_t list_first(checked_case *cases, int64_t count, int64_t most) {
    int64_t listed = 0;
    for (int64_t i = 0, first = 0; i < count; i++) {
        if (cases[i].routine != cases[first].routine || cases[i].type != cases[first].type)
            first = i;
        cases[i].is_listed = i - first < most;
        listed += cases[i].is_listed;
    }
    return listed;
}

/* The graver cases get their room first, and each routine and type keeps a few of every gravity. */
static void choose_listed(checked_list *list) {
    enum { FEWEST_OF_A_KIND = 10 };
    for (int64_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && gravity_of_case(&list->items[end]) == gravity_of_case(&list->items[first]))
            end++;
        int64_t most = end - first, listed = list_first(&list->items[first], end - first, most);
        while (most > FEWEST_OF_A_KIND && list->listed + listed > MOST_LISTED_CASES) {
            most -= most / FEWEST_OF_A_KIND;
            listed = list_first(&list->items[first], end - first, most);
        }
        list->listed += listed;
    }
}

checked_list checked_cases_of(const stored_table *checks) {
    checked_list list = {.items = allocate(checks->count, sizeof(checked_case)),
                         .rows = allocate(checks->count, sizeof(stored_row *))};
    for (int64_t i = 0; i < checks->count; i++)
        list.rows[i] = &checks->rows[i];
    qsort((void *)list.rows, (size_t)checks->count, sizeof(stored_row *), by_case_and_gravity);
    for (int64_t i = 0; i < checks->count; i++) {
        if (i == 0 || by_case(list.rows[i - 1], list.rows[i]) != 0)
            list.items[list.count++].rows = &list.rows[i];
        list.items[list.count - 1].count++;
        list.items[list.count - 1].passes += list.rows[i]->verdict == VERDICT_PASS;
    }

    static const char *const usual_types[] = {"", "u8", "s8", "u16", "s16", "s32", "f16", "f32", "f64"};
    for (int32_t i = 0; i < CVP_COUNT(usual_types); i++)
        text_pool_number(&list.types, usual_types[i]);
    qsort(list.items, (size_t)list.count, sizeof(checked_case), by_place);
    for (checked_case *c = list.items; c < list.items + list.count; c++) {
        const char *type = strstr(c->rows[0]->id, "/type=");
        c->routine = routine_number(&list.routines, c->rows[0]->id);
        c->type = number_of_part(&list.types, type ? type + strlen("/type=") : "");
    }
    qsort(list.items, (size_t)list.count, sizeof(checked_case), gravest_first);
    choose_listed(&list);
    return list;
}

void checked_list_free(checked_list *list) {
    free(list->items);
    free((void *)list->rows);
    text_pool_free(&list->routines);
    text_pool_free(&list->types);
}
