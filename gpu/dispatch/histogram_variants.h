/* The histogram's launch shapes. */
#ifndef GPU_DISPATCH_HISTOGRAM_VARIANTS_H
#define GPU_DISPATCH_HISTOGRAM_VARIANTS_H

#include "core/base/base.h"

typedef struct cvp_histogram_shape {
    const char *name;
    int32_t threads, blocks_per_multiprocessor;
} cvp_histogram_shape;

/* NULL if no variant has the name. */
CVP_INTERNAL const cvp_histogram_shape *cvp_histogram_shape_named(const char *name);

#endif
