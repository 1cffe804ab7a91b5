/* The filter's decisions by a block per query, for long lists and very long rows. A radix selection finds the k-th best
 * estimate and a bitonic sort orders the neighbours, so the cost grows as k log² k. No result depends on the order in
 * which the hits arrived. */
#include <float.h>

#include "gpu/match/filter/rerank.cuh"

namespace {

constexpr int32_t THREADS = 128;
constexpr int32_t DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, LANE_DIGITS = DIGITS / WARP;

/* The digit in which the `rank`-th value lies, counted from 1. `rank` becomes its rank among those with that digit. */
__device__ uint32_t digit_holding(const int32_t (&counts)[DIGITS], int32_t &rank) {
    int32_t own = 0;
#pragma unroll
    for (int32_t i = 0; i < LANE_DIGITS; i++)
        own += counts[lane_id() * LANE_DIGITS + i];
    int32_t through_own = own;
#pragma unroll
    for (int32_t step = 1; step < WARP; step *= 2) {
        const int32_t before = __shfl_up_sync(ALL_LANES, through_own, step);
        through_own += lane_id() >= step ? before : 0;
    }
    const int32_t lane = __ffs(__ballot_sync(ALL_LANES, through_own >= rank)) - 1;
    rank -= __shfl_sync(ALL_LANES, through_own - own, lane);
    uint32_t digit = lane * LANE_DIGITS;
    for (; counts[digit] < rank; digit++)
        rank -= counts[digit];
    return digit;
}

/* Of `count` values that are not negative, the `rank`-th lowest, for a rank from 1 to `count`. */
template <typename Reader>
__device__ float ranked_value(int32_t rank, int32_t count, Reader value_at) {
    __shared__ int32_t counts[DIGITS];
    uint32_t found = 0, known = 0;
    for (int32_t shift = 32 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        for (int32_t digit = threadIdx.x; digit < DIGITS; digit += THREADS)
            counts[digit] = 0;
        __syncthreads();
#pragma unroll 4
        for (int32_t at = threadIdx.x; at < count; at += THREADS) {
            const uint32_t bits = __float_as_uint(value_at(at));
            if ((bits & known) == found)
                atomicAdd(&counts[(bits >> shift) % DIGITS], 1);
        }
        __syncthreads();
        found |= digit_holding(counts, rank) << shift;
        known |= uint32_t(DIGITS - 1) << shift;
        __syncthreads();
    }
    return __uint_as_float(found);
}

template <typename Metric>
__global__ void __launch_bounds__(THREADS)
    set_long_thresholds(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    join_chain();
    const int32_t query = blockIdx.x;
    float threshold = -FLT_MAX; /* if no sample tells better and all rows have room, every finite one is a hit */
    if (filter.classes > 0) {
        const query_bound bound = bound_of<Metric>(filter, query);
        const float *best = filter.class_best + int64_t(query) * filter.classes;
        const auto estimate_at = [&](int32_t at) { return bound.estimate(best[at]); };
        const float rivalled = bound.threshold_to_rival(ranked_value(job.keep, filter.classes, estimate_at));
        if (rivalled != GIVEN_UP || filter.capacity < job.train_rows)
            threshold = rivalled;
    }
    if (threadIdx.x == 0)
        start_hits(filter, query, threshold);
}

CVP_HOST_DEVICE int32_t power_of_two_from(int32_t number) {
    int32_t power = 1;
    while (power < number)
        power *= 2;
    return power;
}

/* The list holds those kept and at least as many more. */
CVP_HOST_DEVICE int32_t list_room(int32_t keep) {
    return 2 * power_of_two_from(keep > THREADS ? keep : THREADS);
}

/* `size` is a power of two. Ends with a barrier, unless it is 1. */
__device__ void sort_keys(uint64_t *keys, int32_t size) {
    for (int32_t run = 2; run <= size; run *= 2) {
        for (int32_t gap = run / 2; gap > 0; gap /= 2) {
            for (int32_t pair = threadIdx.x; pair < size / 2; pair += THREADS) {
                const int32_t low = 2 * pair - (pair & (gap - 1));
                const uint64_t first = keys[low], second = keys[low + gap];
                if ((first > second) == ((low & run) == 0)) {
                    keys[low] = second;
                    keys[low + gap] = first;
                }
            }
            __syncthreads();
        }
    }
}

struct list_totals {
    int32_t next_slot, candidates;
    uint32_t worst_score; /* of all rows that were summed */
};

/* A query's nearest rows, in shared memory. The first `summed` keys are a score above a position; the rest
 * wait for theirs, unless their affinities tell it, so that the block sums many at once. All threads call every method.
 */
template <typename Metric>
class block_ranking {
  public:
    __device__ block_ranking(const cvp_match_job &job, int32_t query, float query_term, uint64_t *keys,
                             list_totals &totals)
        : job(job), query(query), query_term(query_term), keys(keys), totals(totals), room(list_room(job.keep)),
          affordable(max(job.train_rows / CVP_ROWS_PER_HIT, 4 * job.keep + THREADS)) {
        if (threadIdx.x == 0)
            totals = {};
        __syncthreads();
    }

