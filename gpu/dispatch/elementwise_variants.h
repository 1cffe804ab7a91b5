/* The element-wise launch shapes that can be chosen, and the default choice. Plain C, so it needs no GPU. */
#ifndef GPU_DISPATCH_ELEMENTWISE_VARIANTS_H
#define GPU_DISPATCH_ELEMENTWISE_VARIANTS_H

#include "core/base/base.h"

enum { CVP_MAP_MAX_THREADS = 512 };

typedef struct cvp_map_shape {
    const char *name;
    int32_t threads; /* per block: a power of two */
    int32_t items;   /* groups per thread; a group is 16 bytes of the widest operand */
} cvp_map_shape;

/* NULL if no variant has that name. */
CVP_INTERNAL const cvp_map_shape *cvp_map_shape_named(const char *name);

CVP_INTERNAL const cvp_map_shape *cvp_map_default(int64_t groups, int32_t multiprocessors);

#endif
