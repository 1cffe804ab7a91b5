/* The kernel for routines whose pixels change size. A warp takes a stretch of one output row, and a lane a group of 16
 * bytes' worth of pixels in it, which is whole vectors with any number of channels. Vectors cross the bus in lane
 * order, and reach their owners through shared memory. Groups begin where the output is aligned. The few pixels before
 * and after them are a row's ends, which another warp makes one at a time.
 *
 * A routine supplies a Rule, with `type`, the output's CHANNELS, the MOST_VECTORS that a lane has of any one row, and a
 * PERIOD of which a group's first column is a multiple:
 *
 *     __host__ __device__ bool is_aligned(int64_t row) const;        for the inputs of that output row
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

__host__ __device__ inline uint8_t *byte_at(const cvp_mat &view, int64_t row, int64_t offset) {
    return static_cast<uint8_t *>(view.data) + row * view.pitch + offset;
}

__host__ __device__ inline bool starts_aligned(const cvp_mat &view, int64_t row) {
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

/* VECTORS for each lane, on their way from memory. The whole warp calls each step. Rows that are not aligned are read
 * by the aligned vectors around them, and their owners shift them. */
template <typename T, int VECTORS, bool IS_ALIGNED>
struct warp_vectors {
    static constexpr int WORDS = 4 * VECTORS;
    uint4 vectors[VECTORS], last;
    uint32_t skew;

    /* Apart from `take`, so that a caller can start many loads before it waits for the first. Lanes past the last
     * vector repeat it. */
    __device__ void load(const row_stretch &at, const uint8_t *from) {
        skew = IS_ALIGNED ? 0 : reinterpret_cast<uintptr_t>(from) % sizeof(uint4);
        const uint4 *first = reinterpret_cast<const uint4 *>(from - skew);
        const uint32_t final_index = at.groups * VECTORS - IS_ALIGNED;
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            vectors[i] = __ldg(first + min(i * WARP + lane_id(), final_index));
        if constexpr (!IS_ALIGNED)
            last = __ldg(first + final_index);
    }

    __device__ pack<T, VECTORS * GROUP<T>> take(const row_stretch &at) {
        exchange<true>(at.slots, vectors);
        uint32_t words[WORDS + 4];
#pragma unroll
        for (int i = 0; i < VECTORS; i++)
            store_words(vectors[i], words + 4 * i);
        if constexpr (!IS_ALIGNED)
            shift(words);
        pack<T, VECTORS * GROUP<T>> own;
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            own.words[i] = words[i];
        return own;
    }

    static __device__ void store_words(uint4 vector, uint32_t *words) {
        words[0] = vector.x, words[1] = vector.y, words[2] = vector.z, words[3] = vector.w;
    }

    __device__ void shift(uint32_t (&words)[WORDS + 4]) const {
        store_words(last, words + WORDS);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const uint32_t of_next_lane = __shfl_down_sync(ALL_LANES, words[i], 1);
            words[WORDS + i] = lane_id() < WARP - 1 ? of_next_lane : words[WORDS + i];
        }
#pragma unroll
        for (int i = 0; i < WORDS + 2; i++)
            words[i] = skew & 8 ? words[i + 2] : words[i];
#pragma unroll
        for (int i = 0; i < WORDS + 1; i++)
            words[i] = skew & 4 ? words[i + 1] : words[i];
#pragma unroll
        for (int i = 0; i < WORDS && sizeof(T) < 4; i++)
            words[i] = __funnelshift_r(words[i], words[i + 1], 8 * (skew % 4));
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

/* Makes `count` pixels of a row one at a time: the i-th at `col_of(i)`. */
template <typename Rule, typename Placer>
__device__ void make_pixels(const Rule &rule, const cvp_mat &dst, int64_t row, int32_t count, Placer col_of) {
#pragma unroll 2
    for (int32_t i = lane_id(); i < count; i += WARP) {
        const auto pixel = rule.pixel(row, col_of(i));
        auto *const to = reinterpret_cast<typename Rule::type *>(byte_at(dst, row, col_of(i) * PIXEL_BYTES_OF<Rule>));
#pragma unroll
        for (int c = 0; c < Rule::CHANNELS; c++)
            to[c] = pixel.get(c);
    }
}

/* The columns of a row that go by groups. In a row that is not aligned they keep a group from each end, beyond which
 * an aligned vector could reach. */
template <typename Rule>
struct grouped_cols {
    static constexpr int32_t OWN = GROUP<typename Rule::type>;
    bool is_aligned, exist = true;
    int64_t begin = 0, end;

