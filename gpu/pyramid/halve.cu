/* pyramid_build: a block stages a tile and halves it again and again in shared memory, writing each layer out. */
#include "gpu/common/vectors.cuh"
#include "gpu/pyramid/launch.h"

namespace cvp::geometry {
namespace {

constexpr int TILE_ROWS = 1 << CVP_MOST_FUSED_LAYERS;

/* The tile's width in pixels: 384 or 512 bytes. */
constexpr int log_width_for(int pixel_bytes) {
    return pixel_bytes == 1 ? 9 : pixel_bytes == 2 ? 8 : pixel_bytes <= 4 ? 7 : pixel_bytes <= 8 ? 6 : 5;
}

/* Scaled first, so that the sum cannot overflow. */
template <typename T>
__device__ T mean_of(T a, T b, T c, T d) {
    if constexpr (std::is_same_v<T, float>)
        return __fadd_rn(fmaf(a, 0.25F, __fmul_rn(b, 0.25F)), fmaf(c, 0.25F, __fmul_rn(d, 0.25F)));
    else
        return (a + b + c + d + 2U) / 4;
}

/* Makes the tile's part of a layer, which is `rows` x `cols` pixels from (`top`, `left`), also in `kept`. */
template <typename T, int CHANNELS>
__device__ __forceinline__ void halve(const uint8_t *from, int stride, T *kept, const cvp_mat &layer, int rows,
                                      int cols, int64_t top, int64_t left) {
    const uint32_t values = cols * CHANNELS, sweep = values < THREADS ? THREADS / values : 1;
    const uint32_t value = threadIdx.x % values, first = threadIdx.x / values;
    if (first >= sweep || left * CHANNELS + value >= layer.cols * CHANNELS)
        return;
    const int end = layer.rows - top < rows ? layer.rows - top : rows;
    uint8_t *to = row_start(layer, top + first) + (left * CHANNELS + value) * sizeof(T);
    from += (2 * value - value % CHANNELS) * sizeof(T);
#pragma unroll 4
    for (int row = first; row < end; row += sweep, to += sweep * layer.pitch) {
        const T *upper = reinterpret_cast<const T *>(from + 2 * row * stride);
        const T *lower = reinterpret_cast<const T *>(from + (2 * row + 1) * stride);
        const T mean = mean_of(upper[0], upper[CHANNELS], lower[0], lower[CHANNELS]);
        kept[row * values + value] = mean;
        *reinterpret_cast<T *>(to) = mean;
    }
}

template <typename T, int CHANNELS>
struct tile_shape {
    static constexpr int PIXEL = sizeof(T) * CHANNELS, COLS = 1 << log_width_for(PIXEL), WIDTH = COLS * PIXEL;
    static_assert(COLS / 2 * CHANNELS <= THREADS, "a row of the first layer takes one sweep");
};

template <typename T, int CHANNELS>
__global__ void __launch_bounds__(THREADS) halve_tiles(const cvp_halving_job job, const uint32_t across) {
    using shape = tile_shape<T, CHANNELS>;
    __shared__ __align__(VECTOR) uint8_t tile[TILE_ROWS * (shape::WIDTH + 3 * VECTOR)];
    __shared__ T layers[TILE_ROWS * shape::COLS * CHANNELS / 3];
    const int64_t top = int64_t{blockIdx.x / across} * TILE_ROWS, left = int64_t{blockIdx.x % across} * shape::COLS;
    const tile_layout layout = {past_vector(row_start(job.src, top)),
                                shape::WIDTH + 2 * VECTOR + int(job.src.pitch & (VECTOR - 1)), 0, 0};
    stage_tile<TILE_ROWS, shape::WIDTH, false>(tile, layout, job.src, job.src.cols * shape::PIXEL, top, 0,
                                               left * shape::PIXEL);
    const uint8_t *from = tile + layout.start;
    int stride = layout.stride;
    T *kept = layers;
#pragma unroll
    for (int shift = 1; shift <= CVP_MOST_FUSED_LAYERS; shift++) {
        if (shift > job.count)
            return;
        __syncthreads();
        const int rows = TILE_ROWS >> shift, cols = shape::COLS >> shift;
        halve<T, CHANNELS>(from, stride, kept, job.layers[shift - 1], rows, cols, top >> shift, left >> shift);
        from = reinterpret_cast<const uint8_t *>(kept);
        stride = cols * shape::PIXEL;
        kept += rows * cols * CHANNELS;
    }
}

template <typename T, int CHANNELS = 4>
void launch(cudaStream_t stream, const cvp_halving_job &job) {
    if constexpr (CHANNELS > 1)
        if (job.src.channels < CHANNELS)
            return launch<T, CHANNELS - 1>(stream, job);
    const int64_t across = cvp_ceil_div(job.layers[0].cols, tile_shape<T, CHANNELS>::COLS / 2);
    const int64_t down = cvp_ceil_div(job.layers[0].rows, TILE_ROWS / 2);
    halve_tiles<T, CHANNELS><<<down * across, THREADS, 0, stream>>>(job, across);
}

} // namespace
} // namespace cvp::geometry

void cvp_launch_halving(cudaStream_t stream, const cvp_halving_job *job) {
    using namespace cvp::geometry;
    const cvp_type type = job->src.type;
    (type == CVP_U8 ? launch<uint8_t> : type == CVP_U16 ? launch<uint16_t> : launch<float>)(stream, *job);
}
