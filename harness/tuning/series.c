#include "harness/tuning/series.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/engine/cases/suite.h"

bool is_axis_of(const test_case *c, const char *key) {
    for (const param *p = c->suite->params; p->key; p++)
        if (strcmp(p->key, key) == 0)
            return p->kind != PARAM_CHOICE && case_has(c, key);
    return false;
}

static series *series_named(series_list *list, const case_id *name, const char *axis) {
    for (int64_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name.text, name->text) == 0)
            return &list->items[i];
    list->items = grow(list->items, list->count, sizeof(series));
    list->items[list->count] = (series){.name = *name, .axis = axis};
    return &list->items[list->count++];
}

static void add_point(series_list *list, case_id name, const char *axis, const standing *at) {
    series *s = series_named(list, &name, axis);
    const sweep_point point = {case_real(&at->best->c, axis), at};
    s->points = grow(s->points, s->count, sizeof(sweep_point));
    int64_t place = s->count++;
    for (; place > 0 && s->points[place - 1].position > point.position; place--)
        s->points[place] = s->points[place - 1];
    s->points[place] = point;
}

static case_id name_without_both(const test_case *c, const char *axis, const char *second_axis) {
    case_id name = case_format_without(c, axis), part = {""};
    append_text(part.text, sizeof part.text, "/%s=", second_axis);
    char *found = strstr(name.text, part.text);
    if (found) {
        const char *rest = found + 1 + strcspn(found + 1, "/");
        memmove(found, rest, strlen(rest) + 1);
    }
    return name;
}

static series_list without_short_ones(series_list list) {
    int64_t kept = 0;
    for (int64_t i = 0; i < list.count; i++) {
        if (list.items[i].count >= FEWEST_SERIES_POINTS)
            list.items[kept++] = list.items[i];
        else
            free(list.items[i].points);
    }
    list.count = kept;
    return list;
}

series_list series_along(const standing_list *all, const char *axis) {
    series_list list = {0};
    for (int64_t i = 0; i < all->count; i++) {
        const test_case *c = &all->items[i].best->c;
        const char *key = axis ? axis : c->suite->sweep_axis;
        if (!is_axis_of(c, key))
            continue;
        add_point(&list, case_format_without(c, key), key, &all->items[i]);
        if (strcmp(key, "cols") == 0 && is_axis_of(c, "rows") && case_real(c, "rows") == case_real(c, key)) {
            case_id name = name_without_both(c, key, "rows");
            append_text(name.text, sizeof name.text, "/rows=cols");
            add_point(&list, name, key, &all->items[i]);
        }
    }
    return without_short_ones(list);
}

series_list series_across(const standing_list *all) {
    series_list list = {0};
    for (int64_t i = 0; i < all->count; i++) {
        const test_case *c = &all->items[i].best->c;
        const char *second_axis = c->suite->map_axes[0], *axis = c->suite->map_axes[1];
        if (axis && is_axis_of(c, axis) && is_axis_of(c, second_axis))
            add_point(&list, name_without_both(c, axis, second_axis), axis, &all->items[i]);
    }
    return without_short_ones(list);
}

void series_free(series_list *list) {
    for (int64_t i = 0; i < list->count; i++)
        free(list->items[i].points);
    free(list->items);
    *list = (series_list){0};
}
