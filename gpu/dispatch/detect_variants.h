/* The launch shapes of SURF's detector and of its stages. */
#ifndef GPU_DISPATCH_DETECT_VARIANTS_H
#define GPU_DISPATCH_DETECT_VARIANTS_H

#include "core/base/base.h"

enum { CVP_DETECT_TILE_COLS = 32, CVP_DETECT_MOST_TILE_ROWS = 32, CVP_DETECT_MOST_THREADS = 256 };

typedef struct cvp_detect_shape {
    const char *name;
    int32_t tile_rows; /* of grid points; a block takes a tile */
    int32_t threads;
} cvp_detect_shape;

/* NULL if no variant has the name. */
CVP_INTERNAL const cvp_detect_shape *cvp_detect_shape_for(const char *name);

#endif
