/* Filters on stored ids, which stay text: a routine's name, a glob, or a whole id. */
#ifndef HARNESS_TRACKING_HISTORY_ID_FILTER_H
#define HARNESS_TRACKING_HISTORY_ID_FILTER_H

#include "harness/base/text_pool.h"

typedef struct id_filter {
    text_pool filters;
    int64_t *globs, glob_count; /* numbers in `filters` */
    bool *has_matched;
} id_filter;

/* Without filters, every id is accepted. */
id_filter id_filter_of(const char *const *filters, int32_t count);

bool id_filter_accepts(id_filter *f, const char *id);

/* The place of the first of the same filters that has accepted nothing, or -1. */
int32_t first_idle_filter(const id_filter *f, const char *const *filters, int32_t count);

void id_filter_free(id_filter *f);

#endif
