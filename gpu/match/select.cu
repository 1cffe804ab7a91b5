/* The second pass: a warp streams one query's candidates through a sink and writes its outputs. The candidates are the
 * lists of the train slices, one after the other, or a row of scores. Either way equal scores come in the order of
 * their positions. With few queries a lone warp waits on memory, so it loads each batch while it ranks the last. */
#include "gpu/match/launch.h"
#include "gpu/match/long_list.cuh"
#include "gpu/match/subset.h"
#include "gpu/runtime/chain.cuh"

namespace {

constexpr int32_t ITEMS = 8;
constexpr int32_t WARPS = 4;

template <typename Score>
struct slice_lists {
    cvp_match_lists lists;

    __device__ int64_t length(const cvp_match_job &job) const {
        return int64_t(lists.slices) * job.keep;
    }

    __device__ list_entry<Score> entry(const cvp_match_job &job, int32_t row, int64_t at) const {
        return static_cast<const list_entry<Score> *>(lists.entries)[row * length(job) + at];
    }

    /* The slices have counted candidates that their lists had no room for. */
    __device__ int32_t lane_count(int32_t row, int32_t) const {
        int32_t count = 0;
        for (int32_t slice = lane_id(); slice < lists.slices; slice += WARP)
            count += lists.counts[int64_t(row) * lists.slices + slice];
        return count;
    }
};

template <typename Score>
struct score_matrix {
    const void *scores;

    __device__ int64_t length(const cvp_match_job &job) const {
        return job.train_rows;
    }

    __device__ list_entry<Score> entry(const cvp_match_job &job, int32_t row, int64_t at) const {
        return {static_cast<const Score *>(scores)[row * length(job) + at], Score(at)};
    }

    __device__ int32_t lane_count(int32_t, int32_t seen) const {
        return seen;
    }
};

template <typename Score, typename Source>
__device__ score_batch<Score, ITEMS> load_batch(const cvp_match_job &job, const Source &source, int32_t row,
                                                int64_t first) {
    score_batch<Score, ITEMS> batch;
#pragma unroll
    for (int32_t i = 0; i < ITEMS; i++) {
        const int64_t at = first + i * WARP + lane_id();
        const list_entry<Score> entry =
            at < source.length(job) ? source.entry(job, row, at) : list_entry<Score>{NO_SCORE<Score>, NO_POSITION};
        batch.scores[i] = entry.score;
        batch.positions[i] = uint32_t(entry.position);
    }
    return batch;
}

template <typename Score, typename Sink, typename Source>
__device__ void select_row(sink_site site, const Source &source, int32_t row) {
    const cvp_match_job &job = site.job;
    Sink sink;
    sink.start(job);
    int32_t seen = 0;
    score_batch<Score, ITEMS> next = load_batch<Score>(job, source, row, 0);
    for (int64_t first = 0; first < source.length(job); first += ITEMS * WARP) {
        const score_batch<Score, ITEMS> batch = next;
        next = load_batch<Score>(job, source, row, first + ITEMS * WARP);
        seen += batch.count_below(Score(job.cutoff));
        sink.offer(site, batch);
    }
    sink.finish(site, job.count.data ? source.lane_count(row, seen) : 0);
}

template <typename Score, typename Sink, typename Source>
__global__ void select_neighbours(const __grid_constant__ cvp_match_job job, const Source source, int32_t rows,
                                  const __grid_constant__ cvp_match_lists final) {
    await_earlier_kernels();
    const int32_t row = int32_t(blockIdx.x * WARPS + threadIdx.x / WARP);
    if (row < rows)
        select_row<Score, Sink>({job, final, final.first_query + row, 0}, source, row);
}

template <typename Sink>
__global__ void merge_subset(const __grid_constant__ cvp_match_job job, const cvp_query_subset subset,
                             cvp_match_lists partial, const __grid_constant__ cvp_match_lists final) {
    await_earlier_kernels();
    for (int64_t row = blockIdx.x * WARPS + threadIdx.x / WARP; row < *subset.count; row += gridDim.x * WARPS) {
        partial.slices = *subset.slices;
        select_row<uint32_t, Sink>({job, final, subset.numbers[row], 0}, slice_lists<uint32_t>{partial}, int32_t(row));
    }
}

template <typename Score, typename Source>
void launch(cvp_chain chain, const cvp_match_job &job, Source source, int32_t rows, cvp_match_lists final) {
    const auto kernel = job.keep > CVP_SHORT_LIST ? select_neighbours<Score, long_list<Score>, Source>
                                                  : select_neighbours<Score, short_list<Score>, Source>;
    launch_chained(chain, kernel, uint32_t(cvp_ceil_div(rows, WARPS)), WARPS * WARP, 0, job, source, rows, final);
}

} // namespace

void cvp_launch_merge(cvp_chain chain, const cvp_match_job *job, cvp_match_lists partial, cvp_match_lists final) {
    if (cvp_score_bytes(job->metric) == 8)
        launch<uint64_t>(chain, *job, slice_lists<uint64_t>{partial}, job->queries, final);
    else
        launch<uint32_t>(chain, *job, slice_lists<uint32_t>{partial}, job->queries, final);
}

void cvp_launch_merge_subset(cvp_chain chain, const cvp_match_job *job, cvp_query_subset subset,
                             cvp_match_lists partial, cvp_match_lists final, int32_t multiprocessors) {
    /* There is usually nothing to merge, and fewer blocks find that out sooner. */
    const int64_t per_multiprocessor = job->keep > CVP_SHORT_LIST ? 8 : 2;
    const int64_t blocks = cvp_min(cvp_ceil_div(job->queries, WARPS), per_multiprocessor * multiprocessors);
    const auto kernel =
        job->keep > CVP_SHORT_LIST ? merge_subset<long_list<uint32_t>> : merge_subset<short_list<uint32_t>>;
    launch_chained(chain, kernel, uint32_t(blocks), WARPS * WARP, 0, *job, subset, partial, final);
}

void cvp_launch_select(cudaStream_t stream, const cvp_match_job *job, const void *scores, int32_t queries,
                       cvp_match_lists final) {
    if (cvp_score_bytes(job->metric) == 8)
        launch<uint64_t>({stream, false}, *job, score_matrix<uint64_t>{scores}, queries, final);
    else
        launch<uint32_t>({stream, false}, *job, score_matrix<uint32_t>{scores}, queries, final);
}
