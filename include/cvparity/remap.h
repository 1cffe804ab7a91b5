/* Sampling an image at positions that two maps give. The contract is in docs/routines/geometry.md. */
#ifndef CVPARITY_REMAP_H
#define CVPARITY_REMAP_H

#include "cvparity/args.h"
#include "cvparity/border.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

typedef enum cvp_interpolation {
    CVP_INTERPOLATION_UNSET = 0,
    CVP_INTERPOLATION_NEAREST = 1, /* halves go to the even pixel */
    CVP_INTERPOLATION_LINEAR = 2,
    CVP_INTERPOLATION_CUBIC = 3, /* Keys' kernel with a = -0.75 */
    CVP_INTERPOLATION_AREA = 4   /* resize alone: the mean of what a pixel covers */
} cvp_interpolation;

/* dst(y, x) = src(map_y(y, x), map_x(y, x)), with pixel centres at whole numbers. Every finite position follows the
 * border rule. NaN gives `border_value`, and so does infinity unless the border is replicate. */
typedef struct cvp_remap_args {
    uint32_t size;
    cvp_interpolation interpolation;
    cvp_mat src;   /* u8, u16, s16 or f32; 1, 3 or 4 channels; empty only if the maps are */
    cvp_mat map_x; /* f32, one channel */
    cvp_mat map_y; /* likewise, and of the same size */
    cvp_mat dst;   /* the maps' size, and the channels of `src`; its type or f32; apart from the inputs */
    cvp_border border;
    double border_value[4]; /* per channel; first converted to the type of `src` */
} cvp_remap_args;

/* clang-format off */
#define CVP_REMAP_DEFAULTS \
    CVP_ARGS_WITH(cvp_remap_args, CVP_FIELD(interpolation, CVP_INTERPOLATION_LINEAR) \
                  CVP_FIELD(border, CVP_BORDER_CONSTANT))
/* clang-format on */

CVP_API cvp_status cvp_ref_remap(const cvp_remap_args *args);
CVP_API cvp_status cvp_gpu_remap(cvp_gpu_context *context, const cvp_remap_args *args);

#endif
