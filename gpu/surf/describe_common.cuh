/* What the kernels of orientation and description share. The _rn intrinsics are never fused, which the contract needs.
 */
#ifndef GPU_SURF_DESCRIBE_COMMON_CUH
#define GPU_SURF_DESCRIBE_COMMON_CUH

#include "gpu/common/warp.cuh"
#include "gpu/surf/describe_launch.h"

namespace {

constexpr int32_t RESIDENT_BLOCKS = CVP_DESCRIBE_RESIDENT_THREADS / CVP_DESCRIBE_MOST_THREADS;
constexpr int32_t SIDE = CVP_PATCH_SIDE;
constexpr double PI = 3.14159265358979323846;

/* From 2^23 up floats are whole, so adding it rounds, and leaves the integer in the low bits. That is several times as
 * fast as a conversion. */
constexpr float WHOLE = 8388608.0f;
constexpr uint32_t WHOLE_BITS = 0x4b000000u;

__device__ inline int64_t warp_in_grid() {
    return int64_t(blockIdx.x) * (blockDim.x / WARP) + warp_in_block();
}

__device__ inline int64_t warps_in_grid() {
    return int64_t(gridDim.x) * (blockDim.x / WARP);
}

/* This warp's piece of the dynamic shared memory. */
template <typename T>
__device__ T &warp_storage() {
    extern __shared__ uint4 describe_shared[];
    return reinterpret_cast<T *>(describe_shared)[warp_in_block()];
}

template <typename T>
__device__ T *row_of(const cvp_mat &view, int64_t row) {
    return reinterpret_cast<T *>(static_cast<uint8_t *>(view.data) + row * view.pitch);
}

__device__ inline int32_t length_of(const cvp_keypoint_list &list) {
    const int32_t capacity = int32_t(list.rows.rows);
    return list.count ? max(min(*list.count, capacity), 0) : capacity;
}

__device__ inline float scale_of(float size) {
    return __fdiv_rn(__fmul_rn(size, 1.2f), 9.0f);
}

/* 0 for a keypoint that is not finite, or whose size is out of range. */
__device__ inline int32_t window_side(float x, float y, float size) {
    const float side = __fmul_rn(SIDE, scale_of(size));
    return isfinite(x) && isfinite(y) && side >= SIDE && size <= 8192.0f ? int32_t(side) : 0;
}

__device__ inline float clamp_to(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

/* The rounded bilinear mean of four pixels, each given as WHOLE + pixel. WHOLE x weight is exact, so each FMA rounds
 * just the product of pixel and weight. */
__device__ inline float blend(float upper_left, float upper_right, float lower_left, float lower_right, float right,
                              float down) {
    const float left = __fsub_rn(1.0f, right), up = __fsub_rn(1.0f, down);
    const float left_excess = __fmul_rn(left, -WHOLE), right_excess = __fmul_rn(right, -WHOLE);
    float sum = __fmul_rn(__fmaf_rn(upper_left, left, left_excess), up);
    sum = __fadd_rn(sum, __fmul_rn(__fmaf_rn(upper_right, right, right_excess), up));
    sum = __fadd_rn(sum, __fmul_rn(__fmaf_rn(lower_left, left, left_excess), down));
    sum = __fadd_rn(sum, __fmul_rn(__fmaf_rn(lower_right, right, right_excess), down));
    return __fsub_rn(__fadd_rn(sum, WHOLE), WHOLE);
}

} // namespace

#endif
