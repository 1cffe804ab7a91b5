/* The tiled matcher works like a matrix product whose result is never stored.
 *
 * A block owns a group of queries and walks one slice of the train rows, 128 at a time. A step brings a few vectors of
 * each of those rows into shared memory while the step before is being summed. A warp owns 8 queries and a lane 4 train
 * rows, so 12 shared loads feed 32 pairs. When a tile's sums are complete, the warp holds all 128 scores of each of its
 * queries, and hands them to that query's sink without talking to any other warp.
 *
 * Rows stay whole in shared memory, because an asynchronous copy only coalesces if its destination does; permuting the
 * vectors within each row keeps lanes on different banks. The block's width is a run-time value, to keep kernels few.
 */
#ifndef GPU_MATCH_TILED_CUH
#define GPU_MATCH_TILED_CUH

#include <cuda_pipeline_primitives.h>

#include "gpu/match/long_list.cuh"
#include "gpu/match/metrics.cuh"

constexpr int32_t QUERIES = CVP_WARP_QUERIES;
constexpr int32_t LANE_ROWS = CVP_TILE_ROWS / WARP;

struct tiling {
    int32_t block_queries;
    int32_t vectors;                  /* in a row */
    int32_t slice_tiles, extra_tiles; /* the first `extra_tiles` slices have one tile more */

    __device__ int32_t first_position(int32_t slice) const {
        return (slice * slice_tiles + min(slice, extra_tiles)) * CVP_TILE_ROWS;
    }
};

/* One step's data: `Depth` vectors of each of a tile's train rows, then of each of the block's queries. Rows that do
 * not exist keep stale data, whose sums nobody uses. */
template <int32_t Depth>
struct stage {
    uint4 *memory;

    /* The same for rows 8 apart, and so for all rows that one thread copies or reads. */
    static __device__ int32_t swizzle(uint32_t row) {
        return row * Depth / 8 % Depth;
    }

    __device__ uint4 *warp_queries() const {
        return memory + (CVP_TILE_ROWS + threadIdx.x / WARP * QUERIES) * Depth;
    }

    __device__ void fetch_train(const cvp_match_job &job, int32_t position, int32_t first_vector, int32_t count) const {
        const int32_t vector = threadIdx.x % Depth, first_row = threadIdx.x / Depth, row_step = blockDim.x / Depth;
        const int32_t rows = vector < count ? min(job.train_rows - position, CVP_TILE_ROWS) : 0;
        const uint8_t *from =
            job.train.data + (position + first_row) * job.train.pitch + (first_vector + vector) * CVP_VECTOR_BYTES;
        const int64_t from_step = row_step * job.train.pitch;
        uint4 *to = memory + (threadIdx.x ^ swizzle(first_row));
#pragma unroll 1
        for (int32_t row = first_row; row < rows; row += 2 * row_step, from += 2 * from_step, to += 2 * blockDim.x) {
            __pipeline_memcpy_async(to, from, CVP_VECTOR_BYTES);
            if (row + row_step < rows)
                __pipeline_memcpy_async(to + blockDim.x, from + from_step, CVP_VECTOR_BYTES);
        }
    }

    /* Each warp fetches its own, with neighbouring words swapped: a query's word and the train word that it meets then
     * land in different register banks. */
    __device__ void fetch_queries(const cvp_match_job &job, int32_t first_query, int32_t first_vector,
                                  int32_t count) const {
        constexpr int32_t ROW_WORDS = Depth * 4, ROWS_AT_ONCE = WARP / ROW_WORDS;
        const int32_t word = lane_id() % ROW_WORDS, first_row = lane_id() / ROW_WORDS;
        const int32_t rows = word / 4 < count ? job.queries - first_query : 0;
        const uint8_t *from =
            job.query.data + (first_query + first_row) * job.query.pitch + first_vector * CVP_VECTOR_BYTES + word * 4;
        uint32_t *to = reinterpret_cast<uint32_t *>(warp_queries()) + (lane_id() ^ 1);
#pragma unroll
        for (int32_t row = 0; row < QUERIES; row += ROWS_AT_ONCE, from += ROWS_AT_ONCE * job.query.pitch)
            if (first_row + row < rows)
                __pipeline_memcpy_async(to + row * ROW_WORDS, from, sizeof *to);
    }

