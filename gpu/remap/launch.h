#ifndef GPU_REMAP_LAUNCH_H
#define GPU_REMAP_LAUNCH_H

#include "cvparity/warp.h"
#include "gpu/runtime/stream.h"

enum { CVP_REMAP_MOST_THREADS = 256, CVP_WARP_TILE_COLS = 64 };

/* For warp, these are a tile's pixels instead: CVP_WARP_TILE_COLS across, and a multiple of 16 down. */
typedef struct cvp_remap_shape {
    const char *name;
    uint32_t across, down; /* threads, in whole warps; `across` is a multiple of 4 */
} cvp_remap_shape;

/* A part of an output, whose places the kernel finds with 32-bit factors. All but extremely long outputs are one. */
typedef struct cvp_slab {
    int64_t row, col; /* of its first pixel */
    cvp_mat dst;
} cvp_slab;

/* One launch of a kernel that samples. */
typedef struct cvp_sampling {
    cudaStream_t stream;
    const cvp_remap_shape *shape;
    cvp_mat src;
    cvp_interpolation interpolation;
    cvp_border border;
    const double *border_value; /* four, or NULL if none is needed */
    cvp_slab slab;
} cvp_sampling;

/* Moves the slab, which starts as all zero, through `dst`; false after the last. `pitch` is the largest among the views
 * that are cut alike. */
CVP_INTERNAL bool cvp_next_slab(cvp_sampling *call, const cvp_mat *dst, int64_t pitch);

/* The maps are the whole ones. */
CVP_INTERNAL void cvp_launch_remap(const cvp_sampling *call, const cvp_mat *map_x, const cvp_mat *map_y);

CVP_INTERNAL void cvp_launch_warp(const cvp_sampling *call, const cvp_mat *matrix, bool is_backward);

#endif
