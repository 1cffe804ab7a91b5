/* What the kernels of template matching share: addressing, sums over a block, and the last step of a score. */
#ifndef GPU_TEMPLATE_SCORES_CUH
#define GPU_TEMPLATE_SCORES_CUH

#include <cmath>

#include "gpu/template/job.h"

namespace cvp::scores {

constexpr int32_t WARP = 32, MOST_CHANNELS = 4;
constexpr uint32_t ALL_LANES = 0xffffffff;

__host__ __device__ constexpr bool is_difference(cvp_template_method method) {
    return method == CVP_TEMPLATE_SQDIFF || method == CVP_TEMPLATE_SQDIFF_NORMED;
}

__host__ __device__ constexpr bool is_centred(cvp_template_method method) {
    return method == CVP_TEMPLATE_CCOEFF || method == CVP_TEMPLATE_CCOEFF_NORMED;
}

__host__ __device__ constexpr bool is_normed(cvp_template_method method) {
    return method == CVP_TEMPLATE_SQDIFF_NORMED || method == CVP_TEMPLATE_CCORR_NORMED ||
           method == CVP_TEMPLATE_CCOEFF_NORMED;
}

template <typename Value>
__device__ Value *address(const cvp_mat &mat, int64_t row, int64_t col, int32_t channel = 0) {
    return reinterpret_cast<Value *>(static_cast<char *>(mat.data) + row * mat.pitch) + col * mat.channels + channel;
}

__device__ inline double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

template <typename Number>
__device__ Number warp_sum(Number value) {
#pragma unroll
    for (int32_t distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* Every thread gets the sum. */
__device__ inline double block_sum(double value) {
    __shared__ double sums[WARP];
    const uint32_t lane = threadIdx.x % WARP;
    value = warp_sum(value);
    __syncthreads();
    if (lane == 0)
        sums[threadIdx.x / WARP] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / WARP ? sums[lane] : 0.0);
}

/* `sum` is the plain score. `window` and `templ` are the two sums under the root. */
__device__ inline float score(cvp_template_method method, double sum, double window, double templ) {
    if (!is_normed(method))
        return is_centred(method) && !isfinite(sum) ? NAN : float(sum);
    const double product = window * templ;
    if (!isfinite(product))
        return NAN;
    if (product == 0)
        return is_difference(method) || (is_centred(method) && templ == 0) ? 1.0F : 0.0F;
    return fminf(fmaxf(float(sum * rsqrt(product)), is_difference(method) ? 0.0F : -1.0F), 1.0F);
}

} // namespace cvp::scores

#endif
