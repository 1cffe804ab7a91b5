/* The tiled matcher works like a matrix product whose result is never stored.
 *
 * A block owns a group of queries and walks one slice of the train rows, 128 at a time. A step brings a few vectors of
 * each of those rows into shared memory while the step before is being summed. A warp owns 8 queries and a lane 4 train
 * rows, so 12 shared loads feed 32 pairs. When a tile's sums are complete, the warp holds all 128 scores of each of its
 * queries, and hands them to that query's sink without talking to any other warp.
 *
 * Shared memory is laid out as [vector][row]: lanes read neighbouring rows, and a spare row in each plane spreads the
 * copies, which run along rows, over the banks. Block shape and depth are run-time values, to keep the kernels few. */
#include <cuda_pipeline_primitives.h>

#include "gpu/match/launch.h"
#include "gpu/match/long_list.cuh"
#include "gpu/match/metrics.cuh"

namespace {

constexpr int32_t QUERIES = CVP_WARP_QUERIES;
constexpr int32_t LANE_ROWS = CVP_TILE_ROWS / WARP;
constexpr int32_t MOST_THREADS = 512;

struct tiling {
    int32_t block_queries;
    int32_t vectors;                  /* in a row */
    int32_t planes, plane_bits;       /* vectors in a step, and the logarithm of that */
    int32_t slice_tiles, extra_tiles; /* the first `extra_tiles` slices have one tile more */

    __device__ int32_t first_position(int32_t slice) const {
        return (slice * slice_tiles + min(slice, extra_tiles)) * CVP_TILE_ROWS;
    }

    /* A stage is the planes of the train rows, then those of the queries. */
    __device__ int32_t query_stride() const {
        return block_queries + 1;
    }

    __device__ int32_t query_offset() const {
        return planes * (CVP_TILE_ROWS + 1);
    }

    __device__ int32_t stage_size() const {
        return query_offset() + planes * query_stride();
    }
};

/* Starts copying one step's vectors of `count` rows. Rows beyond the matrix repeat its last one. */
__device__ void fetch_rows(uint4 *to, int32_t count, const cvp_input_rows &from, int32_t first_row, int32_t rows,
                           int32_t first_vector, const tiling &tiles) {
    const int32_t plane = threadIdx.x & (tiles.planes - 1);
    if (first_vector + plane >= tiles.vectors)
        return;
    const uint8_t *source = from.data + first_row * from.pitch + (first_vector + plane) * CVP_VECTOR_BYTES;
    const uint32_t last = rows - 1 - first_row;
    to += plane * (count + 1);
#pragma unroll 2
    for (uint32_t row = threadIdx.x >> tiles.plane_bits; row < uint32_t(count); row += blockDim.x >> tiles.plane_bits)
        __pipeline_memcpy_async(to + row, source + min(row, last) * from.pitch, CVP_VECTOR_BYTES);
}

template <typename Metric>
__device__ void add_step(typename Metric::Sum (&sums)[QUERIES][LANE_ROWS], const uint4 *stage, int32_t planes,
                         const tiling &tiles) {
    const uint4 *train = stage + lane_id();
    const uint4 *queries = stage + tiles.query_offset() + threadIdx.x / WARP * QUERIES;
#pragma unroll 1
    for (int32_t plane = 0; plane < planes; plane++, train += CVP_TILE_ROWS + 1, queries += tiles.query_stride()) {
        uint4 rows[LANE_ROWS];
#pragma unroll
        for (int32_t r = 0; r < LANE_ROWS; r++)
            rows[r] = train[r * WARP];
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++) {
            const uint4 query = queries[q];
#pragma unroll
            for (int32_t r = 0; r < LANE_ROWS; r++)
                sums[q][r] = add_vector<Metric>(sums[q][r], query, rows[r]);
        }
    }
}

/* Bit `QUERIES * r + q` is set if this lane's row r does not exist, or is masked for the warp's query q. */
__device__ __noinline__ uint32_t excluded_pairs(const cvp_match_job &job, int32_t first_query, int32_t tile_position) {
    uint32_t excluded = 0;
    for (int32_t r = 0; r < LANE_ROWS; r++) {
        const int32_t position = tile_position + r * WARP + lane_id();
        const mask_column mask(job.images, min(position, job.train_rows - 1));
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++) {
            const bool allowed = mask.allows(min(first_query + q, job.queries - 1));
            excluded |= uint32_t(!allowed || position >= job.train_rows) << (QUERIES * r + q);
        }
    }
    return excluded;
}

/* What a warp remembers from tile to tile. */
template <typename Metric, typename Sink>
struct warp_results {
    using Score = typename Metric::Score;

    Sink sinks[QUERIES];
    int32_t counts[QUERIES];

