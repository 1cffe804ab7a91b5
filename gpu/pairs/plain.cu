/* The search for every type and norm. A block owns 64 rows of one image, and walks the other image 128 rows at a time.
 *
 * A warp owns 8 of the 64 and a lane 4 of the 128, so 12 shared loads feed 32 distances. Each lane keeps the two lowest
 * scores that it has seen, and the lanes meet once, at the end. Where a score fits 32 bits, the same distances also
 * give each train row its nearest query, by an atomic minimum whose result does not depend on the order.
 *
 * After the filter, it takes only the rows that were left over. */
#include "gpu/match/metrics.cuh"
#include "gpu/match/variants.h"
#include "gpu/pairs/nearest_two.cuh"
#include "gpu/pairs/task.cuh"

namespace {

constexpr int32_t WARPS = 8, THREADS = WARPS * WARP;
constexpr int32_t QUERIES = 8, BLOCK_QUERIES = WARPS * QUERIES;
constexpr int32_t LANE_ROWS = CVP_TILE_ROWS / WARP;
constexpr int32_t DEPTH = 8; /* vectors of each row in a step */
constexpr int32_t ROWS_AT_ONCE = THREADS / DEPTH;

struct step_memory {
    uint4 train[CVP_TILE_ROWS][DEPTH + 1]; /* the odd pitch keeps lanes on different banks */
    uint4 queries[BLOCK_QUERIES][DEPTH];
};

/* Rows that do not exist repeat the last one. */
__device__ void fetch_step(step_memory &step, const cvp_pairs_job &job, const search_task &task, int32_t first_row,
                           int32_t first_vector, bool with_queries) {
    const int32_t vector = threadIdx.x % DEPTH, offset = (first_vector + vector) * CVP_VECTOR_BYTES;
    if (offset >= job.row_bytes)
        return;
    const cvp_input_rows train = task.candidates(job.rows);
#pragma unroll
    for (int32_t i = 0; i < CVP_TILE_ROWS / ROWS_AT_ONCE; i++) {
        const int32_t row = i * ROWS_AT_ONCE + threadIdx.x / DEPTH;
        const uint8_t *from = train.data + min(first_row + row, task.among.rows - 1) * train.pitch;
        step.train[row][vector] = *reinterpret_cast<const uint4 *>(from + offset);
    }
#pragma unroll
    for (int32_t i = 0; i < BLOCK_QUERIES / ROWS_AT_ONCE && with_queries; i++) {
        const int32_t query = i * ROWS_AT_ONCE + threadIdx.x / DEPTH;
        const uint8_t *from = task.seeker(job.rows, blockIdx.x * BLOCK_QUERIES + query);
        step.queries[query][vector] = *reinterpret_cast<const uint4 *>(from + offset);
    }
}

template <typename Metric>
__device__ void add_step(typename Metric::Sum (&sums)[QUERIES][LANE_ROWS], const step_memory &step, int32_t vectors) {
    for (int32_t vector = 0; vector < vectors; vector++) {
        uint4 rows[LANE_ROWS];
#pragma unroll
        for (int32_t r = 0; r < LANE_ROWS; r++)
            rows[r] = step.train[r * WARP + lane_id()][vector];
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++) {
            const uint4 query = step.queries[threadIdx.x / WARP * QUERIES + q][vector];
#pragma unroll
            for (int32_t r = 0; r < LANE_ROWS; r++)
                sums[q][r] = add_vector<Metric>(sums[q][r], query, rows[r]);
        }
    }
}

/* For the tile's `rows` train rows. A query that does not exist ties with the last one, and so loses to it. */
template <typename Metric>
__device__ void offer_queries(const typename Metric::Sum (&sums)[QUERIES][LANE_ROWS], int32_t first_query, int32_t rows,
                              uint64_t *nearest_query) {
    __shared__ uint64_t of_warps[WARPS][CVP_TILE_ROWS];
#pragma unroll
    for (int32_t r = 0; r < LANE_ROWS; r++) {
        lowest_two<uint32_t> column;
#pragma unroll
        for (int32_t q = 0; q < QUERIES; q++)
            column.offer(Metric::score(sums[q][r]), first_query + q);
        of_warps[threadIdx.x / WARP][r * WARP + lane_id()] = uint64_t(column.best) << 32 | column.row;
    }
    __syncthreads();
    if (int32_t(threadIdx.x) >= rows)
        return;
    uint64_t lowest = UINT64_MAX;
#pragma unroll
    for (int32_t warp = 0; warp < WARPS; warp++)
        lowest = min(lowest, of_warps[warp][threadIdx.x]);
    atomicMin(reinterpret_cast<unsigned long long *>(nearest_query + threadIdx.x), lowest);
}

/* Narrow sums leave registers for a second block, which computes while the first one fetches. */
template <typename Metric>
__global__ void __launch_bounds__(THREADS, sizeof(typename Metric::Sum) == 4 ? 2 : 1)
    search_plainly(const __grid_constant__ cvp_pairs_batch batch, bool backward) {
    using Score = typename Metric::Score;
    __shared__ step_memory step;
    const cvp_pairs_job &job = batch.job;
    search_task task(batch, backward);
    if (job.filter.left_over)
        task.narrow_to_left_over(job);
    if (int32_t(blockIdx.x) * BLOCK_QUERIES >= task.count)
        return;
    const int32_t first_query = blockIdx.x * BLOCK_QUERIES + threadIdx.x / WARP * QUERIES;
    const int32_t vectors = (job.row_bytes + CVP_VECTOR_BYTES - 1) / CVP_VECTOR_BYTES;

    lowest_two<Score> lowest[QUERIES];
    for (int32_t first_row = 0; first_row < task.among.rows; first_row += CVP_TILE_ROWS) {
        typename Metric::Sum sums[QUERIES][LANE_ROWS] = {};
        for (int32_t vector = 0; vector < vectors; vector += DEPTH) {
            __syncthreads();
            fetch_step(step, job, task, first_row, vector, vectors > DEPTH || first_row == 0);
            __syncthreads();
            add_step<Metric>(sums, step, min(DEPTH, vectors - vector));
        }
#pragma unroll
        for (int32_t r = 0; r < LANE_ROWS; r++) {
            const int32_t row = first_row + r * WARP + lane_id();
#pragma unroll
            for (int32_t q = 0; q < QUERIES && row < task.among.rows; q++)
                lowest[q].offer(Metric::score(sums[q][r]), row);
        }
        if constexpr (sizeof(Score) == 4)
            if (job.way_back == CVP_SAME_SEARCH)
                offer_queries<Metric>(sums, first_query, min(task.among.rows - first_row, CVP_TILE_ROWS),
                                      job.nearest_query + task.among.first_slot + first_row);
    }
#pragma unroll
    for (int32_t q = 0; q < QUERIES; q++) {
        const lowest_two<Score> found = lowest[q].of_all_lanes();
        if (lane_id() == 0 && first_query + q < task.count)
            task.results(job)[task.place(first_query + q)] = as_reported<Metric>(found, job.cutoff);
    }
}

} // namespace

void cvp_launch_plain_search(cudaStream_t stream, const cvp_pairs_batch *batch, bool backward, int32_t most_rows) {
    const auto kernel = with_metric(batch->job.metric, [](auto metric) { return &search_plainly<decltype(metric)>; });
    const dim3 grid(uint32_t(cvp_ceil_div(most_rows, BLOCK_QUERIES)), batch->count);
    kernel<<<grid, THREADS, 0, stream>>>(*batch, backward);
}
