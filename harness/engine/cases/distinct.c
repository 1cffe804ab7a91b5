#include "harness/engine/cases/distinct.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

static int compare_ids(const void *a, const void *b) {
    return strcmp(a, b);
}

bool distinct_add(distinct_cases *set, const test_case *c) {
    const case_id id = case_format(c);
    if (tfind(id.text, &set->seen, compare_ids))
        return false;
    tsearch(format_text("%s", id.text), &set->seen, compare_ids);
    case_list_add(&set->list, c);
    return true;
}

void distinct_take(distinct_cases *set, case_list list) {
    for (int64_t i = 0; i < list.count; i++)
        distinct_add(set, &list.cases[i]);
    free(list.cases);
}

case_list distinct_close(distinct_cases *set) {
    const case_list list = set->list;
    tdestroy(set->seen, free);
    *set = (distinct_cases){0};
    return list;
}