    __device__ void start(const cvp_match_job &job) {
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++) {
            sinks[q].start(job);
            counts[q] = 0;
        }
    }

    /* `first` is the site of the warp's first query. */
    __device__ void take_tile(sink_site first, int32_t position,
                              const typename Metric::Sum (&sums)[QUERIES][LANE_ROWS]) {
        const cvp_match_job &job = first.job;
        score_batch<Score, LANE_ROWS> batches[QUERIES];
#pragma unroll
        for (int32_t pair = 0; pair < QUERIES * LANE_ROWS; pair++) {
            const int32_t q = pair % QUERIES, r = pair / QUERIES;
            batches[q].scores[r] = Metric::score(sums[q][r]);
            batches[q].positions[r] = position + r * WARP + lane_id();
        }
        if (job.images.masked || position + CVP_TILE_ROWS > job.train_rows) {
            const uint32_t excluded = excluded_pairs(job, first.query, position);
#pragma unroll
            for (int32_t pair = 0; pair < QUERIES * LANE_ROWS; pair++)
                if (excluded >> pair & 1)
                    batches[pair % QUERIES].scores[pair / QUERIES] = NO_SCORE<Score>;
        }
        if (job.count.data) {
#pragma unroll
            for (int32_t q = 0; q < QUERIES; q++)
                counts[q] += batches[q].count_below(Score(job.cutoff));
        }
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++)
            if (first.query + q < job.queries)
                sinks[q].offer({job, first.lists, first.query + q, first.slice}, batches[q]);
    }

    __device__ void finish(sink_site first) const {
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++)
            if (first.query + q < first.job.queries)
                sinks[q].finish({first.job, first.lists, first.query + q, first.slice}, counts[q]);
    }
};

template <typename Metric, typename Sink>
__global__ void __launch_bounds__(MOST_THREADS)
    tiled(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_match_lists lists,
          const tiling tiles) {
    extern __shared__ uint4 stages[];
    const int32_t block_query = blockIdx.x * tiles.block_queries, slice = blockIdx.y;
    const int32_t begin = tiles.first_position(slice), end = tiles.first_position(slice + 1);
    const sink_site site = {job, lists, block_query + int32_t(threadIdx.x) / WARP * QUERIES, slice};
    const bool has_queries = site.query < job.queries;

    const auto fetch_step = [&](int32_t stage, int32_t position, int32_t vector) {
        if (position >= end)
            return;
        fetch_rows(stages + stage, CVP_TILE_ROWS, job.train, position, job.train_rows, vector, tiles);
        /* Queries that fit one step stay in both stages after the first two. */
        if (tiles.vectors > tiles.planes || position <= begin + CVP_TILE_ROWS)
            fetch_rows(stages + stage + tiles.query_offset(), tiles.block_queries, job.query, block_query, job.queries,
                       vector, tiles);
        __pipeline_commit();
    };

    warp_results<Metric, Sink> results;
    results.start(job);
    int32_t stage = 0;
    fetch_step(stage, begin, 0);
    for (int32_t position = begin; position < end; position += CVP_TILE_ROWS) {
        typename Metric::Sum sums[QUERIES][LANE_ROWS] = {};
        for (int32_t vector = 0; vector < tiles.vectors; vector += tiles.planes) {
            /* After this barrier the step has arrived, and nobody still reads the other stage. */
            __pipeline_wait_prior(0);
            __syncthreads();
            const int32_t other_stage = tiles.stage_size() - stage;
            const bool ends_tile = vector + tiles.planes >= tiles.vectors;
            fetch_step(other_stage, ends_tile ? position + CVP_TILE_ROWS : position,
                       ends_tile ? 0 : vector + tiles.planes);
            if (has_queries)
                add_step<Metric>(sums, stages + stage, min(tiles.planes, tiles.vectors - vector), tiles);
            stage = other_stage;
        }
        if (has_queries)
            results.take_tile(site, position, sums);
    }
    results.finish(site);
}

auto kernel_for(const cvp_match_job &job) {
    return with_metric(job.metric, [&job](auto metric) {
        using Metric = decltype(metric);
        using Score = typename Metric::Score;
        if (!job.ranks)
            return &tiled<Metric, distance_writer<Metric>>;
        return job.keep > CVP_SHORT_LIST ? &tiled<Metric, long_list<Score>> : &tiled<Metric, short_list<Score>>;
    });
}

int32_t threads_of(const cvp_match_shape &shape) {
    return shape.queries / QUERIES * WARP;
}

} // namespace

cvp_status cvp_prepare_tiled(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_match_shape *shape,
                             int64_t *resident_blocks) {
    const auto kernel = kernel_for(*job);
    /* Always the device's limit, so that threads which run different shapes cannot lower it for each other. */
    CVP_TRY(cvp_cuda_status(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limits->shared_bytes_per_block),
        "raising the matcher's shared memory limit"));
    int32_t blocks = 0;
    CVP_TRY(cvp_cuda_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                                &blocks, kernel, threads_of(*shape), cvp_match_shared_bytes(shape, job->row_bytes)),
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
    tiles.planes = cvp_tiled_planes(shape, job->row_bytes);
    tiles.plane_bits = __builtin_ctz(tiles.planes);
    tiles.slice_tiles = tile_count / lists.slices;
    tiles.extra_tiles = tile_count % lists.slices;
    const dim3 grid(uint32_t(cvp_ceil_div(job->queries, shape->queries)), lists.slices);
    const int32_t shared_bytes = cvp_match_shared_bytes(shape, job->row_bytes);
    kernel_for(*job)<<<grid, threads_of(*shape), shared_bytes, stream>>>(*job, lists, tiles);
}
