/* The launch shapes of SURF's detector and descriptor. A variant of the whole pipeline pairs one of each. */
#ifndef GPU_SURF_VARIANTS_H
#define GPU_SURF_VARIANTS_H

#include "core/base/base.h"

enum { CVP_DETECT_TILE_COLS = 32, CVP_DETECT_MOST_TILE_ROWS = 32, CVP_DETECT_MOST_THREADS = 256 };

typedef struct cvp_detect_shape {
    const char *name;
    int32_t tile_rows; /* of grid points; a block takes a tile */
    int32_t threads;
} cvp_detect_shape;

enum {
    CVP_DESCRIBE_MOST_THREADS = 256,     /* in a block */
    CVP_DESCRIBE_RESIDENT_THREADS = 1024 /* that a multiprocessor runs at once */
};

typedef struct cvp_describe_shape {
    const char *name;
    int32_t threads;
} cvp_describe_shape;

typedef struct cvp_surf_shape {
    const char *name;
    const cvp_detect_shape *detect;
    const cvp_describe_shape *describe;
} cvp_surf_shape;

#endif
