#include "gpu/dispatch/reduce_variants.h"

#include "gpu/dispatch/variants.h"

#include <string.h>

/* Every block leaves a partial result that a single block must read, so more waves lengthen the tail. */
enum { MOST_WAVES = 4 };

enum { SMALL, MEDIUM, LARGE };

static const cvp_reduce_shape shapes[] = {
    [SMALL] = {"reduce-256x4", 256, 4},   [MEDIUM] = {"reduce-512x16", 512, 16},
    [LARGE] = {"reduce-512x64", 512, 64}, {"reduce-128x8", 128, 8},
    {"reduce-256x16", 256, 16},
};

const char *cvp_reduce_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_reduce_shape *cvp_reduce_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}

/* The most items per thread that still fill the device. */
const cvp_reduce_shape *cvp_reduce_default(int64_t vectors, int32_t multiprocessors) {
    const int64_t items = vectors / ((int64_t)multiprocessors * CVP_REDUCE_RESIDENT_THREADS);
    return &shapes[items >= shapes[LARGE].items ? LARGE : items >= shapes[MEDIUM].items ? MEDIUM : SMALL];
}

int32_t cvp_reduce_blocks(const cvp_reduce_shape *shape, int64_t vectors, int32_t multiprocessors) {
    const int64_t wave = (int64_t)multiprocessors * CVP_REDUCE_RESIDENT_THREADS / shape->threads;
    const int64_t wanted = cvp_max(cvp_ceil_div(vectors, (int64_t)shape->threads * shape->items), 1);
    return (int32_t)(wanted < wave ? wanted : wave * cvp_min(wanted / wave, MOST_WAVES));
}
