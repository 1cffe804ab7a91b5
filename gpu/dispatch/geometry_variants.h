/* The launch shapes of transpose and flip. */
#ifndef GPU_DISPATCH_GEOMETRY_VARIANTS_H
#define GPU_DISPATCH_GEOMETRY_VARIANTS_H

#include "core/base/base.h"

typedef struct cvp_flip_shape {
    const char *name;
    int32_t items; /* rows per thread: 2 or 4 */
    int32_t lanes; /* the most threads of a block along a row: a power of two */
} cvp_flip_shape;

/* The tiles that consecutive blocks take down the source before they move right. 0 if no variant has the name. */
CVP_INTERNAL int32_t cvp_transpose_band(const char *name);

/* NULL if no variant has the name. */
CVP_INTERNAL const cvp_flip_shape *cvp_flip_shape_named(const char *name);

#endif