    template <typename Metric>
    __device__ void add_vectors(typename Metric::Sum (&sums)[QUERIES][LANE_ROWS], int32_t vector) const {
        const uint4 *train = memory + ((lane_id() * Depth + swizzle(lane_id())) ^ vector);
        uint4 rows[LANE_ROWS];
#pragma unroll
        for (int32_t r = 0; r < LANE_ROWS; r++)
            rows[r] = train[r * WARP * Depth];
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++) {
            const uint4 swapped = warp_queries()[q * Depth + vector];
            const uint4 query = {swapped.y, swapped.x, swapped.w, swapped.z};
#pragma unroll
            for (int32_t r = 0; r < LANE_ROWS; r++)
                sums[q][r] = add_vector<Metric>(sums[q][r], query, rows[r]);
        }
    }

    template <typename Metric>
    __device__ void add_to(typename Metric::Sum (&sums)[QUERIES][LANE_ROWS], int32_t count) const {
#pragma unroll 2
        for (int32_t vector = 0; vector < count; vector++)
            add_vectors<Metric>(sums, vector);
    }
};

/* Bit `QUERIES * r + q` is set if this lane's row r does not exist, or is masked for the warp's query q. `mask_row`
 * gives a query's row in the masks. */
template <typename MaskRow>
__device__ __noinline__ uint32_t excluded_pairs(const cvp_match_job &job, int32_t first_query, int32_t tile_position,
                                                MaskRow mask_row) {
    uint32_t excluded = 0;
    for (int32_t r = 0; r < LANE_ROWS; r++) {
        const int32_t position = tile_position + r * WARP + lane_id();
        const mask_column mask(job.images, min(position, job.train_rows - 1));
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++) {
            const bool allowed = mask.allows(mask_row(min(first_query + q, job.queries - 1)));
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
    template <typename MaskRow>
    __device__ void take_tile(sink_site first, int32_t position, MaskRow mask_row,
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
            const uint32_t excluded = excluded_pairs(job, first.query, position, mask_row);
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

/* A block's work: one group of queries against one slice. */
template <typename Metric, typename Sink, int32_t Depth, typename MaskRow>
__device__ __forceinline__ void walk_slice(const cvp_match_job &job, const cvp_match_lists &lists, const tiling &tiles,
                                           int32_t group, int32_t slice, MaskRow mask_row) {
    extern __shared__ uint4 stages[];
    const int32_t block_query = group * tiles.block_queries;
    const int32_t begin = tiles.first_position(slice), end = tiles.first_position(slice + 1);
    const sink_site site = {job, lists, block_query + int32_t(threadIdx.x) / WARP * QUERIES, slice};
    const bool has_queries = site.query < job.queries;

    const int32_t stage_size = (CVP_TILE_ROWS + tiles.block_queries) * Depth;

    const auto fetch_step = [&](int32_t offset, int32_t position, int32_t vector) {
        if (position >= end)
            return;
        const stage<Depth> next = {stages + offset};
        next.fetch_train(job, position, vector, tiles.vectors - vector);
        /* Queries that fit two steps are in place after the first two. */
        if (tiles.vectors > 2 * Depth || position <= begin + CVP_TILE_ROWS)
            next.fetch_queries(job, site.query, vector, tiles.vectors - vector);
        __pipeline_commit();
    };

    warp_results<Metric, Sink> results;
    results.start(job);
    int32_t offset = 0;
    fetch_step(offset, begin, 0);
    for (int32_t position = begin; position < end; position += CVP_TILE_ROWS) {
        typename Metric::Sum sums[QUERIES][LANE_ROWS] = {};
        for (int32_t vector = 0; vector < tiles.vectors; vector += Depth, offset = stage_size - offset) {
            /* After this barrier the step has arrived, and nobody still reads the other stage. */
            __pipeline_wait_prior(0);
            __syncthreads();
            const bool ends_tile = vector + Depth >= tiles.vectors;
            fetch_step(stage_size - offset, ends_tile ? position + CVP_TILE_ROWS : position,
                       ends_tile ? 0 : vector + Depth);
            if (has_queries)
                stage<Depth>{stages + offset}.template add_to<Metric>(sums, min(Depth, tiles.vectors - vector));
        }
        if (has_queries)
            results.take_tile(site, position, mask_row, sums);
    }
    results.finish(site);
}

#endif
