#include "gpu/common/variants.h"

const cvp_map_shape cvp_map_shapes[] = {
    [CVP_MAP_SMALL] = {"map-128x1", 128, 1},
    [CVP_MAP_MEDIUM] = {"map-256x2", 256, 2},
    [CVP_MAP_LARGE] = {"map-256x4", 256, 4},
    [CVP_MAP_NARROW] = {"map-128x4", 128, 4},
    {"map-256x8", 256, 8},
    {"map-512x4", CVP_MAP_MAX_THREADS, 4},
};

/* Four items keep enough loads in flight to fill the bus, but a small matrix needs its blocks on every multiprocessor
 * first. */
const cvp_map_shape *cvp_map_default(int64_t bytes, cvp_card card) {
    const int64_t share = bytes / CVP_GROUP_BYTES / cvp_max(card.multiprocessors, 1);
    if (share < 512)
        return &cvp_map_shapes[CVP_MAP_SMALL];
    return &cvp_map_shapes[share < 2048 ? CVP_MAP_MEDIUM : CVP_MAP_LARGE];
}
