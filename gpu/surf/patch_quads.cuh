/* How the quads of sampling=area are laid out, for the kernels that write and read them. */
#ifndef GPU_SURF_PATCH_QUADS_CUH
#define GPU_SURF_PATCH_QUADS_CUH

#include "gpu/surf/describe_common.cuh"

namespace {

/* A 128-byte line holds 8 x 4 quads, so 32 lanes in a row touch few lines whichever way the row points. */
__device__ inline uint32_t quad_index(uint32_t x, uint32_t y, uint32_t height) {
    return x / CVP_QUAD_STRIP * (CVP_QUAD_STRIP * (height - 1)) + x + CVP_QUAD_STRIP * y;
}

} // namespace

#endif