    /* Sums the hits whose affinity is wanted. Returns false if the tiled kernel would be cheaper. */
    template <typename Test>
    __device__ bool add(const cvp_hit *hits, int32_t count, Test is_wanted) {
        for (int32_t first = 0; first < count; first += THREADS) {
            if (size + THREADS > room) {
                sum_waiting();
                keep_nearest();
            }
            const int32_t at = first + threadIdx.x;
            const cvp_hit hit = at < count ? hits[at] : cvp_hit{};
            const bool takes = at < count && is_wanted(hit.affinity);
            const uint64_t score = has_exact_affinities<Metric>(job) ? exact_score(hit.affinity, query_term) : 0;
            if (takes)
                keys[atomicAdd(&totals.next_slot, 1)] = score << 32 | hit.position;
            const int32_t taken = __syncthreads_count(takes);
            size += taken;
            affordable -= taken;
            if (affordable < 0 && !has_exact_affinities<Metric>(job))
                return false;
        }
        sum_waiting();
        return true;
    }

    __device__ uint32_t worst_score() const {
        const uint32_t score = totals.worst_score;
        __syncthreads();
        return score;
    }

    __device__ void finish() {
        keep_nearest();
        for (int32_t slot = threadIdx.x; slot < job.slots; slot += THREADS) {
            const uint64_t key = slot < size ? keys[slot] : NO_SCORE<uint64_t>;
            write_neighbour(job, query, slot, key >> 32, uint32_t(key));
        }
        if (job.count.data && threadIdx.x == 0)
            output_at<int32_t>(job.count, query, 0) = totals.candidates;
    }

  private:
    const cvp_match_job &job;
    const int32_t query;
    const float query_term;
    uint64_t *const keys;
    list_totals &totals;
    const int32_t room;
    int32_t affordable, size = 0, summed = 0;

    __device__ void sum_waiting() {
        int32_t candidates = 0;
        uint32_t worst = 0;
        const int32_t lanes = has_exact_affinities<Metric>(job) ? 1 : ROW_LANES;
        for (; summed < size; summed = min(summed + THREADS / lanes, size)) {
            const int32_t slot = summed + threadIdx.x / lanes;
            const uint64_t waiting = slot < size ? keys[slot] : 0;
            const uint32_t position = uint32_t(waiting);
            uint32_t score = uint32_t(waiting >> 32);
            if (lanes > 1)
                score = Metric::score(lanes_sum<ROW_LANES>(slot < size ? direct_sum<Metric>(job, query, position) : 0));
            __syncwarp();
            if (slot < size && threadIdx.x % lanes == 0) {
                keys[slot] = score < job.cutoff ? uint64_t(score) << 32 | position : NO_SCORE<uint64_t>;
                candidates += score < job.cutoff;
                worst = max(worst, score);
            }
        }
        candidates = lanes_sum(candidates);
        worst = warp_max(worst);
        if (lane_id() == 0) {
            atomicAdd(&totals.candidates, candidates);
            atomicMax(&totals.worst_score, worst);
        }
        __syncthreads();
    }

    __device__ void keep_nearest() {
        const int32_t padded = power_of_two_from(size);
        for (int32_t slot = size + threadIdx.x; slot < padded; slot += THREADS)
            keys[slot] = NO_SCORE<uint64_t>;
        summed = size = min(size, job.keep);
        if (threadIdx.x == 0)
            totals.next_slot = size;
        __syncthreads();
        sort_keys(keys, padded);
    }
};

/* The best estimates are summed first. Their true scores then rule out more hits than their estimates could. */
template <typename Metric>
__device__ bool rank_nearest(block_ranking<Metric> &ranking, const query_bound &bound, const cvp_hit *hits,
                             int32_t count, int32_t keep) {
    if (count < keep)
        return false;
    const float last = ranked_value(keep, count, [&](int32_t at) { return bound.estimate(hits[at].affinity); });
    if (!ranking.add(hits, count, [&](float affinity) { return bound.estimate(affinity) <= last; }))
        return false;
    const float threshold = bound.threshold_below(ranking.worst_score());
    const auto may_rival = [&](float affinity) { return bound.estimate(affinity) > last && affinity >= threshold; };
    return threshold != GIVEN_UP && ranking.add(hits, count, may_rival);
}

template <typename Metric>
__global__ void __launch_bounds__(THREADS)
    rerank_by_block(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    extern __shared__ uint64_t ranked_keys[];
    __shared__ list_totals totals;
    join_chain();
    const int32_t query = blockIdx.x;
    const int32_t count = int32_t(filter.hit_counts[query]);
    const cvp_hit *hits = filter.hits + int64_t(query) * filter.capacity;

    block_ranking<Metric> ranking(job, query, filter.query.terms[query], ranked_keys, totals);
    bool is_ranked = count <= filter.capacity;
    const bool has_few_exact =
        has_exact_affinities<Metric>(job) && count >= job.keep && count <= power_of_two_from(job.keep);
    if (is_ranked && (filter.is_radius || has_few_exact))
        is_ranked = ranking.add(hits, count, [](float) { return true; });
    else if (is_ranked && job.keep > 0)
        is_ranked = rank_nearest(ranking, bound_of<Metric>(filter, query), hits, count, job.keep);

    if (is_ranked)
        ranking.finish();
    else if (threadIdx.x < WARP)
        leave_over(job, filter.left_over, query);
}

} // namespace

void cvp_launch_long_thresholds(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const auto kernel =
        with_filtered_metric(job->metric, [](auto metric) { return &set_long_thresholds<decltype(metric)>; });
    launch_chained(chain, kernel, job->queries, THREADS, 0, *job, *filter);
}

void cvp_launch_block_reranking(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const auto kernel =
        with_filtered_metric(job->metric, [](auto metric) { return &rerank_by_block<decltype(metric)>; });
    launch_chained(chain, kernel, job->queries, THREADS, list_room(job->keep) * sizeof(uint64_t), *job, *filter);
}
