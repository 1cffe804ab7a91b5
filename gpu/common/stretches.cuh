/* The kernel for routines whose pixels change size. A warp takes a stretch of one output row, and a lane a group of 16
 * bytes' worth of pixels in it, which is whole vectors with any number of channels. Vectors cross the bus in lane
 * order, and reach their owners through shared memory. Rows that are not aligned, and a row's last few pixels, go one
 * pixel at a time.
 *
 * A routine supplies a Rule, with `type`, the output's CHANNELS, and the MOST_VECTORS that a lane has of any one row:
 *
 *     __device__ bool is_aligned(int64_t row) const;        for the inputs of that output row
 *     __device__ pack<type, GROUP<type> * CHANNELS> group(const row_stretch &at) const;
 *     __device__ pack<type, CHANNELS> pixel(int64_t row, int64_t col) const;
 */
#ifndef GPU_COMMON_STRETCHES_CUH
#define GPU_COMMON_STRETCHES_CUH

#include "cvparity/mat.h"
#include "gpu/common/pack.cuh"
#include "gpu/common/warp.cuh"
#include "gpu/runtime/stream.h"

namespace cvp {

constexpr int MOST_STRETCH_THREADS = 256;

template <typename T>
constexpr int GROUP = sizeof(uint4) / sizeof(T);

/* An odd distance between lanes keeps them in different banks. */
template <int VECTORS>
constexpr int LANE_SLOTS = VECTORS | 1;

struct row_stretch {
    int64_t row, col;
    int32_t groups; /* so many lanes have one */
    uint4 *slots;   /* the warp's own shared memory */
};

__device__ inline uint8_t *byte_at(const cvp_mat &view, int64_t row, int64_t offset) {
    return static_cast<uint8_t *>(view.data) + row * view.pitch + offset;
}

__device__ inline bool starts_aligned(const cvp_mat &view, int64_t row) {
    return reinterpret_cast<uintptr_t>(byte_at(view, row, 0)) % sizeof(uint4) == 0;
}

template <typename T, int N>
__device__ pack<T, N> values_at(const cvp_mat &view, int64_t row, int64_t index) {
    const T *values = reinterpret_cast<const T *>(byte_at(view, row, 0)) + index;
    pack<T, N> result;
#pragma unroll
    for (int i = 0; i < N; i++)
        result.set(i, __ldg(values + i));
    return result;
}

/* VECTORS for each lane, in transit. The whole warp calls each step. */
template <typename T, int VECTORS>
struct warp_vectors {
    using values = pack<T, VECTORS * GROUP<T>>;
    uint4 vectors[VECTORS];

    /* Apart from `take`, so that a caller can start many loads before it waits for the first. */
    __device__ void load(const row_stretch &at, const uint8_t *from) {
#pragma unroll
        for (int i = 0; i < VECTORS; i++) {
            const int32_t index = i * WARP + lane_id();
            vectors[i] = index < at.groups * VECTORS ? __ldg(reinterpret_cast<const uint4 *>(from) + index) : uint4{};
        }
    }

    __device__ values take(const row_stretch &at) {
        exchange<true>(at.slots);
        values own;
#pragma unroll
        for (int i = 0; i < VECTORS; i++) {
            uint32_t *words = own.words + 4 * i;
            words[0] = vectors[i].x, words[1] = vectors[i].y, words[2] = vectors[i].z, words[3] = vectors[i].w;
        }
        return own;
    }

    __device__ void store(const row_stretch &at, const values &own, uint8_t *to) {
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            vectors[i] = make_uint4(own.words[4 * i], own.words[4 * i + 1], own.words[4 * i + 2], own.words[4 * i + 3]);
        exchange<false>(at.slots);
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            if (i * WARP + lane_id() < at.groups * VECTORS)
                reinterpret_cast<uint4 *>(to)[i * WARP + lane_id()] = vectors[i];
    }

  private:
    static __device__ uint32_t slot_of(int i, bool is_owned) {
        const uint32_t lane = lane_id(), on_bus = i * WARP + lane;
        return is_owned ? lane * LANE_SLOTS<VECTORS> + i : on_bus / VECTORS * LANE_SLOTS<VECTORS> + on_bus % VECTORS;
    }

    template <bool TO_OWNERS>
    __device__ void exchange(uint4 *slots) {
        if constexpr (VECTORS > 1) {
            __syncwarp();
#pragma unroll
            for (int i = 0; i < VECTORS; i++)
                slots[slot_of(i, !TO_OWNERS)] = vectors[i];
            __syncwarp();
#pragma unroll
            for (int i = 0; i < VECTORS; i++)
                vectors[i] = slots[slot_of(i, TO_OWNERS)];
        }
    }
};

template <typename Rule>
__device__ void make_stretch(const Rule &rule, const cvp_mat &dst, row_stretch at) {
    using T = typename Rule::type;
    constexpr int PIXEL_BYTES = Rule::CHANNELS * sizeof(T);
    const auto pixels = static_cast<int32_t>(min(dst.cols - at.col, int64_t{WARP * GROUP<T>}));
    uint8_t *const start = byte_at(dst, at.row, at.col * PIXEL_BYTES);
    at.groups = starts_aligned(dst, at.row) && rule.is_aligned(at.row) ? pixels / GROUP<T> : 0;
    if (at.groups > 0)
        warp_vectors<T, Rule::CHANNELS>().store(at, rule.group(at), start);
#pragma unroll 4
    for (int32_t i = at.groups * GROUP<T> + lane_id(); i < pixels; i += WARP) {
        const pack<T, Rule::CHANNELS> pixel = rule.pixel(at.row, at.col + i);
#pragma unroll
        for (int c = 0; c < Rule::CHANNELS; c++)
            reinterpret_cast<T *>(start + i * PIXEL_BYTES)[c] = pixel.get(c);
    }
}

/* Blocks are numbered through all rows, so that any shape fills them. */
template <typename Rule>
__global__ void __launch_bounds__(MOST_STRETCH_THREADS)
    make_stretches(const Rule rule, const cvp_mat dst, uint64_t per_row, uint64_t first) {
    extern __shared__ uint4 stretch_slots[];
    const uint32_t warp = threadIdx.x / WARP;
    const uint64_t index = first + uint64_t{blockIdx.x} * (blockDim.x / WARP) + warp;
    const auto row = static_cast<int64_t>(index / per_row), stretch = static_cast<int64_t>(index % per_row);
    if (row < dst.rows)
        make_stretch(rule, dst,
                     {row, stretch * WARP * GROUP<typename Rule::type>, 0,
                      stretch_slots + warp * WARP * LANE_SLOTS<Rule::MOST_VECTORS>});
}

template <typename Rule>
void launch_stretches(cudaStream_t stream, uint32_t threads, const cvp_mat &dst, const Rule &rule) {
    const int64_t per_row = cvp_ceil_div(dst.cols, WARP * GROUP<typename Rule::type>), count = per_row * dst.rows;
    const int64_t warps = threads / WARP, most = INT32_MAX * warps;
    const size_t shared_bytes = threads * LANE_SLOTS<Rule::MOST_VECTORS> * sizeof(uint4);
    for (int64_t first = 0; first < count; first += most) {
        const auto blocks = static_cast<uint32_t>(cvp_ceil_div(cvp_min(count - first, most), warps));
        make_stretches<Rule><<<blocks, threads, shared_bytes, stream>>>(rule, dst, uint64_t(per_row), uint64_t(first));
    }
}

} // namespace cvp

#endif
