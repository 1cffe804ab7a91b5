#ifndef GPU_CONNECTIVITY_LAUNCH_H
#define GPU_CONNECTIVITY_LAUNCH_H

#include "cvparity/connectivity.h"
#include "gpu/dispatch/connectivity_variants.h"
#include "gpu/runtime/context.h"

/* The differences that connect, per channel. Both ends are values of the type in which the kernel subtracts. For
 * integers `least` is at most `most`. */
typedef struct cvp_connectivity_limits {
    double least[4], most[4];
} cvp_connectivity_limits;

/* The call is valid, and not empty. */
CVP_INTERNAL void cvp_launch_connectivity(cudaStream_t stream, const cvp_connectivity_mask_args *call,
                                          const cvp_connectivity_limits *limits, const cvp_connectivity_shape *shape);

#endif
