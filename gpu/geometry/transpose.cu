/* Transpose: a block stages a square of the source, and each thread gathers whole vectors of the destination from it.
 */
#include "gpu/common/vectors.cuh"
#include "gpu/geometry/launch.h"

namespace cvp::geometry {
namespace {

constexpr int side_for(int pixel_bytes) {
    return pixel_bytes == 1 ? 128 : pixel_bytes <= 4 ? 64 : pixel_bytes <= 16 ? 32 : 16;
}

/* A pixel is UNITS of Unit. A tile writes the vectors that end in it, which may begin in HALO earlier source rows. */
template <typename Unit, int UNITS, bool ALIGNED>
struct square {
    static constexpr int SIZE = sizeof(Unit), PIXEL = SIZE * UNITS, SIDE = side_for(PIXEL), WIDTH = SIDE * PIXEL;
    static constexpr int HALO = ALIGNED ? 0 : (VECTOR + PIXEL - 1) / PIXEL, ROWS = SIDE + HALO;
    static constexpr int STRIDE = WIDTH + (ALIGNED ? 0 : 2 * VECTOR);
    static constexpr int SKEW_SHIFT = PIXEL % 2 ? 4 : PIXEL % 4 ? 3 : PIXEL % 8 ? 2 : PIXEL % 16 ? 1 : 0;
    static constexpr int BYTES = ROWS * (STRIDE + (ALIGNED ? 0 : VECTOR)) + ((ROWS >> SKEW_SHIFT) + 1) * VECTOR;

    /* Neighbouring lanes must read an odd number of vectors apart; the pitch may already see to that. */
    static __device__ tile_layout layout_for(const uint8_t *corner, int64_t pitch) {
        const int excess = ALIGNED ? 0 : pitch & (VECTOR - 1);
        return {ALIGNED ? 0 : past_vector(corner), STRIDE + excess, (excess << SKEW_SHIFT) & VECTOR ? 0 : VECTOR,
                SKEW_SHIFT};
    }

    /* From a column of the tile, beginning at its unit `first`. */
    static __device__ byte_vector gather(const uint8_t *column, tile_layout layout, uint32_t first) {
        pack<Unit, VECTOR / SIZE> units;
#pragma unroll
        for (int i = 0; i < VECTOR / SIZE; i++) {
            const uint32_t unit = first + i % UNITS;
            const uint8_t *pixel = column + layout.row(unit / UNITS + i / UNITS);
            units.set(i, reinterpret_cast<const Unit *>(pixel)[unit % UNITS]);
        }
        return {{units.words[0], units.words[1], units.words[2], units.words[3]}};
    }
};

struct tile_order {
    uint32_t down, across, band;
};

template <typename Unit, int UNITS, bool ALIGNED>
__global__ void __launch_bounds__(THREADS) transpose_tiles(const cvp_move_job job, const tile_order order) {
    using shape = square<Unit, UNITS, ALIGNED>;
    constexpr int PIXEL = shape::PIXEL, SIDE = shape::SIDE, HALO = shape::HALO, ACROSS = shape::WIDTH / VECTOR;
    __shared__ __align__(VECTOR) uint8_t tile[shape::BYTES];
    const uint32_t band_top = blockIdx.x / (order.band * order.across) * order.band;
    const uint32_t in_band = blockIdx.x - band_top * order.across, height = min(order.band, order.down - band_top);
    const int64_t top = int64_t{band_top + in_band % height} * SIDE, left = int64_t{in_band / height} * SIDE;

    const tile_layout layout = shape::layout_for(row_start(job.src, top - HALO), job.src.pitch);
    stage_tile<shape::ROWS, shape::WIDTH, ALIGNED>(tile, layout, job.src, job.src.cols * PIXEL, top - HALO,
                                                   top > 0 ? 0 : HALO, left * PIXEL);
    __syncthreads();

    const int64_t row_bytes = job.dst.cols * PIXEL;
    const uint32_t rows = job.dst.rows - left < SIDE ? job.dst.rows - left : SIDE;
#pragma unroll 1
    for (uint32_t index = threadIdx.x; index < rows * ACROSS; index += THREADS) {
        const uint32_t row = index / ACROSS;
        uint8_t *to = row_start(job.dst, left + row);
        const int at = index % ACROSS * VECTOR - (ALIGNED ? 0 : past_vector(to));
        const int64_t offset = top * PIXEL + at;
        const byte_vector bytes = shape::gather(tile + row * PIXEL, layout, uint32_t(at + HALO * PIXEL) / shape::SIZE);
        if (offset >= 0 && offset + VECTOR <= row_bytes)
            bytes.store(to + offset);
        else if (offset < row_bytes)
            store_some(to + offset, bytes, bytes_inside(offset, row_bytes));
    }
}

template <typename Unit, int UNITS, bool ALIGNED = false>
void launch(cudaStream_t stream, const cvp_move_job &job, int32_t band) {
    using shape = square<Unit, UNITS, ALIGNED>;
    const int64_t down = cvp_ceil_div(job.src.rows * shape::PIXEL + VECTOR - job.alignment, shape::WIDTH);
    const int64_t across = cvp_ceil_div(job.src.cols, shape::SIDE);
    const tile_order order = {uint32_t(down), uint32_t(across), uint32_t(cvp_min(band, down))};
    transpose_tiles<Unit, UNITS, ALIGNED><<<down * across, THREADS, 0, stream>>>(job, order);
}

/* Small pixels take the most instructions for each byte, so they have a kernel with constant addresses. */
template <typename Unit, int UNITS>
void launch_small(cudaStream_t stream, const cvp_move_job &job, int32_t band) {
    (job.alignment == VECTOR ? launch<Unit, UNITS, true> : launch<Unit, UNITS, false>)(stream, job, band);
}

} // namespace
} // namespace cvp::geometry

void cvp_launch_transpose(cudaStream_t stream, const cvp_move_job *job, int32_t band) {
    using namespace cvp::geometry;
    using launcher = void (*)(cudaStream_t, const cvp_move_job &, int32_t);
    /* By the units in a pixel. A unit is at least a value, up to a word. */
    static const launcher bytes[] = {launch_small<uint8_t, 1>, launch<uint8_t, 2>, launch_small<uint8_t, 3>,
                                     launch<uint8_t, 4>};
    static const launcher shorts[] = {launch_small<uint16_t, 1>, launch<uint16_t, 2>, launch<uint16_t, 3>,
                                      launch<uint16_t, 4>};
    static const launcher words[] = {launch_small<uint32_t, 1>,
                                     launch<uint32_t, 2>,
                                     launch<uint32_t, 3>,
                                     launch<uint32_t, 4>,
                                     nullptr,
                                     launch<uint32_t, 6>,
                                     nullptr,
                                     launch<uint32_t, 8>};
    const int32_t size = job->pixel_bytes, bits = size | job->alignment;
    (bits % 2 ? bytes[size - 1] : bits % 4 ? shorts[size / 2 - 1] : words[size / 4 - 1])(stream, *job, band);
}
