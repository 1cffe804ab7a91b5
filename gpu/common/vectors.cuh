/* Rows of any alignment, moved as aligned vectors of 16 bytes. Only a vector at a row's end goes byte by byte. */
#ifndef GPU_COMMON_VECTORS_CUH
#define GPU_COMMON_VECTORS_CUH

#include "core/base/view.h"
#include "gpu/common/pack.cuh"

namespace cvp::geometry {

constexpr int THREADS = 256, VECTOR = 16;
using byte_vector = pack<uint8_t, VECTOR>;

__device__ inline uint8_t *row_start(const cvp_mat &mat, int64_t row) {
    return static_cast<uint8_t *>(mat.data) + row * mat.pitch;
}

__device__ inline int past_vector(const uint8_t *address) {
    return reinterpret_cast<uintptr_t>(address) % VECTOR;
}

/* A bit for each byte of the vector at `offset` that lies in a row of `row_bytes`. At least one does. */
__device__ inline uint32_t bytes_inside(int64_t offset, int64_t row_bytes) {
    const int first = offset < 0 ? -offset : 0, end = row_bytes - offset < VECTOR ? row_bytes - offset : VECTOR;
    return (1U << end) - (1U << first);
}

static __device__ __noinline__ byte_vector load_some(const uint8_t *from, uint32_t inside) {
    byte_vector bytes;
#pragma unroll
    for (int i = 0; i < VECTOR; i++)
        bytes.set(i, inside >> i & 1 ? __ldg(from + i) : 0);
    return bytes;
}

__device__ inline void store_some(uint8_t *to, const byte_vector &bytes, uint32_t inside) {
#pragma unroll
    for (int i = 0; i < VECTOR; i++)
        if (inside >> i & 1)
            to[i] = bytes.get(i);
}

/* Where a tile lies in shared memory. Each byte keeps its place within a vector, so the copy shifts nothing and the
 * address stays linear in row and column. */
struct tile_layout {
    int start, stride;
    int skew, skew_shift; /* after every 2^skew_shift rows come `skew` more bytes, to spread a column over the banks */

    __device__ int row(uint32_t index) const {
        return start + index * stride + (index >> skew_shift) * skew;
    }
};

/* Copies WIDTH bytes from `offset` on, a multiple of 16, of rows `top` + `first` to `top` + ROWS - 1, as far as the
 * view has them. Unless ALIGNED, the layout leaves 30 bytes between rows. All loads are issued before the first store.
 */
template <int ROWS, int WIDTH, bool ALIGNED>
__device__ void stage_tile(uint8_t *tile, tile_layout layout, const cvp_mat &src, int64_t row_bytes, int64_t top,
                           int first, int64_t offset) {
    constexpr int ACROSS = WIDTH / VECTOR + !ALIGNED, TURNS = (ROWS * ACROSS + THREADS - 1) / THREADS;
    const int end = src.rows - top < ROWS ? src.rows - top : ROWS;
    const int room = row_bytes - offset < WIDTH + VECTOR ? row_bytes - offset : WIDTH + VECTOR;
    const int least = offset > 0 ? -VECTOR : 0;
    const uint8_t *corner = row_start(src, top) + offset;
    byte_vector vectors[TURNS];
    int places[TURNS];
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++) {
        const uint32_t index = turn * THREADS + threadIdx.x;
        const int row = index / ACROSS;
        const uint8_t *from = corner + row * src.pitch;
        const int at = index % ACROSS * VECTOR - (ALIGNED ? 0 : past_vector(from));
        const bool is_wanted = row >= first && row < end && at < room && at < WIDTH;
        places[turn] = is_wanted ? layout.row(row) + at : -1;
        if (is_wanted && at >= least && at + VECTOR <= room)
            vectors[turn].load(from + at);
        else if (is_wanted)
            vectors[turn] = load_some(from + at, bytes_inside(offset + at, row_bytes));
    }
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++)
        if (places[turn] >= 0)
            vectors[turn].store(tile + places[turn]);
}

} // namespace cvp::geometry

#endif
