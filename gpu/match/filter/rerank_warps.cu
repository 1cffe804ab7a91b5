/* The filter's decisions, each by a warp per query: which pairs are hits, and which hits are the neighbours. No result
 * depends on the order in which the hits arrived. */
#include "gpu/match/filter/rerank.cuh"

namespace {

constexpr int32_t WARPS = 4;
constexpr int32_t ROWS_AT_ONCE = WARP / ROW_LANES;

__device__ int32_t warp_query() {
    return int32_t(blockIdx.x * WARPS + threadIdx.x / WARP);
}

/* Given the affinities of `count` different rows, the threshold that each of the query's neighbours reaches. */
template <typename Reader>
__device__ float neighbour_threshold(const cvp_match_job &job, const query_bound &bound, int32_t count,
                                     Reader affinity_at) {
    constexpr int32_t ITEMS = 4;
    const cvp_match_lists no_lists = {};
    short_list<uint32_t> lowest;
    lowest.start(job);
    for (int32_t first = 0; first < count; first += ITEMS * WARP) {
        score_batch<uint32_t, ITEMS> batch;
#pragma unroll
        for (int32_t i = 0; i < ITEMS; i++) {
            const int32_t at = first + i * WARP + lane_id();
            batch.scores[i] = at < count ? __float_as_uint(bound.estimate(affinity_at(at))) : NO_SCORE<uint32_t>;
            batch.positions[i] = at;
        }
        lowest.offer({job, no_lists, 0, 0}, batch);
    }
    /* A list that is not full ends in the cutoff, which is NaN. */
    return bound.threshold_to_rival(__uint_as_float(lowest.last_score(job)));
}

template <typename Reader>
__device__ int32_t count_reaching(float threshold, int32_t count, Reader affinity_at) {
    int32_t reaching = 0;
    for (int32_t at = lane_id(); at < count; at += WARP)
        reaching += affinity_at(at) >= threshold;
    return lanes_sum(reaching);
}

template <typename Metric>
__global__ void __launch_bounds__(WARPS *WARP)
    set_thresholds(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    join_chain();
    const int32_t query = warp_query();
    if (query >= job.queries)
        return;
    const query_bound bound = bound_of<Metric>(filter, query);
    float threshold;
    if (filter.is_radius) {
        threshold = bound.threshold_below(uint32_t(job.cutoff));
    } else {
        const float *best = filter.class_best + int64_t(query) * filter.classes;
        threshold = neighbour_threshold(job, bound, filter.classes, [best](int32_t at) { return best[at]; });
    }
    if (lane_id() == 0)
        start_hits(filter, query, threshold);
}

/* Lane l holds the l-th nearest row so far, as its score above its position. */
template <typename Metric>
class exact_ranking {
  public:
    /* Ranks the `position` of each lane in `lanes`. */
    __device__ void add(const cvp_match_job &job, int32_t query, uint32_t lanes, uint32_t position) {
        while (lanes) {
            int32_t source = -1;
#pragma unroll
            for (int32_t row = 0; row < ROWS_AT_ONCE; row++, lanes &= lanes - 1)
                source = row == lane_id() / ROW_LANES ? __ffs(lanes) - 1 : source;
            const uint32_t own_position = __shfl_sync(ALL_LANES, position, max(source, 0));
            const uint32_t score =
                Metric::score(lanes_sum<ROW_LANES>(source < 0 ? 0 : direct_sum<Metric>(job, query, own_position)));
            const bool is_candidate = source >= 0 && score < job.cutoff;
            count += is_candidate && lane_id() % ROW_LANES == 0;
            const uint64_t key = is_candidate ? uint64_t(score) << 32 | own_position : NO_SCORE<uint64_t>;
#pragma unroll
            for (int32_t row = 0; row < ROWS_AT_ONCE; row++)
                insert(__shfl_sync(ALL_LANES, key, row * ROW_LANES));
        }
    }

