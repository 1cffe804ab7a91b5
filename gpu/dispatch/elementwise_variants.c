#include "gpu/dispatch/elementwise_variants.h"

#include <string.h>

#include "gpu/dispatch/variants.h"

enum { SMALL, MEDIUM, LARGE };

static const cvp_map_shape shapes[] = {
    [SMALL] = {"map-128x1", 128, 1}, [MEDIUM] = {"map-256x2", 256, 2},
    [LARGE] = {"map-256x4", 256, 4}, {"map-128x4", 128, 4},
    {"map-256x8", 256, 8},           {"map-512x4", CVP_MAP_MAX_THREADS, 4},
};

const char *cvp_elementwise_variant(int32_t index) {
    return index >= 0 && index < CVP_COUNT(shapes) ? shapes[index].name : NULL;
}

const cvp_map_shape *cvp_map_shape_named(const char *name) {
    for (int32_t i = 0; i < CVP_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}

/* Four items keep enough loads in flight to fill the bus, but a small matrix needs its blocks on every multiprocessor
 * first. */
const cvp_map_shape *cvp_map_default(int64_t groups, int32_t multiprocessors) {
    const int64_t share = groups / cvp_max(multiprocessors, 1);
    if (share < 512)
        return &shapes[SMALL];
    return &shapes[share < 2048 ? MEDIUM : LARGE];
}
