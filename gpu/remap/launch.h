#ifndef GPU_REMAP_LAUNCH_H
#define GPU_REMAP_LAUNCH_H

#include "cvparity/remap.h"
#include "gpu/runtime/stream.h"

enum { CVP_REMAP_MOST_THREADS = 256 };

typedef struct cvp_remap_shape {
    const char *name;
    uint32_t across, down; /* threads, in whole warps; `across` is a multiple of 4 */
} cvp_remap_shape;

/* So that the kernel finds a place in the maps and the output with 32-bit factors. */
enum { CVP_REMAP_MOST_COLS = 1 << 24, CVP_REMAP_TALLEST_GRID = 65535 };

/* The call is valid. Its maps are not empty, and have at most CVP_REMAP_TALLEST_GRID x `shape->down` rows. Their
 * pitches and that of `dst` fit 32 bits, unless there is one row. */
CVP_INTERNAL void cvp_launch_remap(cudaStream_t stream, const cvp_remap_args *call, const cvp_remap_shape *shape);

#endif
