/* The ways to match a template. Each runs every call; see docs/kernels/images.md. */
#ifndef GPU_TEMPLATE_VARIANTS_H
#define GPU_TEMPLATE_VARIANTS_H

#include "core/base/base.h"

typedef struct cvp_template_shape {
    const char *name;
    int32_t direct_pixels; /* templates up to this size are summed term by term */
    int32_t tile_cols;     /* u8: scores across a block of the matrix unit's kernel, 64 or 128 */
    int32_t fourier_side;  /* f32: the longest transform, unless the template needs more */
    int32_t ccorr_pixels;  /* f32: as direct_pixels, for ccorr, whose terms cost least */
} cvp_template_shape;

#endif
