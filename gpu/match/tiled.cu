/* The tiled kernels for all of a job's queries. */
#include "gpu/match/tiled.cuh"

#include "gpu/match/launch.h"
#include "gpu/runtime/chain.cuh"
#include "gpu/runtime/shared_limit.cuh"

namespace {

constexpr int32_t MOST_THREADS = 512;

struct own_row {
    __device__ int32_t operator()(int32_t query) const {
        return query;
    }
};

template <typename Metric, typename Sink, int32_t Depth>
__global__ void __launch_bounds__(MOST_THREADS)
    tiled(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_match_lists lists,
          const tiling tiles) {
    admit_next_kernel();
    walk_slice<Metric, Sink, Depth>(job, lists, tiles, blockIdx.x, blockIdx.y, own_row{});
}

template <int32_t Depth>
auto kernel_of_depth(const cvp_match_job &job) {
    return with_metric(job.metric, [&job](auto metric) {
        using Metric = decltype(metric);
        using Score = typename Metric::Score;
        if (!job.ranks)
            return &tiled<Metric, distance_writer<Metric>, Depth>;
        return job.keep > CVP_SHORT_LIST ? &tiled<Metric, long_list<Score>, Depth>
                                         : &tiled<Metric, short_list<Score>, Depth>;
    });
}

auto kernel_for(const cvp_match_job &job, const cvp_match_shape &shape) {
    return shape.depth == 2 * CVP_VECTOR_BYTES ? kernel_of_depth<2>(job) : kernel_of_depth<8>(job);
}

int32_t threads_of(const cvp_match_shape &shape) {
    return shape.queries / QUERIES * WARP;
}

} // namespace

cvp_status cvp_prepare_tiled(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_match_shape *shape,
                             int64_t *resident_blocks) {
    const auto kernel = kernel_for(*job, *shape);
    CVP_TRY(allow_shared_bytes(kernel, limits->shared_bytes_per_block));
    int32_t blocks = 0;
    CVP_TRY(cvp_cuda_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads_of(*shape),
                                                                          cvp_match_shared_bytes(shape)),
                            "asking for the matcher's occupancy"));
    *resident_blocks = cvp_max(blocks, 1) * limits->multiprocessors;
    return cvp_ok();
}

void cvp_launch_tiled(cudaStream_t stream, const cvp_match_job *job, const cvp_match_shape *shape,
                      cvp_match_lists lists) {
    const int32_t tile_count = int32_t(cvp_ceil_div(job->train_rows, CVP_TILE_ROWS));
    tiling tiles;
    tiles.block_queries = shape->queries;
    tiles.vectors = int32_t(cvp_ceil_div(job->row_bytes, CVP_VECTOR_BYTES));
    tiles.slice_tiles = tile_count / lists.slices;
    tiles.extra_tiles = tile_count % lists.slices;
    const dim3 grid(uint32_t(cvp_ceil_div(job->queries, shape->queries)), lists.slices);
    const int32_t shared_bytes = cvp_match_shared_bytes(shape);
    kernel_for(*job, *shape)<<<grid, threads_of(*shape), shared_bytes, stream>>>(*job, lists, tiles);
}