    /* Ranks a row from each lane whose score is known. */
    __device__ void add_scored(const cvp_match_job &job, uint32_t score, uint32_t position) {
        count += score < job.cutoff;
        uint64_t key = score < job.cutoff && job.keep > 0 ? uint64_t(score) << 32 | position : NO_SCORE<uint64_t>;
        while (__any_sync(ALL_LANES, key < __shfl_sync(ALL_LANES, own, job.keep - 1))) {
            const uint64_t nearest = warp_min(key);
            insert(nearest);
            key = key == nearest ? NO_SCORE<uint64_t> : key;
        }
    }

    __device__ void finish(const cvp_match_job &job, int32_t query) const {
        const cvp_match_lists outputs = {0, 1, nullptr, nullptr, nullptr};
        const list_entry<uint32_t> entry = {uint32_t(own >> 32), uint32_t(own)};
        deliver<uint32_t>({job, outputs, query, 0}, count, job.keep, [entry](int32_t) { return entry; });
    }

  private:
    uint64_t own = NO_SCORE<uint64_t>;
    int32_t count = 0;

    __device__ void insert(uint64_t key) {
        const uint64_t before = __shfl_up_sync(ALL_LANES, own, 1);
        if (key < own)
            own = lane_id() > 0 && key < before ? before : key;
    }
};

template <typename Metric>
__device__ void rank_by_affinities(const cvp_match_job &job, int32_t query, float query_term, const cvp_hit *hits,
                                   int32_t count) {
    const auto hit_at = [&](int32_t at) { return at < count ? hits[at] : cvp_hit{0, NO_POSITION}; };
    exact_ranking<Metric> ranking;
    cvp_hit next = hit_at(lane_id());
    for (int32_t first = 0; first < count; first += WARP) {
        const cvp_hit hit = next;
        next = hit_at(first + WARP + lane_id());
        const uint32_t score = exact_score(hit.affinity, query_term);
        ranking.add_scored(job, hit.position == NO_POSITION ? NO_SCORE<uint32_t> : score, hit.position);
    }
    ranking.finish(job, query);
}

template <typename Metric>
__global__ void __launch_bounds__(WARPS *WARP)
    rerank(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    join_chain();
    const int32_t query = warp_query();
    if (query >= job.queries)
        return;
    if (filter.hit_counts[query] > uint32_t(filter.capacity))
        return leave_over(job, filter.left_over, query);
    const int32_t count = int32_t(filter.hit_counts[query]);
    const cvp_hit *hits = filter.hits + int64_t(query) * filter.capacity;
    if (has_exact_affinities<Metric>(job))
        return rank_by_affinities<Metric>(job, query, filter.query.terms[query], hits, count);

    const auto affinity_at = [hits](int32_t at) { return hits[at].affinity; };
    const float threshold =
        filter.is_radius ? -INFINITY : neighbour_threshold(job, bound_of<Metric>(filter, query), count, affinity_at);
    const int32_t affordable = max(job.train_rows / CVP_ROWS_PER_HIT, 2 * job.keep + WARP);
    if (threshold == GIVEN_UP || (count > affordable && count_reaching(threshold, count, affinity_at) > affordable))
        return leave_over(job, filter.left_over, query);

    exact_ranking<Metric> ranking;
    for (int32_t first = 0; first < count; first += WARP) {
        const bool exists = first + lane_id() < count;
        const cvp_hit hit = exists ? hits[first + lane_id()] : cvp_hit{};
        ranking.add(job, query, __ballot_sync(ALL_LANES, exists && hit.affinity >= threshold), hit.position);
    }
    ranking.finish(job, query);
}

} // namespace

void cvp_launch_thresholds(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const auto kernel =
        with_filtered_metric(job->metric, [](auto metric) { return &set_thresholds<decltype(metric)>; });
    launch_chained(chain, kernel, uint32_t(cvp_ceil_div(job->queries, WARPS)), WARPS * WARP, 0, *job, *filter);
}

void cvp_launch_warp_reranking(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const auto kernel = with_filtered_metric(job->metric, [](auto metric) { return &rerank<decltype(metric)>; });
    launch_chained(chain, kernel, uint32_t(cvp_ceil_div(job->queries, WARPS)), WARPS * WARP, 0, *job, *filter);
}
