#ifndef GPU_CONNECTIVITY_LAUNCH_H
#define GPU_CONNECTIVITY_LAUNCH_H

#include "cvparity/connectivity.h"
#include "gpu/runtime/stream.h"

enum { CVP_CONNECTIVITY_MOST_THREADS = 256 };

typedef struct cvp_connectivity_shape {
    const char *name;
    uint32_t across, down; /* threads, in whole warps */
} cvp_connectivity_shape;

/* The differences that connect, per channel. Both ends are values of the type in which the kernel subtracts. For
 * integers `least` is at most `most`. */
typedef struct cvp_connectivity_limits {
    double least[4], most[4];
} cvp_connectivity_limits;

/* The call is valid, and not empty. */
CVP_INTERNAL void cvp_launch_connectivity(cudaStream_t stream, const cvp_connectivity_mask_args *call,
                                          const cvp_connectivity_limits *limits, const cvp_connectivity_shape *shape);

#endif
