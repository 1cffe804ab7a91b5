/* What the detector's kernels do with whole warps. */
#ifndef GPU_CASCADE_WARP_CUH
#define GPU_CASCADE_WARP_CUH

#include "gpu/cascade/job.h"

namespace cvp::cascade {

constexpr int32_t WARP = 32;
constexpr uint32_t ALL_LANES = ~0U;

__device__ inline int32_t lane_index() {
    return threadIdx.x % WARP;
}

__device__ inline int32_t warp_index() {
    return threadIdx.x / WARP;
}

/* Of this lane's value and those before it. */
__device__ inline int32_t running_sum(int32_t value) {
#pragma unroll
    for (int32_t distance = 1; distance < WARP; distance *= 2) {
        const int32_t before = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_index() >= distance ? before : 0;
    }
    return value;
}

template <typename Value>
__device__ inline Value warp_sum(Value value) {
#pragma unroll
    for (int32_t distance = 1; distance < WARP; distance *= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* The level that holds a tile or a word; `first` says which. */
__device__ inline cvp_cascade_level level_with(const cvp_cascade_job &job, int32_t cvp_cascade_level::*first,
                                               int32_t index) {
    int32_t low = 0;
    for (int32_t high = job.level_count; high - low > 1;) {
        const int32_t middle = (low + high) / 2;
        if (job.levels[middle].*first <= index)
            low = middle;
        else
            high = middle;
    }
    return job.levels[low];
}

__device__ inline int32_t strips_of(const cvp_cascade_level &level) {
    return (level.across + WARP - 1) / WARP;
}

} // namespace cvp::cascade

#endif
