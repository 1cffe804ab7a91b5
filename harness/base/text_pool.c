#include "harness/base/text_pool.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

/* FNV-1a. */
static uint64_t hash_of(const char *text) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    return hash ^ (hash >> 32);
}

static int64_t *slot_of(const text_pool *pool, const char *text) {
    const uint64_t mask = (uint64_t)pool->slot_count - 1;
    uint64_t at = hash_of(text) & mask;
    while (pool->slots[at] && strcmp(pool->texts[pool->slots[at] - 1], text) != 0)
        at = (at + 1) & mask;
    return &pool->slots[at];
}

static void widen(text_pool *pool) {
    free(pool->slots);
    pool->slot_count = cvp_max(64, 4 * pool->slot_count);
    pool->slots = allocate(pool->slot_count, sizeof(int64_t));
    for (int64_t i = 0; i < pool->count; i++)
        *slot_of(pool, pool->texts[i]) = i + 1;
}

int64_t text_pool_number(text_pool *pool, const char *text) {
    if (2 * pool->count >= pool->slot_count)
        widen(pool);
    int64_t *slot = slot_of(pool, text);
    if (!*slot) {
        const size_t size = strlen(text) + 1;
        pool->texts = grow((void *)pool->texts, pool->count, sizeof(char *));
        pool->texts[pool->count++] = memcpy(allocate(1, size), text, size);
        *slot = pool->count;
    }
    return *slot - 1;
}

int64_t text_pool_find(const text_pool *pool, const char *text) {
    return pool->count > 0 ? *slot_of(pool, text) - 1 : -1;
}

const char *text_pool_keep(text_pool *pool, const char *text) {
    const int64_t number = text_pool_number(pool, text);
    return pool->texts[number];
}

void text_pool_free(text_pool *pool) {
    for (int64_t i = 0; i < pool->count; i++)
        free(pool->texts[i]);
    free((void *)pool->texts);
    free(pool->slots);
    *pool = (text_pool){0};
}
