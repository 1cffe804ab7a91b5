/* The reductions' launch shapes, and the default choice. Plain C, so it is tested without a GPU. */
#ifndef GPU_DISPATCH_REDUCE_VARIANTS_H
#define GPU_DISPATCH_REDUCE_VARIANTS_H

#include "core/base/base.h"

enum {
    CVP_REDUCE_MOST_THREADS = 512,     /* in a block */
    CVP_REDUCE_RESIDENT_THREADS = 1024 /* that a multiprocessor runs at once */
};

typedef struct cvp_reduce_shape {
    const char *name;
    int32_t threads; /* per block */
    int32_t items;   /* 16-byte vectors per thread, until the grid reaches its limit */
} cvp_reduce_shape;

/* NULL if no variant has that name. */
CVP_INTERNAL const cvp_reduce_shape *cvp_reduce_shape_named(const char *name);

CVP_INTERNAL const cvp_reduce_shape *cvp_reduce_default(int64_t vectors, int32_t multiprocessors);

/* At least one block. A grid that fills the device is a small whole number of waves. */
CVP_INTERNAL int32_t cvp_reduce_blocks(const cvp_reduce_shape *shape, int64_t vectors, int32_t multiprocessors);

#endif
