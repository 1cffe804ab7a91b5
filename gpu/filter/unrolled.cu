/* Centred squares of 3, 5 and 7, in f32. A thread makes 4 neighbouring values in each of a few rows at a time. It reads
 * each row that they need once, by vectors from the tile, and adds it to every sum that it belongs to; the taps stay in
 * registers. Channels are only a step between the values of a window, and a box is a separable filter of ones. */
#include "gpu/filter/tiles.cuh"
#include "gpu/filter/window_taps.cuh"

namespace cvp::filter {
namespace {

template <int32_t CHANNELS, int32_t SIDE, bool IS_DENSE, int32_t ROWS>
__device__ void correlate(const window_taps<SIDE, IS_DENSE> &taps, int32_t first_row, float (&sums)[ROWS][4]) {
    constexpr int32_t REACH = SIDE / 2 * CHANNELS, HALO_QUADS = (REACH + 3) / 4, STRIDE = WARP + 2 * HALO_QUADS;
    const uint4 *from = shared_vectors + first_row * STRIDE + threadIdx.x % WARP;
    /* Else the reads that all channel counts share are moved before the choice, and outgrow the registers. */
    asm volatile("" ::"n"(CHANNELS) : "memory");
#pragma unroll
    for (int32_t row = 0; row < ROWS + SIDE - 1; row++) {
        float line[4 + 8 * HALO_QUADS];
#pragma unroll
        for (int32_t i = 0; i <= 2 * HALO_QUADS; i++) {
            const uint4 quad = from[row * STRIDE + i];
            line[4 * i] = __uint_as_float(quad.x), line[4 * i + 1] = __uint_as_float(quad.y);
            line[4 * i + 2] = __uint_as_float(quad.z), line[4 * i + 3] = __uint_as_float(quad.w);
        }
#pragma unroll
        for (int32_t i = 0; i < 4; i++) {
            const float *window = line + 4 * HALO_QUADS - REACH + i;
            const float row_sum = IS_DENSE ? 0 : along_row<SIDE, CHANNELS>(taps.at[0], window, 0);
#pragma unroll
            for (int32_t y = 0; y < SIDE; y++) {
                if (row - y < 0 || row - y >= ROWS)
                    continue;
                float &sum = sums[row - y][i];
                if constexpr (IS_DENSE)
                    sum = along_row<SIDE, CHANNELS>(taps.at[y], window, y ? sum : 0);
                else
                    sum = fmaf(taps.at[1][y], row_sum, y ? sum : 0);
            }
        }
    }
}

template <typename T, int32_t ROWS>
__device__ void store_rows(const cvp_filter_job &job, const tile_place &place, int32_t first_row,
                           const float (&sums)[ROWS][4], float scale) {
    row_writer<T, 4> writer(job, place, first_row, (job.tile_rows + job.height - 1) * job.stride * sizeof(float));
#pragma unroll
    for (int32_t row = 0; row < ROWS; row++) {
        if (first_row + row >= place.rows)
            return;
        const float scaled[4] = {sums[row][0] * scale, sums[row][1] * scale, sums[row][2] * scale,
                                 sums[row][3] * scale};
        pack<T, 4> values;
        pack_numbers(values, scaled, sizeof(T) == 2 && job.dst.type == CVP_S16);
        writer.write_next(values);
    }
}

/* A box of integers is exact: its sum is below 2^24, and its odd count keeps the mean at least 1/98 from a tie, which
 * two roundings of a number below 2^16 cannot cross. */
template <int32_t SIDE, bool IS_DENSE>
__global__ void __launch_bounds__(CVP_FILTER_MOST_THREADS, IS_DENSE &&SIDE == 7 ? 2 : 3)
    filter_unrolled(const cvp_filter_job job) {
    const tile_place place = place_tile(job, TILE_VALUES);
    load_floats(job, place, [&](int32_t row, int32_t quad, float4 values) {
        shared_vectors[row * (job.stride >> 2) + quad] = make_uint4(
            __float_as_uint(values.x), __float_as_uint(values.y), __float_as_uint(values.z), __float_as_uint(values.w));
    });
    const window_taps<SIDE, IS_DENSE> taps(job);
    __syncthreads();
    /* Dense taps leave registers for fewer rows, and lose no arithmetic by it. */
    constexpr int32_t ROWS = IS_DENSE ? WARP_ROWS / 2 : WARP_ROWS;
    const int32_t first = threadIdx.x / WARP * WARP_ROWS;
#pragma unroll 1
    for (int32_t row = first; row < first + WARP_ROWS && row < place.rows; row += ROWS) {
        float sums[ROWS][4];
        if (job.src.channels == 1)
            correlate<1>(taps, row, sums);
        else if (job.src.channels == 3)
            correlate<3>(taps, row, sums);
        else
            correlate<4>(taps, row, sums);
        with_filter_storage(job.dst.type, [&](auto storage) {
            store_rows<decltype(storage)>(job, place, row, sums, IS_DENSE ? 1 : job.scale);
        });
    }
}

template <bool IS_DENSE>
void launch(cudaStream_t stream, const cvp_filter_job &job) {
    const auto kernel = job.width == 3   ? filter_unrolled<3, IS_DENSE>
                        : job.width == 5 ? filter_unrolled<5, IS_DENSE>
                                         : filter_unrolled<7, IS_DENSE>;
    kernel<<<grid_of(job), job.threads, job.shared_bytes, stream>>>(job);
}

} // namespace
} // namespace cvp::filter

void cvp_launch_unrolled_filter(cudaStream_t stream, const cvp_filter_job *job) {
    if (job->kind == CVP_FILTER_DENSE)
        cvp::filter::launch<true>(stream, *job);
    else
        cvp::filter::launch<false>(stream, *job);
}
