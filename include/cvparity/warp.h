/* Affine and perspective transforms of an image. The contract is in docs/routines/resize-and-warp.md. */
#ifndef CVPARITY_WARP_H
#define CVPARITY_WARP_H

#include "cvparity/remap.h"

/* A matrix is singular if its determinant is at most this share of the magnitudes of its terms. */
#define CVP_SINGULAR_SHARE 0x1p-44

/* The matrix takes (x, y, 1) in `src` to its place in `dst`, with pixel centres at whole numbers. The source is sampled
 * as by remap. A matrix that is not finite, or that must be inverted and is singular, gives `border_value` throughout.
 */
typedef struct cvp_warp_args {
    uint32_t size;
    cvp_interpolation interpolation; /* nearest, linear or cubic */
    cvp_mat src;                     /* u8, u16, s16 or f32; 1, 3 or 4 channels; empty only if `dst` is */
    cvp_mat matrix;                  /* f32 or f64, in the images' memory; 2 x 3 (affine) or 3 x 3 (perspective) */
    cvp_mat dst;                     /* the type and channels of `src`; sides below 2^31; apart from the inputs */
    int32_t inverse;                 /* 1: the matrix takes places in `dst` to `src`; otherwise 0 */
    cvp_border border;
    double border_value[4]; /* per channel; first converted to the type of `src` */
} cvp_warp_args;

/* clang-format off */
#define CVP_WARP_DEFAULTS \
    CVP_ARGS_WITH(cvp_warp_args, CVP_FIELD(interpolation, CVP_INTERPOLATION_LINEAR) \
                  CVP_FIELD(border, CVP_BORDER_CONSTANT))
/* clang-format on */

CVP_API cvp_status cvp_ref_warp(const cvp_warp_args *args);
CVP_API cvp_status cvp_gpu_warp(cvp_gpu_context *context, const cvp_warp_args *args);

#endif
