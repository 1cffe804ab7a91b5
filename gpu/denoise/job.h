/* One call of non-local means, as its kernels see it. */
#ifndef GPU_DENOISE_JOB_H
#define GPU_DENOISE_JOB_H

#include <cuda_runtime_api.h>

#include "cvparity/mat.h"
#include "gpu/denoise/variants.h"

typedef struct cvp_denoise_job {
    cvp_mat src, dst;
    int32_t radius, reach; /* half the block, and half the search window */
    int32_t margin;        /* `reach`, rounded up to whole quads */
    int32_t groups;        /* per row of the search window */
    int32_t leads, bands;
    int32_t tile_rows, tile_cols;
    int64_t tiles_across, tiles;
    float rate; /* a weight is 2^(rate x the blocks' sum of squares) */
    /* Two copies of the image with its border, from row -(reach + radius + 1). `compared` starts at column
     * -(margin + radius) and `averaged` at -margin, so that a lane's quads are aligned in both. A row has its even
     * quads first and then its odd ones, so that a warp's loads are contiguous. */
    uint4 *compared, *averaged;
    int64_t padded_rows, half_row; /* in quads */
} cvp_denoise_job;

CVP_INTERNAL void cvp_launch_nl_means(cudaStream_t stream, const cvp_denoise_job *job);

#endif
