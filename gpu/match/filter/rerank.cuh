/* What re-ranking by warps and by blocks share. */
#ifndef GPU_MATCH_FILTER_RERANK_CUH
#define GPU_MATCH_FILTER_RERANK_CUH

#include "gpu/match/filter/kinds.cuh"
#include "gpu/match/filter/rounding.cuh"
#include "gpu/match/sinks.cuh"

/* This lane's share of ROW_LANES. Every row is summed in the same order, so equal rows tie. */
template <typename Metric>
__device__ typename Metric::Sum direct_sum(const cvp_match_job &job, int32_t query, uint32_t position) {
    const uint4 *a = reinterpret_cast<const uint4 *>(job.query.data + query * job.query.pitch);
    const uint4 *b = reinterpret_cast<const uint4 *>(job.train.data + position * job.train.pitch);
    typename Metric::Sum total = 0;
#pragma unroll 4
    for (int32_t vector = lane_id() % ROW_LANES; vector < (job.row_bytes + 15) / 16; vector += ROW_LANES)
        total = add_vector<Metric>(total, a[vector], b[vector]);
    return total;
}

template <typename Metric>
__device__ bool has_exact_affinities(const cvp_match_job &job) {
    return Metric::id != CVP_L2_F32 && job.row_bytes <= CVP_EXACT_BYTES(Metric::id);
}

__device__ inline uint32_t exact_score(float affinity, float query_term) {
    return uint32_t(-2 * (affinity + query_term));
}

/* From one thread. */
__device__ inline void start_hits(const cvp_filter &filter, int32_t query, float threshold) {
    filter.thresholds[query] = threshold;
    filter.hit_counts[query] = threshold == GIVEN_UP ? filter.capacity + 1 : 0;
}

/* From one warp. */
__device__ inline void leave_over(const cvp_match_job &job, const cvp_query_subset &subset, int32_t query) {
    int32_t slot = 0;
    if (lane_id() == 0) {
        slot = atomicAdd(subset.count, 1);
        subset.numbers[slot] = query;
    }
    slot = __shfl_sync(ALL_LANES, slot, 0);
    const uint4 *from = reinterpret_cast<const uint4 *>(job.query.data + query * job.query.pitch);
    uint4 *to = reinterpret_cast<uint4 *>(subset.rows + slot * subset.pitch);
    for (int32_t vector = lane_id(); vector < subset.pitch / 16; vector += WARP)
        to[vector] = from[vector];
}

#endif
