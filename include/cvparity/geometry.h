/* Moving pixels, bit for bit, on every depth and 1 to 4 channels. The contracts are in docs/routines/geometry.md. */
#ifndef CVPARITY_GEOMETRY_H
#define CVPARITY_GEOMETRY_H

#include "cvparity/gpu.h"
#include "cvparity/mat.h"

/* `dst` has as many rows as `src` has columns, and the reverse. The two share no byte. */
typedef struct cvp_transpose_args {
    uint32_t size;
    cvp_mat src;
    cvp_mat dst;
} cvp_transpose_args;

/* The coordinate that is reversed. */
typedef enum cvp_flip_axis {
    CVP_FLIP_X, /* within each row */
    CVP_FLIP_Y, /* the order of the rows */
    CVP_FLIP_BOTH
} cvp_flip_axis;

/* `dst` is like `src`, and may be the very same elements. */
typedef struct cvp_flip_args {
    uint32_t size;
    cvp_flip_axis axis;
    cvp_mat src;
    cvp_mat dst;
} cvp_flip_args;

/* clang-format off */
#define CVP_TRANSPOSE_DEFAULTS {.size = sizeof(cvp_transpose_args)}
#define CVP_FLIP_DEFAULTS {.size = sizeof(cvp_flip_args), .axis = CVP_FLIP_X}
/* clang-format on */

/* The OpenMP reference, on host views. */
CVP_API cvp_status cvp_ref_transpose(const cvp_transpose_args *args);
CVP_API cvp_status cvp_ref_flip(const cvp_flip_args *args);

/* These enqueue on the context's stream. */
CVP_API cvp_status cvp_gpu_transpose(cvp_gpu_context *context, const cvp_transpose_args *args);
CVP_API cvp_status cvp_gpu_flip(cvp_gpu_context *context, const cvp_flip_args *args);

#endif
