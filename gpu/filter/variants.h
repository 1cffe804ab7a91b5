/* The filters' variants. Each runs every call. */
#ifndef GPU_FILTER_VARIANTS_H
#define GPU_FILTER_VARIANTS_H

#include "core/base/base.h"

enum { CVP_ROLLING_THREADS = 128 };

typedef struct cvp_filter_shape {
    const char *name;
    int32_t threads; /* per block */
    bool unrolls;    /* a centred square of 3, 5 or 7 takes a kernel that was compiled for its size */
    bool rolls;      /* if it is separable and from u8 to u8, one that keeps its tile in bytes */
} cvp_filter_shape;

#endif
