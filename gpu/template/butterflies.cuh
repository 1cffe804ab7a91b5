/* Radix-2 transforms in f64 of the lines that a block holds end to end in shared memory. The forward one leaves its
 * result in bit-reversed order, and the inverse takes it so, which is all that a correlation needs. */
#ifndef GPU_TEMPLATE_BUTTERFLIES_CUH
#define GPU_TEMPLATE_BUTTERFLIES_CUH

#include "gpu/template/job.h"

namespace cvp::fourier {

constexpr int32_t POINTS = CVP_FOURIER_POINTS, THREADS = 512;

/* Permuted, so that points a power of two apart lie in different banks. */
__device__ inline double2 &point(int32_t index) {
    extern __shared__ double2 points[];
    return points[index ^ ((index >> 3 ^ index >> 6 ^ index >> 9) & 7)];
}

__device__ inline double2 times(double2 a, double2 b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

__device__ inline double2 conjugate(double2 a) {
    return {a.x, -a.y};
}

template <bool Inverse>
__device__ void butterfly(double2 &a, double2 &b, double2 twiddle) {
    const double2 other = Inverse ? times(b, conjugate(twiddle)) : b, difference = {a.x - other.x, a.y - other.y};
    a = {a.x + other.x, a.y + other.y};
    b = Inverse ? difference : times(difference, twiddle);
}

/* The level that joins points 2^bit apart. */
template <bool Inverse>
__device__ void one_level(const double2 *twiddles, int32_t bit) {
    for (int32_t i = threadIdx.x; i < POINTS / 2; i += THREADS) {
        const int32_t phase = i & ((1 << bit) - 1), first = 2 * i - phase;
        double2 a = point(first), b = point(first + (1 << bit));
        butterfly<Inverse>(a, b, twiddles[phase << (CVP_FOURIER_BITS - 1 - bit)]);
        point(first) = a;
        point(first + (1 << bit)) = b;
    }
    __syncthreads();
}

/* That level and the one above, in one trip through shared memory. */
template <bool Inverse>
__device__ void two_levels(const double2 *twiddles, int32_t bit) {
    for (int32_t i = threadIdx.x; i < POINTS / 4; i += THREADS) {
        const int32_t phase = i & ((1 << bit) - 1), first = 4 * i - 3 * phase;
        const double2 near = twiddles[phase << (CVP_FOURIER_BITS - 1 - bit)];
        const double2 far = twiddles[phase << (CVP_FOURIER_BITS - 2 - bit)];
        double2 v[4];
#pragma unroll
        for (int32_t j = 0; j < 4; j++)
            v[j] = point(first + (j << bit));
#pragma unroll
        for (int32_t turn = 0; turn < 2; turn++)
            if ((turn == 0) == Inverse) {
                butterfly<Inverse>(v[0], v[1], near);
                butterfly<Inverse>(v[2], v[3], near);
            } else {
                butterfly<Inverse>(v[0], v[2], far);
                butterfly<Inverse>(v[1], v[3], {far.y, -far.x});
            }
#pragma unroll
        for (int32_t j = 0; j < 4; j++)
            point(first + (j << bit)) = v[j];
    }
    __syncthreads();
}

/* Both are for lines of 2^bits points, and begin and end with a barrier. */
__device__ inline void forward(const double2 *twiddles, int32_t bits) {
    __syncthreads();
    if (bits % 2)
        one_level<false>(twiddles, bits - 1);
    for (int32_t bit = bits / 2 * 2 - 2; bit >= 0; bit -= 2)
        two_levels<false>(twiddles, bit);
}

__device__ inline void inverse(const double2 *twiddles, int32_t bits) {
    __syncthreads();
    for (int32_t bit = 0; bit + 2 <= bits; bit += 2)
        two_levels<true>(twiddles, bit);
    if (bits % 2)
        one_level<true>(twiddles, bits - 1);
}

} // namespace cvp::fourier

#endif
