/* The block shapes of orientation and description. Plain C, so it is tested without a GPU. */
#ifndef GPU_DISPATCH_DESCRIBE_VARIANTS_H
#define GPU_DISPATCH_DESCRIBE_VARIANTS_H

#include "core/base/base.h"

enum {
    CVP_DESCRIBE_MOST_THREADS = 256,     /* in a block */
    CVP_DESCRIBE_RESIDENT_THREADS = 1024 /* that a multiprocessor runs at once */
};

typedef struct cvp_describe_grid {
    uint32_t blocks, warps; /* warps per block */
} cvp_describe_grid;

/* The index of the variant, or -1 if none has that name. */
CVP_INTERNAL int32_t cvp_describe_shape_named(const char *name);

/* A warp for each task, up to what the device runs at once; at least one block. */
CVP_INTERNAL cvp_describe_grid cvp_describe_grid_for(int32_t shape, int64_t tasks, int32_t multiprocessors);

#endif
