/* Keeps each distinct text once, and numbers the texts in the order of their first appearance. */
#ifndef HARNESS_BASE_TEXT_POOL_H
#define HARNESS_BASE_TEXT_POOL_H

#include "core/base/base.h"

/* Starts zeroed. */
typedef struct text_pool {
    char **texts;
    int64_t count;
    int64_t *slots; /* a hash table of numbers plus one */
    int64_t slot_count;
} text_pool;

/* A text that is new gets the number `count`. */
int64_t text_pool_number(text_pool *pool, const char *text);

/* -1 if the pool lacks the text. */
int64_t text_pool_find(const text_pool *pool, const char *text);

/* The pool's copy, which lives as long as the pool. */
const char *text_pool_keep(text_pool *pool, const char *text);

void text_pool_free(text_pool *pool);

#endif
