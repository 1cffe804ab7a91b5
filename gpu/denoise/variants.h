/* The launch shapes of non-local means. Each runs every call; see docs/kernels/images.md. */
#ifndef GPU_DENOISE_VARIANTS_H
#define GPU_DENOISE_VARIANTS_H

#include "core/base/base.h"

enum { CVP_DENOISE_MOST_WARPS = 12 };

typedef struct cvp_denoise_shape {
    const char *name;
    int32_t leads; /* warps that start the running sums */
    int32_t bands; /* warps that slide them down a few rows each */
} cvp_denoise_shape;

#endif
