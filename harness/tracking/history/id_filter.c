#include "harness/tracking/history/id_filter.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/select.h"
#include "harness/results/stored_names.h"

id_filter id_filter_of(const char *const *filters, int32_t count) {
    id_filter f = {.globs = allocate(count, sizeof(int64_t)), .has_matched = allocate(count, sizeof(bool))};
    for (int32_t i = 0; i < count; i++) {
        const int64_t number = text_pool_number(&f.filters, filters[i]);
        if (is_glob(filters[i]))
            f.globs[f.glob_count++] = number;
    }
    return f;
}

bool id_filter_accepts(id_filter *f, const char *id) {
    if (f->filters.count == 0)
        return true;
    char *routine = routine_of(id);
    const int64_t literal[] = {text_pool_find(&f->filters, id), text_pool_find(&f->filters, routine)};
    free(routine);
    bool accepts = false;
    for (int32_t i = 0; i < CVP_COUNT(literal); i++)
        if (literal[i] >= 0)
            accepts = f->has_matched[literal[i]] = true;
    for (int64_t i = 0; i < f->glob_count; i++)
        if (fnmatch(f->filters.texts[f->globs[i]], id, 0) == 0)
            accepts = f->has_matched[f->globs[i]] = true;
    return accepts;
}

int32_t first_idle_filter(const id_filter *f, const char *const *filters, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!f->has_matched[text_pool_find(&f->filters, filters[i])])
            return i;
    return -1;
}

void id_filter_free(id_filter *f) {
    text_pool_free(&f->filters);
    free(f->globs);
    free(f->has_matched);
    *f = (id_filter){0};
}
