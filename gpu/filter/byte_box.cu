/* Centred boxes of 3, 5 and 7 from u8 to u8. A thread makes 16 neighbouring values in each of a few rows. It keeps the
 * sums of their columns, two to a register, adds the row that enters and takes off the one that leaves. */
#include "gpu/filter/tiles.cuh"

namespace cvp::filter {
namespace {

constexpr int32_t HALO = 16, STRIDE = (CVP_BYTE_BOX_TILE_VALUES + 2 * HALO) / sizeof(uint4);

/* Of the thread's 16 columns, and the 16 on either side. The compiler drops those that no window reaches. */
struct column_sums {
    static constexpr int32_t WORDS = 12;
    uint32_t even[WORDS] = {}, odd[WORDS] = {}; /* bytes 0 and 2 of each word; bytes 1 and 3 */

    template <bool ENTERS>
    __device__ void pass(const uint4 *row) {
#pragma unroll
        for (int32_t i = 0; i < WORDS; i++) {
            const uint4 vector = row[i / 4];
            const uint32_t word = i % 4 == 0 ? vector.x : i % 4 == 1 ? vector.y : i % 4 == 2 ? vector.z : vector.w;
            const uint32_t low = word & 0x00ff00ff, high = __byte_perm(word, 0, 0x4341);
            even[i] += ENTERS ? low : -low;
            odd[i] += ENTERS ? high : -high;
        }
    }

    /* Columns `at` and `at` + 2. */
    __device__ uint32_t pair(int32_t at) const {
        const uint32_t(&words)[WORDS] = at % 2 ? odd : even;
        return at % 4 < 2 ? words[at / 4] : __byte_perm(words[at / 4], words[at / 4 + 1], 0x5432);
    }
};

/* The nearest mean, in the top byte. The reciprocal's error moves it by less than 2^-11, and an odd count keeps it at
 * least 1/98 from a tie. */
template <int32_t COUNT>
__device__ uint32_t mean_on_top(uint32_t sum) {
    return sum * (((1 << 24) + COUNT / 2) / COUNT) + (1 << 23);
}

template <int32_t SIDE, int32_t CHANNELS>
__device__ uint32_t four_means(const column_sums &columns, int32_t first) {
    uint32_t halves[2];
#pragma unroll
    for (int32_t i = 0; i < 2; i++) {
        uint32_t sums = 0;
#pragma unroll
        for (int32_t x = -SIDE / 2; x <= SIDE / 2; x++)
            sums += columns.pair(first + i + x * CHANNELS);
        halves[i] = __byte_perm(mean_on_top<SIDE * SIDE>(sums & 0xffff), mean_on_top<SIDE * SIDE>(sums >> 16), 0x73);
    }
    return __byte_perm(halves[0], halves[1], 0x5140);
}

template <int32_t SIDE, int32_t CHANNELS>
__device__ void average_rows(const uint4 *from, int32_t rows, row_writer<uint8_t, 16> &writer) {
    column_sums columns;
#pragma unroll
    for (int32_t y = 0; y < SIDE - 1; y++)
        columns.pass<true>(from + y * STRIDE);
#pragma unroll 1
    for (int32_t row = 0; row < rows; row++, from += STRIDE) {
        columns.pass<true>(from + (SIDE - 1) * STRIDE);
        pack<uint8_t, 16> means;
#pragma unroll
        for (int32_t i = 0; i < 4; i++)
            means.words[i] = four_means<SIDE, CHANNELS>(columns, HALO + 4 * i);
        columns.pass<false>(from);
        writer.write_next(means);
    }
}

template <int32_t SIDE>
__global__ void __launch_bounds__(CVP_FILTER_MOST_THREADS, 4) byte_box(const cvp_filter_job job) {
    const tile_place place = place_tile(job, CVP_BYTE_BOX_TILE_VALUES);
    visit_inputs<uint8_t, 4, 6>(job, place, CVP_BYTE_BOX_TILE_VALUES, [](int32_t row, int32_t quad, const auto &bytes) {
        bytes.store(reinterpret_cast<uint8_t *>(shared_vectors + row * STRIDE) + 4 * quad);
    });
    __syncthreads();
    const int32_t warp_rows = CVP_BYTE_BOX_TILE_ROWS * WARP / blockDim.x, first_row = threadIdx.x / WARP * warp_rows;
    const int32_t rows = min(warp_rows, place.rows - first_row);
    const uint4 *from = shared_vectors + first_row * STRIDE + threadIdx.x % WARP;
    row_writer<uint8_t, 16> writer(job, place, first_row, (CVP_BYTE_BOX_TILE_ROWS + SIDE - 1) * STRIDE * sizeof(uint4));
    if (job.src.channels == 1)
        average_rows<SIDE, 1>(from, rows, writer);
    else if (job.src.channels == 3)
        average_rows<SIDE, 3>(from, rows, writer);
    else
        average_rows<SIDE, 4>(from, rows, writer);
}

} // namespace
} // namespace cvp::filter

void cvp_launch_byte_box(cudaStream_t stream, const cvp_filter_job *job) {
    using cvp::filter::byte_box;
    const auto kernel = job->width == 3 ? byte_box<3> : job->width == 5 ? byte_box<5> : byte_box<7>;
    kernel<<<cvp::filter::grid_of(*job), job->threads, job->shared_bytes, stream>>>(*job);
}
