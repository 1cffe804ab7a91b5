/* Scaling an image to any size. The contract is in docs/routines/resize-and-warp.md. */
#ifndef CVPARITY_RESIZE_H
#define CVPARITY_RESIZE_H

#include "cvparity/remap.h"

/* Both images cover the same rectangle, and the source's edges are repeated. Of n pixels made from m, pixel i has its
 * centre at (i + 1/2) m / n - 1/2. As in OpenCV, `nearest` takes pixel i m / n, rounded down. */
typedef struct cvp_resize_args {
    uint32_t size;
    cvp_interpolation interpolation;
    cvp_mat src; /* u8, u16 or f32; 1, 3 or 4 channels; sides below 2^31; empty only if `dst` is */
    cvp_mat dst; /* its type and channels; sides below 2^31; apart from it */
} cvp_resize_args;

#define CVP_RESIZE_DEFAULTS CVP_ARGS_WITH(cvp_resize_args, CVP_FIELD(interpolation, CVP_INTERPOLATION_LINEAR))

CVP_API cvp_status cvp_ref_resize(const cvp_resize_args *args);
CVP_API cvp_status cvp_gpu_resize(cvp_gpu_context *context, const cvp_resize_args *args);

#endif
