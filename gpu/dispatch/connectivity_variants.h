/* The block shapes of connectivity_mask. */
#ifndef GPU_DISPATCH_CONNECTIVITY_VARIANTS_H
#define GPU_DISPATCH_CONNECTIVITY_VARIANTS_H

#include "core/base/base.h"

enum { CVP_CONNECTIVITY_MOST_THREADS = 256 };

typedef struct cvp_connectivity_shape {
    const char *name;
    uint32_t across, down; /* threads, in whole warps */
} cvp_connectivity_shape;

/* NULL if no variant has the name. */
CVP_INTERNAL const cvp_connectivity_shape *cvp_connectivity_shape_named(const char *name);

#endif
