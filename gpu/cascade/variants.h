/* The cascade detector's launch shapes. */
#ifndef GPU_CASCADE_VARIANTS_H
#define GPU_CASCADE_VARIANTS_H

#include "core/base/base.h"

typedef struct cvp_cascade_tuning {
    const char *name;
    int32_t tile_rows; /* of windows: 16 or 32, with a warp for every 4 */
    int32_t few;       /* with no more windows left in a tile, each gets a warp */
} cvp_cascade_tuning;

#endif
