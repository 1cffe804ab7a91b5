/* The plain f32 correlation, term by term. Widening to f64 is slower than multiplying, so a block widens each pixel
 * once, into shared memory, for a patch of the template at a time. */
#include "gpu/template/scores.cuh"

using namespace cvp::scores;

namespace {

constexpr int32_t WARPS = 4, THREADS = WARPS * WARP, ROWS = 16, TILE_ROWS = WARPS * ROWS;
constexpr int32_t PATCH_ROWS = 32, PATCH_COLS = 16, PITCH = WARP + PATCH_COLS - 1;

struct patch {
    int32_t channel, top, left, rows, cols;
};

struct stage {
    alignas(16) double weights[PATCH_COLS][PATCH_ROWS];
    double pixels[(TILE_ROWS + PATCH_ROWS - 1) * PITCH];
};

__device__ void stage_weights(const cvp_direct_job &job, const patch &part, stage &held) {
    const int32_t rows = int32_t(job.call.templ.rows), cols = int32_t(job.call.templ.cols);
    const double *first = job.weights + (part.channel * rows + part.top) * cols + part.left;
#pragma unroll
    for (int32_t i = 0; i < PATCH_ROWS * PATCH_COLS; i += THREADS) {
        const int32_t row = (i + threadIdx.x) % PATCH_ROWS, col = (i + threadIdx.x) / PATCH_ROWS;
        held.weights[col][row] = __ldg(first + min(row, part.rows - 1) * cols + min(col, part.cols - 1));
    }
}

/* (y, x) is the tile's first score. Pixels beyond the image repeat its edge, and reach no score that is stored. */
__device__ void stage_pixels(const cvp_mat &src, int64_t y, int64_t x, const patch &part, stage &held) {
    constexpr uint32_t BATCH = 12;
    const uint32_t count = (TILE_ROWS + part.rows - 1) * PITCH;
    const uint32_t last_row = uint32_t(min(src.rows - 1 - y - part.top, int64_t(TILE_ROWS + part.rows - 2)));
    const uint32_t last_col = uint32_t(min(src.cols - 1 - x - part.left, int64_t(PITCH - 1)));
    const char *corner = reinterpret_cast<const char *>(address<float>(src, y + part.top, x + part.left, part.channel));
#pragma unroll 1
    for (uint32_t first = threadIdx.x; first < count; first += BATCH * THREADS) {
        float pixels[BATCH];
#pragma unroll
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint32_t index = first + i * THREADS;
            const char *row = corner + min(index / PITCH, last_row) * src.pitch;
            pixels[i] = __ldg(reinterpret_cast<const float *>(row) + min(index % PITCH, last_col) * src.channels);
        }
#pragma unroll
        for (uint32_t i = 0; i < BATCH; i++)
            if (first + i * THREADS < count)
                held.pixels[first + i * THREADS] = pixels[i];
    }
}

/* For ROWS windows above each other. A short patch is not padded, since 0 times an infinity would spoil a sum. */
template <bool FullHeight>
__device__ void add_patch(const stage &held, const patch &part, double (&sums)[ROWS]) {
    const double *pixels = held.pixels + threadIdx.x / WARP * ROWS * PITCH + threadIdx.x % WARP;
#pragma unroll 1
    for (int32_t col = 0; col < part.cols; col++, pixels++) {
        double column[ROWS + PATCH_ROWS - 1];
#pragma unroll
        for (int32_t row = 0; row < ROWS - 1; row++)
            column[row] = pixels[row * PITCH];
#pragma unroll
        for (int32_t row = 0; row < PATCH_ROWS; row++) {
            if (!FullHeight && row >= part.rows)
                break;
            column[row + ROWS - 1] = pixels[(row + ROWS - 1) * PITCH];
#pragma unroll
            for (int32_t j = 0; j < ROWS; j++)
                sums[j] = fma(column[row + j], held.weights[col][row], sums[j]);
        }
    }
}

__global__ void __launch_bounds__(THREADS, 4) float_products(const cvp_direct_job job, uint32_t tiles_across) {
    __shared__ stage held;
    const cvp_mat &dst = job.call.dst;
    const int64_t tile_y = int64_t(blockIdx.x / tiles_across) * TILE_ROWS;
    const int64_t tile_x = int64_t(blockIdx.x % tiles_across) * WARP;
    const int64_t y = tile_y + threadIdx.x / WARP * ROWS, x = tile_x + threadIdx.x % WARP;
    const int32_t rows = int32_t(job.call.templ.rows), cols = int32_t(job.call.templ.cols);
    double sums[ROWS] = {};
    for (int32_t channel = 0; channel < job.call.src.channels; channel++)
        for (int32_t top = 0; top < rows; top += PATCH_ROWS)
            for (int32_t left = 0; left < cols; left += PATCH_COLS) {
                const patch part = {channel, top, left, min(rows - top, PATCH_ROWS), min(cols - left, PATCH_COLS)};
                __syncthreads();
                stage_weights(job, part, held);
                stage_pixels(job.call.src, tile_y, tile_x, part, held);
                __syncthreads();
                if (y >= dst.rows)
                    continue;
                if (part.rows == PATCH_ROWS)
                    add_patch<true>(held, part, sums);
                else
                    add_patch<false>(held, part, sums);
            }
#pragma unroll
    for (int32_t j = 0; j < ROWS; j++)
        if (y + j < dst.rows && x < dst.cols)
            *address<float>(dst, y + j, x) = float(sums[j]);
}

} // namespace

void cvp_launch_float_products(cudaStream_t stream, const cvp_direct_job *job) {
    const uint32_t across = uint32_t(cvp_ceil_div(job->call.dst.cols, WARP));
    const uint32_t blocks = uint32_t(across * cvp_ceil_div(job->call.dst.rows, TILE_ROWS));
    float_products<<<blocks, THREADS, 0, stream>>>(*job, across);
}
