/* The integral's launch shapes, and the default choice. */
#ifndef GPU_DISPATCH_INTEGRAL_VARIANTS_H
#define GPU_DISPATCH_INTEGRAL_VARIANTS_H

#include "core/base/base.h"

enum { CVP_INTEGRAL_TILE_COLS = 128, CVP_INTEGRAL_MOST_THREADS = 256 };

typedef struct cvp_integral_shape {
    const char *name;
    int32_t tile_rows; /* 16 or 32; a warp takes a tile */
    int32_t threads;   /* per block */
} cvp_integral_shape;

/* An empty name gives the default for that many pixels. NULL if no variant has the name. */
CVP_INTERNAL const cvp_integral_shape *cvp_integral_shape_for(const char *name, int64_t pixels);

#endif
