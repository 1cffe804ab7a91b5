/* Moving pixels, bit for bit, on every depth and 1 to 4 channels. The contracts are in docs/routines/geometry.md. */
#ifndef CVPARITY_GEOMETRY_H
#define CVPARITY_GEOMETRY_H

#include "cvparity/args.h"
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
    CVP_FLIP_UNSET = 0,
    CVP_FLIP_X = 1, /* within each row */
    CVP_FLIP_Y = 2, /* the order of the rows */
    CVP_FLIP_BOTH = 3
} cvp_flip_axis;

/* `dst` is like `src`, and may be the very same elements. */
typedef struct cvp_flip_args {
    uint32_t size;
    cvp_flip_axis axis;
    cvp_mat src;
    cvp_mat dst;
} cvp_flip_args;

#define CVP_TRANSPOSE_DEFAULTS CVP_ARGS(cvp_transpose_args)
#define CVP_FLIP_DEFAULTS CVP_ARGS_WITH(cvp_flip_args, CVP_FIELD(axis, CVP_FLIP_X))

/* The OpenMP reference, on host views. */
CVP_API cvp_status cvp_ref_transpose(const cvp_transpose_args *args);
CVP_API cvp_status cvp_ref_flip(const cvp_flip_args *args);

/* These enqueue on the context's stream. */
CVP_API cvp_status cvp_gpu_transpose(cvp_gpu_context *context, const cvp_transpose_args *args);
CVP_API cvp_status cvp_gpu_flip(cvp_gpu_context *context, const cvp_flip_args *args);

#endif
