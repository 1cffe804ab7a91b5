/* Image pyramids, on u8, u16 and f32 with 1 to 4 channels. The contracts are in docs/routines/geometry.md.
 *
 * Layer i has the type and channels of the base `src`, and its rows and columns halved i + 1 times, rounded down. */
#ifndef CVPARITY_PYRAMID_H
#define CVPARITY_PYRAMID_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

enum { CVP_PYRAMID_MAX_LAYERS = 32 };

/* A pixel is the mean of 2 x 2 pixels of the layer before. The pyramid ends after `count` layers, or before the first
 * with a side of 0; the views after its end are ignored. */
typedef struct cvp_pyramid_build_args {
    uint32_t size;
    int32_t count; /* 0 to CVP_PYRAMID_MAX_LAYERS, without the base */
    cvp_mat src;
    cvp_mat layers[CVP_PYRAMID_MAX_LAYERS];
} cvp_pyramid_build_args;

/* Fills `dst`, of any size up to the base's, from the smallest layer that is at least as large (or the base): a copy if
 * the sizes are equal, else bilinear with the corner pixels aligned. */
typedef struct cvp_pyramid_layer_args {
    uint32_t size;
    int32_t count; /* as for pyramid_build */
    cvp_mat src;
    cvp_mat dst;
    cvp_mat layers[CVP_PYRAMID_MAX_LAYERS];
} cvp_pyramid_layer_args;

#define CVP_PYRAMID_BUILD_DEFAULTS CVP_ARGS(cvp_pyramid_build_args)
#define CVP_PYRAMID_LAYER_DEFAULTS CVP_ARGS(cvp_pyramid_layer_args)

/* The OpenMP reference, on host views. */
CVP_API cvp_status cvp_ref_pyramid_build(const cvp_pyramid_build_args *args);
CVP_API cvp_status cvp_ref_pyramid_layer(const cvp_pyramid_layer_args *args);

/* These enqueue on the context's stream. */
CVP_API cvp_status cvp_gpu_pyramid_build(cvp_gpu_context *context, const cvp_pyramid_build_args *args);
CVP_API cvp_status cvp_gpu_pyramid_layer(cvp_gpu_context *context, const cvp_pyramid_layer_args *args);

#endif
