/* The filters' variants. Each runs every call. */
#ifndef GPU_FILTER_VARIANTS_H
#define GPU_FILTER_VARIANTS_H

#include "core/base/base.h"

typedef struct cvp_filter_shape {
    const char *name;
    int32_t threads; /* per block */
    bool unrolls;    /* a centred square of 3, 5 or 7 takes a kernel that was compiled for its size */
} cvp_filter_shape;

#endif
