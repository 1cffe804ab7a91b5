/* The integral, as its own routine and SURF both enqueue it. */
#ifndef GPU_REDUCE_INTEGRAL_H
#define GPU_REDUCE_INTEGRAL_H

#include "core/base/view.h"
#include "gpu/runtime/arena.h"
#include "gpu/runtime/stream.h"

enum { CVP_INTEGRAL_TILE_COLS = 128, CVP_INTEGRAL_MOST_THREADS = 256 };

typedef struct cvp_integral_shape {
    const char *name;
    int32_t tile_rows; /* 16 or 32; a warp takes a tile */
    int32_t threads;   /* per block */
} cvp_integral_shape;

CVP_INTERNAL const cvp_integral_shape *cvp_integral_default(int64_t pixels);

/* The image is cut into tiles. A row of tiles is a band, and a column of tiles a strip. */
typedef struct cvp_integral_job {
    cvp_mat src, dst;
    bool counts; /* every pixel that is not zero counts as 1 */
    int32_t tile_rows, threads;
    int64_t bands, strips;
    uint32_t *above; /* per band and column: the sum above the band, from the strip's first column to this one */
    uint32_t *left;  /* per strip and row: the sum left of the strip, from the band's first row to this one */
} cvp_integral_job;

/* A job with the default shape, whose `dst` is in scratch too. */
CVP_INTERNAL cvp_integral_job cvp_scratch_integral(const cvp_mat *src, bool counts, cvp_arena *scratch);

CVP_INTERNAL void cvp_launch_integral(cudaStream_t stream, const cvp_integral_job *job);

#endif