    __device__ grouped_cols(const Rule &rule, const cvp_mat &dst, int64_t row)
        : is_aligned(starts_aligned(dst, row) && rule.is_aligned(row)), end(dst.cols / OWN * OWN) {
        if (is_aligned)
            return;
        const int32_t col = OWN + lane_id();
        const auto address = reinterpret_cast<uintptr_t>(byte_at(dst, row, col * PIXEL_BYTES_OF<Rule>));
        const uint32_t suitable = __ballot_sync(ALL_LANES, address % sizeof(uint4) == 0 && col % Rule::PERIOD == 0);
        exist = suitable != 0;
        begin = min(int64_t{OWN + __ffs(suitable) - 1}, dst.cols);
        end = begin + max(dst.cols - begin - OWN, int64_t{0}) / OWN * OWN;
    }
};

template <typename Rule>
__device__ void make_ends(const Rule &rule, const cvp_mat &dst, int64_t row) {
    const grouped_cols<Rule> cols(rule, dst, row);
    if (cols.exist)
        make_pixels(rule, dst, row, int32_t(dst.cols - (cols.end - cols.begin)),
                    [&](int32_t i) { return i < cols.begin ? i : i - cols.begin + cols.end; });
}

template <typename Rule>
__device__ void make_stretch(const Rule &rule, const cvp_mat &dst, row_stretch at) {
    constexpr int32_t OWN = GROUP<typename Rule::type>, PIXELS = WARP * OWN;
    const grouped_cols<Rule> cols(rule, dst, at.row);
    if (!cols.exist)
        return make_pixels(rule, dst, at.row, clamp_to_tile(dst.cols - at.col, 0, PIXELS),
                           [&](int32_t i) { return at.col + i; });
    at.col += cols.begin;
    at.groups = clamp_to_tile(cols.end - at.col, 0, PIXELS) / OWN;
    uint8_t *const start = byte_at(dst, at.row, at.col * PIXEL_BYTES_OF<Rule>);
    if (at.groups > 0 && cols.is_aligned)
        store_groups(at, rule.template group<true>(at), start);
    else if (at.groups > 0)
        store_groups(at, rule.template group<false>(at), start);
}

/* Warps are numbered through all rows, so that any shape fills the blocks. A row's warps are its `stretches`, and one
 * more if it may have ends. */
template <typename Rule>
__global__ void __launch_bounds__(MOST_STRETCH_THREADS)
    make_stretches(const Rule rule, const cvp_mat dst, uint64_t per_row, int64_t stretches, uint64_t first) {
    extern __shared__ uint4 stretch_slots[];
    const uint32_t warp = threadIdx.x / WARP;
    const uint64_t index = first + uint64_t{blockIdx.x} * (blockDim.x / WARP) + warp;
    const auto row = static_cast<int64_t>(index / per_row), stretch = static_cast<int64_t>(index % per_row);
    if (row < dst.rows && stretch == stretches)
        make_ends(rule, dst, row);
    else if (row < dst.rows)
        make_stretch(rule, dst,
                     {row, stretch * WARP * GROUP<typename Rule::type>, 0,
                      stretch_slots + warp * WARP * LANE_SLOTS<Rule::MOST_VECTORS>});
}

/* The first rows show the alignment of every pitch, also where two rows share one of an input. */
template <typename Rule>
bool may_have_ends(const cvp_mat &dst, const Rule &rule) {
    bool may_have = dst.cols % GROUP<typename Rule::type> != 0;
    for (int64_t row = 0; row < cvp_min(dst.rows, 3); row++)
        may_have |= !starts_aligned(dst, row) || !rule.is_aligned(row);
    return may_have;
}

template <typename Rule>
void launch_stretches(cudaStream_t stream, uint32_t threads, const cvp_mat &dst, const Rule &rule) {
    const int64_t stretches = cvp_ceil_div(dst.cols, WARP * GROUP<typename Rule::type>);
    const int64_t per_row = stretches + may_have_ends(dst, rule), count = per_row * dst.rows;
    const int64_t warps = threads / WARP, most = INT32_MAX * warps;
    const size_t shared_bytes = threads * LANE_SLOTS<Rule::MOST_VECTORS> * sizeof(uint4);
    for (int64_t first = 0; first < count; first += most) {
        const auto blocks = static_cast<uint32_t>(cvp_ceil_div(cvp_min(count - first, most), warps));
        make_stretches<Rule><<<blocks, threads, shared_bytes, stream>>>(rule, dst, per_row, stretches, first);
    }
}

} // namespace cvp

#endif
