/* The classic matcher follows the design that OpenCV's GPU module had in 2011, as a baseline.
 *
 * A block owns one query. Its threads form groups of 16 or 32 lanes; a group takes one train row at a time, reads it an
 * element per lane, and adds up the lanes' sums. Up to 256 elements the query stays in registers, in classes of 64, 128
 * and 256, each with a form for exactly that length that checks no bounds. For one or two neighbours each group keeps
 * its best two, and one warp ranks those at the end. Anything else stores the scores for a second pass. No train row is
 * shared between queries, so the cache's bandwidth sets the speed. */
#include "gpu/match/launch.h"
#include "gpu/match/metrics.cuh"
#include "gpu/match/sinks.cuh"

namespace {

constexpr int32_t MOST_THREADS = 512;

/* One lane's share of the query. `Capacity` is the length class, or 0 if the query stays in memory. */
template <typename Metric, int32_t Lanes, int32_t Capacity, bool IsExact>
class query_share {
  public:
    using Element = typename Metric::Element;

    /* Both pointers are to this lane's first element, and `length` counts from there. */
    __device__ query_share(const Element *query, int32_t length) : query(query), length(length) {
#pragma unroll
        for (int32_t i = 0; i < CACHED; i++)
            cached[i] = has(i) ? query[i * Lanes] : 0;
    }

    __device__ typename Metric::Sum sum_against(const Element *train) const {
        typename Metric::Sum sum = 0;
        if constexpr (Capacity == 0) {
            for (int32_t at = 0; at < length; at += Lanes)
                sum = Metric::add(sum, query[at], train[at]);
        } else {
#pragma unroll
            for (int32_t i = 0; i < CACHED; i++)
                sum = Metric::add(sum, cached[i], has(i) ? train[i * Lanes] : 0);
        }
        return sum;
    }

  private:
    static constexpr int32_t CACHED = Capacity / Lanes;

    const Element *query;
    int32_t length;
    uint32_t cached[CACHED + 1];

    __device__ bool has(int32_t i) const {
        return IsExact || i * Lanes < length;
    }
};

template <typename Score>
struct best_two {
    score_batch<Score, 2> kept;

    /* Positions ascend, so an equal score stays behind. */
    __device__ void offer(Score score, uint32_t position) {
        if (score < kept.scores[0])
            kept = {{score, kept.scores[0]}, {position, kept.positions[0]}};
        else if (score < kept.scores[1])
            kept = {{kept.scores[0], score}, {kept.positions[0], position}};
    }
};

template <typename Score>
__device__ best_two<Score> none_yet() {
    return {{{NO_SCORE<Score>, NO_SCORE<Score>}, {NO_POSITION, NO_POSITION}}};
}

/* A block has at most 32 groups, so their findings make one batch, within which the order of positions is free. */
template <typename Score>
__device__ __noinline__ void rank_groups(sink_site site, int32_t lanes, best_two<Score> own) {
    __shared__ best_two<Score> groups[WARP];
    if (threadIdx.x % lanes == 0)
        groups[threadIdx.x / lanes] = own;
    __syncthreads();
    if (threadIdx.x >= WARP)
        return;
    short_list<Score> list;
    list.start(site.job);
    list.offer(site, threadIdx.x < blockDim.x / lanes ? groups[threadIdx.x].kept : none_yet<Score>().kept);
    list.finish(site, 0);
}

/* These two are not inlined, because 126 kernels would each compile a copy. */
__device__ __noinline__ bool is_allowed(const cvp_match_job &job, int32_t query, int32_t position) {
    return mask_column(job.images, position).allows(query);
}

template <typename Metric>
__device__ __noinline__ void store_distance(const cvp_match_job &job, int32_t query, int32_t position,
                                            typename Metric::Score score) {
    write_distance<Metric>(job, query, position, score);
}

template <typename Metric, int32_t Lanes, int32_t Capacity, bool IsExact>
__global__ void __launch_bounds__(MOST_THREADS)
    classic(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_match_lists lists, void *scores) {
    using Element = typename Metric::Element;
    using Score = typename Metric::Score;
    const int32_t query = lists.first_query + blockIdx.x, lane = threadIdx.x % Lanes, group = threadIdx.x / Lanes;
    const auto share_of = [lane](const cvp_input_rows &rows, int32_t row) {
        return reinterpret_cast<const Element *>(rows.data + row * rows.pitch) + lane;
    };
    const query_share<Metric, Lanes, Capacity, IsExact> share(share_of(job.query, query),
                                                              job.row_bytes / int32_t(sizeof(Element)) - lane);
    best_two<Score> best = none_yet<Score>();
#pragma unroll 1
    for (int32_t first = 0; first < job.train_rows; first += blockDim.x / Lanes) {
        /* A group beyond the last row repeats it, because its warp needs all lanes for the sum. */
        const int32_t position = first + group, row = min(position, job.train_rows - 1);
        Score score = Metric::score(lanes_sum<Lanes>(share.sum_against(share_of(job.train, row))));
        if (lane != 0 || position != row)
            continue;
        if (job.images.masked && !is_allowed(job, query, position))
            score = NO_SCORE<Score>;
        if (scores)
            static_cast<Score *>(scores)[int64_t(blockIdx.x) * job.train_rows + position] = score;
        else if (job.ranks)
            best.offer(score, position);
        else
            store_distance<Metric>(job, query, position, score);
    }
    if (job.ranks && !scores)
        rank_groups({job, lists, query, 0}, Lanes, best);
}

template <typename Metric, int32_t Lanes>
auto kernel_for_length(int32_t length) {
    if (length <= 64)
        return length == 64 ? &classic<Metric, Lanes, 64, true> : &classic<Metric, Lanes, 64, false>;
    if (length <= 128)
        return length == 128 ? &classic<Metric, Lanes, 128, true> : &classic<Metric, Lanes, 128, false>;
    if (length <= 256)
        return length == 256 ? &classic<Metric, Lanes, 256, true> : &classic<Metric, Lanes, 256, false>;
    return &classic<Metric, Lanes, 0, false>;
}

} // namespace

void cvp_launch_classic(cudaStream_t stream, const cvp_match_job *job, const cvp_match_shape *shape,
                        int32_t first_query, int32_t queries, void *scores) {
    const auto kernel = with_metric(job->metric, [job, shape](auto metric) {
        using Metric = decltype(metric);
        const int32_t length = job->row_bytes / int32_t(sizeof(typename Metric::Element));
        return shape->lanes == 16 ? kernel_for_length<Metric, 16>(length) : kernel_for_length<Metric, 32>(length);
    });
    const cvp_match_lists lists = {first_query, 1, nullptr, nullptr, nullptr};
    kernel<<<queries, shape->lanes * shape->rows, 0, stream>>>(*job, lists, scores);
}
