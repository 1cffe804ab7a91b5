/* The tiled kernel for the queries that the filter gave up. */
#include "gpu/match/filter/kinds.cuh"
#include "gpu/match/subset.h"
#include "gpu/match/tiled.cuh"
#include "gpu/runtime/shared_limit.cuh"

namespace {

constexpr int32_t SUBSET_DEPTH = 8;
constexpr int32_t SUBSET_THREADS = CVP_SUBSET_QUERIES / QUERIES * WARP;
constexpr int32_t SUBSET_SHARED_BYTES = 2 * (CVP_TILE_ROWS + CVP_SUBSET_QUERIES) * SUBSET_DEPTH * CVP_VECTOR_BYTES;

/* The number of slices with which the grid ends soonest. At least two, so that the merge writes the outputs. */
__device__ int32_t subset_slices(int32_t groups, int32_t tile_count, int32_t most, int32_t keep) {
    const int32_t blocks = gridDim.x;
    int32_t best = 2;
    int64_t best_cost = INT64_MAX;
    for (int32_t waves = 1; waves <= CVP_SUBSET_WAVES; waves++) {
        const int32_t slices = max(min(waves * blocks / groups, min(tile_count, most)), 2);
        const int64_t cost =
            int64_t((groups * slices + blocks - 1) / blocks) * ((tile_count + slices - 1) / slices + 1 + keep / 4);
        if (cost < best_cost) {
            best = slices;
            best_cost = cost;
        }
    }
    return best;
}

/* The blocks stay resident and share out the work, of which there is usually none. */
template <typename Metric, typename Sink>
__global__ void __launch_bounds__(SUBSET_THREADS)
    tiled_subset(const __grid_constant__ cvp_match_job whole, const cvp_query_subset subset,
                 const cvp_match_lists room) {
    __shared__ cvp_match_job job;
    __shared__ cvp_match_lists lists;
    __shared__ tiling tiles;
    join_chain();
    const int32_t queries = *subset.count, groups = (queries + CVP_SUBSET_QUERIES - 1) / CVP_SUBSET_QUERIES;
    if (queries == 0)
        return;
    if (threadIdx.x == 0) {
        const int32_t tile_count = (whole.train_rows + CVP_TILE_ROWS - 1) / CVP_TILE_ROWS;
        /* A slice that keeps much of its rows only moves the work to the merge. */
        const int32_t useful = tile_count / max(whole.keep / CVP_SHORT_LIST, 1);
        const int32_t slices = subset_slices(groups, tile_count, min(subset.lists / queries, useful), whole.keep);
        job = whole;
        job.queries = queries;
        job.query = {subset.rows, subset.pitch};
        lists = {0, slices, room.entries, room.counts};
        tiles = {CVP_SUBSET_QUERIES, int32_t(subset.pitch / CVP_VECTOR_BYTES), tile_count / slices,
                 tile_count % slices};
        if (blockIdx.x == 0)
            *subset.slices = slices;
    }
    __syncthreads();
    const auto mask_row = [numbers = subset.numbers](int32_t query) { return numbers[query]; };
    for (int32_t piece = blockIdx.x; piece < groups * lists.slices; piece += gridDim.x) {
        walk_slice<Metric, Sink, SUBSET_DEPTH>(job, lists, tiles, piece % groups, piece / groups, mask_row);
        __syncthreads();
    }
}

auto kernel_for(const cvp_match_job &job) {
    return with_filtered_metric(job.metric, [&job](auto metric) {
        using Metric = decltype(metric);
        return job.keep > CVP_SHORT_LIST ? &tiled_subset<Metric, long_list<uint32_t>>
                                         : &tiled_subset<Metric, short_list<uint32_t>>;
    });
}

} // namespace

cvp_status cvp_prepare_tiled_subset(const cvp_gpu_limits *limits, const cvp_match_job *job, int32_t *resident_blocks) {
    CVP_TRY(allow_shared_bytes(kernel_for(*job), SUBSET_SHARED_BYTES));
    /* One block takes all of a multiprocessor's registers. */
    *resident_blocks = limits->multiprocessors;
    return cvp_ok();
}

void cvp_launch_tiled_subset(cvp_chain chain, const cvp_match_job *job, cvp_query_subset subset,
                             cvp_match_lists partial, int32_t resident_blocks) {
    launch_chained(chain, kernel_for(*job), resident_blocks, SUBSET_THREADS, SUBSET_SHARED_BYTES, *job, subset,
                   partial);
}
