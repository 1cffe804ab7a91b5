/* The mean of 2 x 2 pixels, as a rule for the kernel in stretches.cuh. Every byte crosses the bus once, in vectors. */
#include "gpu/common/frames.cuh"
#include "gpu/common/stretches.cuh"
#include "gpu/resize/launch.h"

namespace {

using namespace cvp;

/* `sum` plus two values. A dot product picks bytes out of their word and adds them in one instruction. */
template <typename T, int N>
__device__ uint32_t plus_pair(uint32_t sum, const pack<T, N> &row, int left, int right) {
    if constexpr (sizeof(T) == 1) {
        const uint32_t picks_left = 1u << left % 4 * 8, picks_right = 1u << right % 4 * 8;
        if (left / 4 == right / 4)
            return __dp4a(row.words[left / 4], picks_left | picks_right, sum);
        return __dp4a(row.words[left / 4], picks_left, __dp4a(row.words[right / 4], picks_right, sum));
    } else {
        return sum + row.get(left) + row.get(right);
    }
}

/* An integer's tie goes to even. */
template <typename T, int N>
__device__ T mean_of(const pack<T, N> &upper, const pack<T, N> &lower, int left, int right) {
    if constexpr (std::is_same_v<T, float>) {
        return fmaf(0.25f, upper.get(left), 0.25f * upper.get(right)) +
               fmaf(0.25f, lower.get(left), 0.25f * lower.get(right));
    } else {
        const uint32_t sum = plus_pair(plus_pair(0, upper, left, right), lower, left, right), is_odd = sum >> 2 & 1;
        return static_cast<T>((sum + 1 + is_odd) >> 2);
    }
}

template <typename T, int CN>
struct halving {
    using type = T;
    static constexpr int CHANNELS = CN, MOST_VECTORS = 2 * CN, PERIOD = 1;
    cvp_mat src;

    __host__ __device__ bool is_aligned(int64_t row) const {
        return starts_aligned(src, 2 * row) && starts_aligned(src, 2 * row + 1);
    }

    template <bool IS_ALIGNED>
    __device__ pack<T, GROUP<T> * CN> group(const row_stretch &at) const {
        const int64_t offset = 2 * at.col * CN * int64_t{sizeof(T)};
        warp_vectors<T, 2 * CN, IS_ALIGNED> upper, lower;
        upper.load(at, byte_at(src, 2 * at.row, offset));
        lower.load(at, byte_at(src, 2 * at.row + 1, offset));
        return halved(upper.take(at), lower.take(at));
    }

    __device__ pack<T, CN> pixel(int64_t row, int64_t col) const {
        return halved(values_at<T, 2 * CN>(src, 2 * row, 2 * col * CN),
                      values_at<T, 2 * CN>(src, 2 * row + 1, 2 * col * CN));
    }

    template <int N>
    static __device__ pack<T, N / 2> halved(const pack<T, N> &upper, const pack<T, N> &lower) {
        pack<T, N / 2> means;
#pragma unroll
        for (int i = 0; i < N / 2; i++) {
            const int left = i / CN * 2 * CN + i % CN;
            means.set(i, mean_of(upper, lower, left, left + CN));
        }
        return means;
    }
};

} // namespace

void cvp_launch_halved(cudaStream_t stream, const cvp_resize_args *call, uint32_t threads) {
    with_frame_format(call->src, [&](auto value, auto channels) {
        launch_stretches(stream, threads, call->dst, halving<decltype(value), decltype(channels)::value>{call->src});
    });
}
