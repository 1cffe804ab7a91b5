/* The taps of a small square window, in registers. */
#ifndef GPU_FILTER_WINDOW_TAPS_CUH
#define GPU_FILTER_WINDOW_TAPS_CUH

#include "gpu/filter/launch.h"

namespace cvp::filter {

template <int32_t SIDE, bool IS_DENSE>
struct window_taps {
    float at[IS_DENSE ? SIDE : 2][SIDE]; /* a separable filter's are along rows, then along columns */

    __device__ explicit window_taps(const cvp_filter_job &job) {
#pragma unroll
        for (int32_t y = 0; y < (IS_DENSE ? SIDE : 2); y++) {
            const float *line = IS_DENSE ? job.taps + y * job.taps_stride : y ? job.taps_y : job.taps;
#pragma unroll
            for (int32_t x = 0; x < SIDE; x++)
                at[y][x] = IS_DENSE || job.kind != CVP_FILTER_BOX ? __ldg(line + x) : 1;
        }
    }
};

template <int32_t SIDE, int32_t CHANNELS>
__device__ float along_row(const float (&taps)[SIDE], const float *values, float sum) {
#pragma unroll
    for (int32_t x = 0; x < SIDE; x++)
        sum = fmaf(taps[x], values[x * CHANNELS], sum);
    return sum;
}

} // namespace cvp::filter

#endif
