/* The launch shapes of non-local means. Each runs every call; see docs/kernels/images.md. */
#ifndef GPU_DENOISE_VARIANTS_H
#define GPU_DENOISE_VARIANTS_H

#include "core/base/base.h"

enum { CVP_DENOISE_MOST_WARPS = 12 };

/* A warp spans 8 columns per lane. A quad is 4 pixels of a word each, and a group is 4 offsets in a row. */
enum { CVP_DENOISE_LANE_COLS = 8, CVP_DENOISE_SPAN = 32 * CVP_DENOISE_LANE_COLS, CVP_DENOISE_QUAD = 4 };

/* The rows that a warp holds sums for, which take about as many registers for any number of channels. */
#define CVP_DENOISE_BAND_ROWS(channels) (5 - (channels))

static inline int32_t cvp_denoise_tile_cols(int32_t block) {
    return (CVP_DENOISE_SPAN - (block - 1)) / CVP_DENOISE_LANE_COLS * CVP_DENOISE_LANE_COLS;
}

typedef struct cvp_denoise_shape {
    const char *name;
    int32_t leads; /* warps that start the running sums */
    int32_t bands; /* warps that slide them down a few rows each */
} cvp_denoise_shape;

#endif
