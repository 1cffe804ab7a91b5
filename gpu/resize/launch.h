#ifndef GPU_RESIZE_LAUNCH_H
#define GPU_RESIZE_LAUNCH_H

#include "cvparity/resize.h"
#include "gpu/remap/launch.h"

/* Half of an output pixel, in source pixels, rounded up to 64 binary places. Up to 2^32 of them are less than 2^-32 too
 * long, which never carries a position over a whole number. So no kernel divides. */
typedef struct cvp_half_step {
    uint64_t high; /* with the first 32 places */
    uint32_t low;
} cvp_half_step;

typedef struct cvp_scale {
    cvp_half_step across, down;
} cvp_scale;

/* For nearest, linear and cubic. */
CVP_INTERNAL void cvp_launch_interpolated(const cvp_sampling *call, cvp_scale scale);

/* These take a valid call whose `dst` is not empty. Halving is the mean of 2 x 2, by whole warps up to 256 threads. */
CVP_INTERNAL void cvp_launch_halved(cudaStream_t stream, const cvp_resize_args *call, uint32_t threads);
CVP_INTERNAL void cvp_launch_areas(cudaStream_t stream, const cvp_resize_args *call, cvp_scale scale);

#endif
