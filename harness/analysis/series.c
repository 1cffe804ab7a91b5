#include "harness/analysis/series.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/engine/backend.h"
#include "harness/engine/memory.h"
#include "harness/engine/suite.h"

static series *series_of(series_list *list, const test_case *c) {
    const case_id name = case_format_without(c, c->suite->sweep_axis);
    for (series *s = list->items; s < list->items + list->count; s++)
        if (strcmp(s->name.text, name.text) == 0)
            return s;
    list->items = grow(list->items, list->count, sizeof(series));
    list->items[list->count] = (series){.name = name, .axis = c->suite->sweep_axis};
    return &list->items[list->count++];
}

void series_add(series_list *list, const test_case *c, const char *variant, double ns) {
    series *s = series_of(list, c);
    sweep_point point = {.position = case_real(c, s->axis), .ns = ns};
    snprintf(point.variant, sizeof point.variant, "%s", variant);
    s->points = grow(s->points, s->count, sizeof(sweep_point));
    int64_t at = s->count++;
    for (; at > 0 && s->points[at - 1].position > point.position; at--)
        s->points[at] = s->points[at - 1];
    s->points[at] = point;
}

standing series_standing(const series *s, int64_t first) {
    standing found = {.end = first};
    for (; found.end < s->count && s->points[found.end].position == s->points[first].position; found.end++) {
        const sweep_point *point = &s->points[found.end];
        if (strcmp(point->variant, AUTO_VARIANT) == 0) {
            found.automatic = point;
        } else if (!found.winner || point->ns < found.winner->ns) {
            found.runner_up = found.winner;
            found.winner = point;
        } else if (!found.runner_up || point->ns < found.runner_up->ns) {
            found.runner_up = point;
        }
    }
    return found;
}

void series_free(series_list *list) {
    for (int64_t i = 0; i < list->count; i++)
        free(list->items[i].points);
    free(list->items);
    *list = (series_list){0};
}
