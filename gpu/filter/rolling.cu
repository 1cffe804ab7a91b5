/* Separable centred squares of 3, 5 and 7 from u8 to u8. The tile stays in bytes, a quarter of what floats take of
 * shared memory and its bandwidth, so it can be tall. A thread rolls down 8 neighbouring values: each row's sums enter
 * the windows that are open, in the order of unrolled.cu, and one window closes. */
#include "gpu/filter/tiles.cuh"
#include "gpu/filter/window_taps.cuh"

namespace cvp::filter {
namespace {

constexpr int32_t HALO = 16, STRIDE = CVP_ROLLING_TILE_VALUES + 2 * HALO, OWN = CVP_ROLLING_TILE_VALUES / WARP;

using own_bytes = pack<uint8_t, OWN>;

template <int32_t SIDE, int32_t CHANNELS>
struct open_windows {
    float sums[SIDE][OWN] = {}; /* of the windows that have had 1 to SIDE rows */

    /* The compiler drops the values that no window reaches. */
    __device__ void add_row(const window_taps<SIDE, false> &taps, const uint8_t *from) {
        float line[OWN + 2 * HALO];
#pragma unroll
        for (int32_t first = 0; first < OWN + 2 * HALO; first += OWN) {
            own_bytes bytes;
            bytes.load(from + first);
#pragma unroll
            for (int32_t i = 0; i < OWN; i++)
                line[first + i] = real_at<float>(bytes, i, false);
        }
#pragma unroll
        for (int32_t i = 0; i < OWN; i++) {
            const float row_sum = along_row<SIDE, CHANNELS>(taps.at[0], line + HALO - SIDE / 2 * CHANNELS + i, 0);
#pragma unroll
            for (int32_t y = SIDE - 1; y >= 0; y--)
                sums[y][i] = fmaf(taps.at[1][y], row_sum, y ? sums[y - 1][i] : 0);
        }
    }
};

template <int32_t SIDE, int32_t CHANNELS>
__global__ void __launch_bounds__(CVP_ROLLING_THREADS, 4) filter_rolling(const cvp_filter_job job) {
    const tile_place place = place_tile(job, CVP_ROLLING_TILE_VALUES);
    uint8_t *tile = reinterpret_cast<uint8_t *>(shared_vectors);
    visit_inputs<uint8_t, 4, 6>(job, place, CVP_ROLLING_TILE_VALUES, [=](int32_t row, int32_t quad, const auto &bytes) {
        bytes.store(tile + row * STRIDE + 4 * quad);
    });
    const window_taps<SIDE, false> taps(job);
    __syncthreads();

    const int32_t warp_rows = job.tile_rows / (CVP_ROLLING_THREADS / WARP), first_row = threadIdx.x / WARP * warp_rows;
    const int32_t rows = min(warp_rows, place.rows - first_row);
    const uint8_t *from = tile + first_row * STRIDE + threadIdx.x % WARP * OWN;
    row_writer<uint8_t, OWN> writer(job, place, first_row, (job.tile_rows + SIDE - 1) * STRIDE);
    open_windows<SIDE, CHANNELS> windows;
#pragma unroll
    for (int32_t row = 1; row < SIDE; row++, from += STRIDE)
        windows.add_row(taps, from);
#pragma unroll 2
    for (int32_t row = 0; row < rows; row++, from += STRIDE) {
        windows.add_row(taps, from);
        own_bytes values;
        pack_numbers(values, windows.sums[SIDE - 1], false);
        writer.write_next(values);
    }
}

template <int32_t SIDE>
auto kernel_for(int32_t channels) {
    return channels == 1 ? filter_rolling<SIDE, 1> : channels == 3 ? filter_rolling<SIDE, 3> : filter_rolling<SIDE, 4>;
}

} // namespace
} // namespace cvp::filter

void cvp_launch_rolling_filter(cudaStream_t stream, const cvp_filter_job *job) {
    using cvp::filter::kernel_for;
    const int32_t channels = job->src.channels;
    const auto kernel = job->width == 3   ? kernel_for<3>(channels)
                        : job->width == 5 ? kernel_for<5>(channels)
                                          : kernel_for<7>(channels);
    kernel<<<cvp::filter::grid_of(*job), job->threads, job->shared_bytes, stream>>>(*job);
}
