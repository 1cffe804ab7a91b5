/* The block shapes of remap. */
#ifndef GPU_DISPATCH_REMAP_VARIANTS_H
#define GPU_DISPATCH_REMAP_VARIANTS_H

#include "core/base/base.h"

enum { CVP_REMAP_MOST_THREADS = 256 };

typedef struct cvp_remap_shape {
    const char *name;
    uint32_t across, down; /* threads, in whole warps; `across` is a multiple of 4 */
} cvp_remap_shape;

/* NULL if no variant has the name. */
CVP_INTERNAL const cvp_remap_shape *cvp_remap_shape_named(const char *name);

#endif
