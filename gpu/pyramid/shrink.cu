/* pyramid_layer's bilinear resizing. A thread makes a few rows of one column; a block works out each row's position
 * once.
 */
#include "gpu/common/vectors.cuh"
#include "gpu/pyramid/launch.h"

namespace cvp::geometry {
namespace {

constexpr int LANES = 64, GROUPS = THREADS / LANES, MOST_THREAD_ROWS = 8;

/* The fraction is 0 only on a pixel. */
struct alignas(8) position {
    int32_t near;
    float fraction;
};

/* Index i lies at i * span / steps in the source. */
struct scale {
    int32_t span, steps;
    double ratio;
    float step;

    scale(int64_t from_side, int64_t to_side)
        : span(from_side - 1), steps(cvp_max(to_side - 1, 1)), ratio(double(span) / steps), step(1.0 / steps) {}

    /* The estimate is the floor or one less, since the quotient is below 2^31; the integer remainder tells which. */
    __device__ position at(int32_t index) const {
        const int32_t estimate = fma(double(index), ratio, -0x1p-16);
        const uint32_t rest = uint32_t(index) * span - uint32_t(estimate) * steps;
        const bool is_short = rest >= uint32_t(steps);
        return {estimate + is_short, __fmul_rn(float(is_short ? rest - steps : rest), step)};
    }
};

/* A float is kept between its two ends, which rounding could otherwise leave, even for infinity. */
template <typename T>
__device__ float mix(float near, float far, float fraction) {
    if constexpr (std::is_same_v<T, float>) {
        const float value = fmaf(fraction, far, __fmul_rn(1 - fraction, near));
        const float low = fminf(near, far), high = fmaxf(near, far);
        return fraction == 0 ? near : value < low ? low : value > high ? high : value;
    } else {
        return fmaf(fraction, far - near, near);
    }
}

/* Conversion instructions are slow, so integers pass through the low bits of a float near 2^23. */
template <typename T>
__device__ float read(const T *value) {
    if constexpr (std::is_same_v<T, float>)
        return __ldg(value);
    else
        return __uint_as_float(0x4b000000U | __ldg(value)) - 0x1p23F;
}

template <typename T>
__device__ T rounded(float value) {
    if constexpr (std::is_same_v<T, float>)
        return value;
    else
        return __float_as_uint(__fadd_rn(value, 0x1.8p23F));
}

struct shrink_job {
    cvp_mat src, dst;
    scale x, y;
    uint32_t across, thread_rows;
};

template <typename T, int CHANNELS>
__global__ void __launch_bounds__(THREADS) shrink_columns(const shrink_job job) {
    __shared__ position positions[GROUPS * MOST_THREAD_ROWS];
    const uint32_t block_rows = GROUPS * job.thread_rows, top = blockIdx.x / job.across * block_rows;
    const uint32_t rows = min(block_rows, uint32_t(job.dst.rows) - top);
    if (threadIdx.x < rows)
        positions[threadIdx.x] = job.y.at(top + threadIdx.x);
    __syncthreads();
    const uint32_t col = blockIdx.x % job.across * LANES + threadIdx.x % LANES;
    if (col >= job.dst.cols)
        return;
    const position x = job.x.at(col);
    const int right = x.fraction > 0 ? CHANNELS : 0;
#pragma unroll 2
    for (uint32_t row = threadIdx.x / LANES; row < rows; row += GROUPS) {
        const position y = positions[row];
        const T *upper = reinterpret_cast<const T *>(row_start(job.src, y.near)) + int64_t{x.near} * CHANNELS;
        const T *lower = upper + (y.fraction > 0 ? uint64_t(job.src.pitch) / sizeof(T) : 0);
        T *to = reinterpret_cast<T *>(row_start(job.dst, top + row)) + int64_t{col} * CHANNELS;
        float values[CHANNELS];
#pragma unroll
        for (int i = 0; i < CHANNELS; i++)
            values[i] = mix<T>(mix<T>(read(upper + i), read(upper + right + i), x.fraction),
                               mix<T>(read(lower + i), read(lower + right + i), x.fraction), y.fraction);
#pragma unroll
        for (int i = 0; i < CHANNELS; i++)
            to[i] = rounded<T>(values[i]);
    }
}

template <typename T, int CHANNELS = 4>
void launch(cudaStream_t stream, const shrink_job &job) {
    if constexpr (CHANNELS > 1)
        if (job.src.channels < CHANNELS)
            return launch<T, CHANNELS - 1>(stream, job);
    const int64_t down = cvp_ceil_div(job.dst.rows, GROUPS * job.thread_rows);
    shrink_columns<T, CHANNELS><<<down * job.across, THREADS, 0, stream>>>(job);
}

} // namespace
} // namespace cvp::geometry

void cvp_launch_shrink(cudaStream_t stream, const cvp_mat *src, const cvp_mat *dst, int32_t thread_rows) {
    using namespace cvp::geometry;
    const shrink_job job = {*src,
                            *dst,
                            scale(src->cols, dst->cols),
                            scale(src->rows, dst->rows),
                            uint32_t(cvp_ceil_div(dst->cols, LANES)),
                            uint32_t(cvp_min(thread_rows, MOST_THREAD_ROWS))};
    (src->type == CVP_U8 ? launch<uint8_t> : src->type == CVP_U16 ? launch<uint16_t> : launch<float>)(stream, job);
}
