/* Reductions over a whole warp. Every lane must call them, and every lane gets the result. */
#ifndef GPU_COMMON_WARP_CUH
#define GPU_COMMON_WARP_CUH

#include <stdint.h>

constexpr int32_t WARP = 32;
constexpr uint32_t ALL_LANES = 0xffffffff;

/* Blocks are one-dimensional. */
__device__ inline int32_t lane_id() {
    return threadIdx.x % WARP;
}

/* The shuffle shows the compiler that all lanes agree, so it need not prepare for them to part at a branch. */
__device__ inline uint32_t warp_in_block() {
    return __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
}

__device__ inline uint32_t warp_min(uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(ALL_LANES, value);
#else
    for (int32_t step = WARP / 2; step > 0; step /= 2)
        value = min(value, __shfl_xor_sync(ALL_LANES, value, step));
    return value;
#endif
}

__device__ inline uint32_t warp_max(uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, value);
#else
    return ~warp_min(~value);
#endif
}

/* The complement keeps a reduction's result from being a high half itself, which ptxas 12.0 stores as the low one. */
__device__ inline uint64_t warp_min(uint64_t value) {
    const uint32_t high = ~warp_max(~uint32_t(value >> 32));
    return uint64_t(high) << 32 | warp_min(value >> 32 == high ? uint32_t(value) : UINT32_MAX);
}

/* Quick where all are 0. */
template <typename Bits>
__device__ Bits warp_or(Bits value) {
    if (__any_sync(ALL_LANES, value != 0))
        for (int32_t step = WARP / 2; step > 0; step /= 2)
            value |= __shfl_xor_sync(ALL_LANES, value, step);
    return value;
}

/* The sum over each run of `Lanes` lanes. */
template <int32_t Lanes = WARP, typename Value>
__device__ Value lanes_sum(Value value) {
#pragma unroll
    for (int32_t step = Lanes / 2; step > 0; step /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, step);
    return value;
}

#endif
