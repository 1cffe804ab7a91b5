/* Which neighbours of each pixel are close to it in value. The contract is in docs/routines/filters.md. */
#ifndef CVPARITY_CONNECTIVITY_H
#define CVPARITY_CONNECTIVITY_H

#include "cvparity/args.h"
#include "cvparity/gpu.h"
#include "cvparity/mat.h"

enum { CVP_CONNECTED_UP = 1, CVP_CONNECTED_DOWN = 2, CVP_CONNECTED_LEFT = 4, CVP_CONNECTED_RIGHT = 8 };

/* A bit is set where that neighbour exists and -lo <= pixel - neighbour <= hi in every channel. The difference is exact
 * for integers and rounded to f32 for f32; it is compared exactly with the limits, which may be anything but NaN. */
typedef struct cvp_connectivity_mask_args {
    uint32_t size;
    cvp_mat src;  /* u8 or u16 with 1, 3 or 4 channels; s32 or f32 with one */
    cvp_mat dst;  /* u8, one channel, the size of `src` and apart from it */
    double lo[4]; /* per channel */
    double hi[4];
} cvp_connectivity_mask_args;

#define CVP_CONNECTIVITY_MASK_DEFAULTS CVP_ARGS(cvp_connectivity_mask_args)

CVP_API cvp_status cvp_ref_connectivity_mask(const cvp_connectivity_mask_args *args);
CVP_API cvp_status cvp_gpu_connectivity_mask(cvp_gpu_context *context, const cvp_connectivity_mask_args *args);

#endif
