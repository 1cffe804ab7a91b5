/* Rounds every image for the filter, once. All share one frame, so that any two can be multiplied. */
#include "gpu/match/filter/rounding.cuh"
#include "gpu/pairs/task.cuh"

namespace {

constexpr int32_t THREADS = 256, BLOCK_ROWS = THREADS / ROW_LANES;
static_assert(CVP_TILE_ROWS % BLOCK_ROWS == 0, "whole blocks fill a tile");

__global__ void __launch_bounds__(THREADS) frame_images(const __grid_constant__ cvp_pairs_job job, int32_t rows) {
    const auto element = [&](int32_t probe, int32_t column) {
        return reinterpret_cast<const float *>(job.rows.data + probed_row(probe, rows) * job.rows.pitch)[column];
    };
    choose_frame(job.row_bytes / 4, element, job.filter.centre, job.filter.scale);
}

__global__ void __launch_bounds__(THREADS)
    round_images(const __grid_constant__ cvp_image_sides sides, cvp_input_rows rows, int32_t row_bytes,
                 cvp_pairs_filter filter) {
    const cvp_pair_side image = sides.images[blockIdx.y];
    const int32_t padded_rows = (image.rows + CVP_TILE_ROWS - 1) / CVP_TILE_ROWS * CVP_TILE_ROWS;
    const float4 *centre = reinterpret_cast<const float4 *>(filter.centre);
    for (int32_t first = blockIdx.x * BLOCK_ROWS; first < padded_rows; first += gridDim.x * BLOCK_ROWS) {
        const int32_t row = first + threadIdx.x / ROW_LANES;
        row_rounder rounder = {*filter.scale};
        if (row < image.rows) {
            const int64_t among_all = image.first_row + row;
            const float4 *from = reinterpret_cast<const float4 *>(rows.data + among_all * rows.pitch);
            uint2 *to = reinterpret_cast<uint2 *>(filter.rounded + among_all * filter.pitch);
#pragma unroll 4
            for (int32_t vector = threadIdx.x % ROW_LANES; vector < filter.pitch / 8; vector += ROW_LANES) {
                const bool exists = vector * CVP_VECTOR_BYTES < row_bytes;
                to[vector] = exists ? rounder.round_four(__ldg(from + vector), __ldg(centre + vector)) : uint2{0, 0};
            }
        }
        const float term = rounder.term(row < image.rows);
        if (threadIdx.x % ROW_LANES == 0)
            filter.terms[first_term(image) + row] = term;
    }
}

} // namespace

void cvp_launch_pair_frame(cudaStream_t stream, const cvp_pairs_job *job, int32_t rows) {
    frame_images<<<1, THREADS, 0, stream>>>(*job, rows);
}

void cvp_launch_pair_rounding(cudaStream_t stream, const cvp_pairs_job *job, const cvp_image_sides *images) {
    const dim3 grid = grid_of_images(*images, BLOCK_ROWS);
    round_images<<<grid, THREADS, 0, stream>>>(*images, job->rows, job->row_bytes, job->filter);
}
