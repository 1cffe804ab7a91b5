/* Divides a call's scratch memory. A routine lays its pieces out twice: to measure them, then to place them. */
#ifndef GPU_RUNTIME_ARENA_H
#define GPU_RUNTIME_ARENA_H

#include "core/base/base.h"

/* More than any device has, and far from overflowing. */
#define CVP_IMPOSSIBLE_BYTES (INT64_C(1) << 56)

/* Without a base it only measures. */
typedef struct cvp_arena {
    uint8_t *base;
    int64_t used;
} cvp_arena;

/* The next piece, for `count` items of `size` bytes, aligned to 256. */
static inline void *cvp_take(cvp_arena *scratch, int64_t count, int64_t size) {
    void *piece = scratch->base ? scratch->base + scratch->used : NULL;
    scratch->used += cvp_round_up(cvp_min(count, CVP_IMPOSSIBLE_BYTES / size) * size, 256);
    return piece;
}

#endif
