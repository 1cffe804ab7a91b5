/* How the quads and the queue of sampling=area are laid out, for the kernels that write and read them. */
#ifndef GPU_SURF_PATCH_LAYOUT_CUH
#define GPU_SURF_PATCH_LAYOUT_CUH

#include "gpu/surf/describe_common.cuh"

namespace {

/* A 128-byte line holds 8 x 4 quads, so 32 lanes in a row touch few lines whichever way the row points. */
__device__ inline uint32_t quad_index(uint32_t x, uint32_t y, uint32_t height) {
    return x / CVP_QUAD_STRIP * (CVP_QUAD_STRIP * (height - 1)) + x + CVP_QUAD_STRIP * y;
}

/* The queue serves class 0, the largest windows, first. The limits keep a part under about 18,000 samples. */
__device__ inline int32_t class_of(int32_t side) {
    return (side <= 352) + (side <= 224) + (side <= 128) + (side <= 64);
}

/* A window is shared among warps by the columns of its patch. */
__device__ constexpr int32_t parts_in_class(int32_t window_class) {
    return window_class == 0 ? SIDE : window_class == 1 ? 7 : window_class == 2 ? 3 : 1;
}

__device__ inline int32_t *members_of(const cvp_patch_job &job, int32_t window_class) {
    return job.members + window_class * job.keypoints.rows.rows;
}

} // namespace

#endif
