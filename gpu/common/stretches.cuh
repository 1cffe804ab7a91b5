/* The kernel for routines whose pixels change size. A warp takes a stretch of one output row, and a lane a group of 16
 * bytes' worth of pixels in it, which is whole vectors with any number of channels. Vectors cross the bus in lane
 * order, and reach their owners through shared memory. A row that is not aligned begins with single pixels until its
 * output is, and its inputs are then read by words and shifted. A row's last few pixels go one at a time too.
 *
 * A routine supplies a Rule, with `type`, the output's CHANNELS, the MOST_VECTORS that a lane has of any one row, and a
 * PERIOD of which a group's first column is a multiple:
 *
 *     __device__ bool is_aligned(int64_t row) const;        for the inputs of that output row
 *     template <bool IS_ALIGNED> __device__ pack<type, GROUP<type> * CHANNELS> group(const row_stretch &at) const;
 *     __device__ pack<type, CHANNELS> pixel(int64_t row, int64_t col) const;
 */
#ifndef GPU_COMMON_STRETCHES_CUH
#define GPU_COMMON_STRETCHES_CUH

#include "cvparity/mat.h"
#include "gpu/common/tile.cuh"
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

template <int VECTORS>
__device__ uint32_t slot_of(int i, bool is_owned) {
    const uint32_t lane = lane_id(), on_bus = i * WARP + lane;
    return is_owned ? lane * LANE_SLOTS<VECTORS> + i : on_bus / VECTORS * LANE_SLOTS<VECTORS> + on_bus % VECTORS;
}

/* From the order of the bus to each lane's own, or back. */
template <bool TO_OWNERS, int VECTORS>
__device__ void exchange(uint4 *slots, uint4 (&vectors)[VECTORS]) {
    if constexpr (VECTORS > 1) {
        __syncwarp();
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            slots[slot_of<VECTORS>(i, !TO_OWNERS)] = vectors[i];
        __syncwarp();
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            vectors[i] = slots[slot_of<VECTORS>(i, TO_OWNERS)];
    }
}

__device__ inline uint4 vector_of(const uint32_t *words) {
    return make_uint4(words[0], words[1], words[2], words[3]);
}

/* VECTORS for each lane, on their way from memory. The whole warp calls each step. */
template <typename T, int VECTORS, bool IS_ALIGNED>
struct warp_vectors {
    pending_pack<T, GROUP<T>> pending[VECTORS];

    /* Apart from `take`, so that a caller can start many loads before it waits for the first. Lanes past the last
     * vector repeat it. */
    __device__ void load(const row_stretch &at, const uint8_t *from) {
#pragma unroll
        for (int i = 0; i < VECTORS; i++) {
            const uint32_t index = min(i * WARP + lane_id(), at.groups * VECTORS - 1);
            pending[i].request(from + index * sizeof(uint4), IS_ALIGNED);
        }
    }

    __device__ pack<T, VECTORS * GROUP<T>> take(const row_stretch &at) const {
        uint4 vectors[VECTORS];
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            vectors[i] = vector_of(pending[i].values().words);
        exchange<true>(at.slots, vectors);
        pack<T, VECTORS * GROUP<T>> own;
#pragma unroll
        for (int i = 0; i < VECTORS; i++) {
            uint32_t *words = own.words + 4 * i;
            words[0] = vectors[i].x, words[1] = vectors[i].y, words[2] = vectors[i].z, words[3] = vectors[i].w;
        }
        return own;
    }
};

template <typename T, int N>
__device__ void store_groups(const row_stretch &at, const pack<T, N> &own, uint8_t *to) {
    constexpr int VECTORS = N / GROUP<T>;
    uint4 vectors[VECTORS];
#pragma unroll
    for (int i = 0; i < VECTORS; i++)
        vectors[i] = vector_of(own.words + 4 * i);
    exchange<false>(at.slots, vectors);
#pragma unroll
    for (int i = 0; i < VECTORS; i++)
        if (i * WARP + lane_id() < at.groups * VECTORS)
            reinterpret_cast<uint4 *>(to)[i * WARP + lane_id()] = vectors[i];
}

template <typename Rule>
constexpr int PIXEL_BYTES_OF = Rule::CHANNELS * sizeof(typename Rule::type);

/* Makes `count` pixels of a row from `first` on, one at a time. */
template <int UNROLLED, typename Rule>
__device__ void make_pixels(const Rule &rule, const cvp_mat &dst, int64_t row, int64_t first, int32_t count) {
    uint8_t *const start = byte_at(dst, row, first * PIXEL_BYTES_OF<Rule>);
#pragma unroll UNROLLED
    for (int32_t i = lane_id(); i < count; i += WARP) {
        const auto pixel = rule.pixel(row, first + i);
#pragma unroll
        for (int c = 0; c < Rule::CHANNELS; c++)
            reinterpret_cast<typename Rule::type *>(start + i * PIXEL_BYTES_OF<Rule>)[c] = pixel.get(c);
    }
}

/* Pixels at each end of a row, from which a load by words could reach beyond it. */
constexpr int SHIFTED_MARGIN = sizeof(uint32_t);

/* The first column past the margin at which a group is aligned in the output, or 0 if there is none. */
template <typename Rule>
__device__ int32_t first_aligned_col(const cvp_mat &dst, int64_t row) {
    const int32_t col = SHIFTED_MARGIN + lane_id();
    const auto address = reinterpret_cast<uintptr_t>(byte_at(dst, row, col * PIXEL_BYTES_OF<Rule>));
    const uint32_t suitable = __ballot_sync(ALL_LANES, address % sizeof(uint4) == 0 && col % Rule::PERIOD == 0);
    return suitable ? SHIFTED_MARGIN + __ffs(suitable) - 1 : 0;
}

template <typename Rule>
__device__ void make_stretch(const Rule &rule, const cvp_mat &dst, row_stretch at) {
    constexpr int32_t OWN = GROUP<typename Rule::type>, PIXELS = WARP * OWN;
    const bool is_aligned = starts_aligned(dst, at.row) && rule.is_aligned(at.row), is_first = at.col == 0;
    const int32_t head = is_aligned ? 0 : first_aligned_col<Rule>(dst, at.row);
    at.col += head;
    if (is_aligned || head > 0)
        at.groups = clamp_to_tile(dst.cols - at.col - (is_aligned ? 0 : SHIFTED_MARGIN), 0, PIXELS) / OWN;
    uint8_t *const start = byte_at(dst, at.row, at.col * PIXEL_BYTES_OF<Rule>);
    if (at.groups > 0 && is_aligned)
        store_groups(at, rule.template group<true>(at), start);
    else if (at.groups > 0)
        store_groups(at, rule.template group<false>(at), start);
    if (is_first && head > 0)
        make_pixels<1>(rule, dst, at.row, 0, clamp_to_tile(dst.cols, 0, head));
    const int32_t done = at.groups * OWN;
    if (done < PIXELS)
        make_pixels<4>(rule, dst, at.row, at.col + done, clamp_to_tile(dst.cols - at.col, 0, PIXELS) - done);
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
