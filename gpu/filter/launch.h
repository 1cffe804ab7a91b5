/* A filter call laid out in tiles, and the kernels that run it. A block makes one tile. */
#ifndef GPU_FILTER_LAUNCH_H
#define GPU_FILTER_LAUNCH_H

#include <cuda_runtime_api.h>

#include "core/contracts/filter.h"
#include "gpu/filter/variants.h"

enum {
    CVP_FILTER_MOST_THREADS = 256,
    CVP_FILTER_WARP_ROWS = 8,     /* of a tile of floats */
    CVP_FILTER_TILE_VALUES = 128, /* the width of such a tile */
    CVP_FILTER_RUN_VALUES = 144,  /* that width in whole runs of 8 pixels, for any channel count */
    CVP_BYTE_BOX_TILE_ROWS = 32,
    CVP_BYTE_BOX_TILE_VALUES = 512,
    CVP_ROLLING_TILE_VALUES = 256
};

typedef struct cvp_filter_job {
    cvp_filter_kind kind;
    cvp_mat src, dst;
    cvp_border border_x, border_y;
    uint32_t constant[4]; /* the border's values, as bits of the source's type */
    const float *taps, *taps_y;
    int64_t taps_stride; /* in values */
    int32_t width, height, anchor_x, anchor_y;
    float scale; /* of each sum */

    int32_t threads, shared_bytes;
    uint32_t grid[3]; /* tiles across; the other two count those down */
    int32_t tile_rows;
    int32_t halo;   /* values that are loaded left of a tile: a multiple of 4 */
    int32_t quads;  /* in a loaded row */
    int32_t stride; /* of the loaded rows, in values */
} cvp_filter_job;

/* A centred square of 3, 5 or 7: the box from u8 to u8, the separable filter from u8 to u8, and any filter. Shared
 * memory holds the loaded rows, then 16 bytes for each thread. */
CVP_INTERNAL void cvp_launch_byte_box(cudaStream_t stream, const cvp_filter_job *job);
CVP_INTERNAL void cvp_launch_rolling_filter(cudaStream_t stream, const cvp_filter_job *job);
CVP_INTERNAL void cvp_launch_unrolled_filter(cudaStream_t stream, const cvp_filter_job *job);

/* Any window. Shared memory holds the loaded rows, then the taps, then unless the filter is dense as many rows of
 * CVP_FILTER_RUN_VALUES + 1 sums. */
CVP_INTERNAL cvp_status cvp_launch_sliding_filter(cudaStream_t stream, const cvp_filter_job *job, int32_t shared_limit);

#endif
