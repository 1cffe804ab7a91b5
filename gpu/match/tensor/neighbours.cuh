/* How the kernels that rank integers hand over a query's neighbours, from single lanes. */
#ifndef GPU_MATCH_TENSOR_NEIGHBOURS_CUH
#define GPU_MATCH_TENSOR_NEIGHBOURS_CUH

#include "gpu/match/sinks.cuh"

/* A score above a position, so that these order as neighbours do. */
using ranked = uint64_t;

constexpr ranked NO_NEIGHBOUR = UINT64_MAX;

__device__ inline ranked rank_of(uint32_t score, uint32_t position) {
    return ranked(score) << 32 | position;
}

/* From one lane: one slot of the query's outputs if it saw all train rows, else of the slice's list. */
__device__ inline void deliver_slot(sink_site site, int32_t slot, ranked neighbour) {
    const uint32_t score = uint32_t(neighbour >> 32);
    const uint32_t position = score < site.job.cutoff ? uint32_t(neighbour) : NO_POSITION;
    if (site.lists.slices == 1)
        write_neighbour(site.job, site.query, slot, score, position);
    else
        site.entries<uint32_t>()[slot] = {score, position};
}

__device__ inline int32_t slots_to_deliver(sink_site site) {
    return site.lists.slices == 1 ? site.job.slots : site.job.keep;
}

template <int32_t Count>
struct nearest_few {
    ranked items[Count]; /* in order */

    __device__ nearest_few() {
#pragma unroll
        for (int32_t i = 0; i < Count; i++)
            items[i] = NO_NEIGHBOUR;
    }

    __device__ void offer(ranked neighbour) {
#pragma unroll
        for (int32_t i = Count - 1; i > 0; i--)
            items[i] = min(items[i], max(items[i - 1], neighbour));
        items[0] = min(items[0], neighbour);
    }

    /* Among the four lanes that share a query. */
    __device__ void merge_lanes() {
#pragma unroll
        for (int32_t step = 1; step < 4; step *= 2) {
            const nearest_few own = *this;
#pragma unroll
            for (int32_t i = 0; i < Count; i++)
                offer(__shfl_xor_sync(ALL_LANES, own.items[i], step));
        }
    }

    /* The items move past the loop, since registers cannot be indexed. */
    __device__ void deliver(sink_site site) const {
        nearest_few rest = *this;
#pragma unroll 1
        for (int32_t slot = 0; slot < slots_to_deliver(site); slot++) {
            deliver_slot(site, slot, rest.items[0]);
#pragma unroll
            for (int32_t i = 0; i < Count; i++)
                rest.items[i] = i + 1 < Count ? rest.items[i + 1] : NO_NEIGHBOUR;
        }
    }
};

/* From all threads of the kernel before the pass. */
__device__ inline void clear_arrivals(uint32_t *arrivals, int32_t queries) {
    const int64_t threads = int64_t(gridDim.x) * blockDim.x;
    for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; arrivals && i * CVP_ARRIVAL_QUERIES < queries;
         i += threads)
        arrivals[i] = 0;
}

/* From a warp that has delivered its slice's lists of `queries` queries, from `first` on. The warp of the last slice to
 * end writes their outputs. */
template <int32_t Count>
__device__ void merge_if_last(sink_site first, int32_t queries) {
    const cvp_match_job &job = first.job;
    const cvp_match_lists &lists = first.lists, outputs = {0, 1, nullptr, nullptr, nullptr};
    if (!lists.arrivals || first.query >= job.queries)
        return;
    __threadfence();
    __syncwarp();
    const uint32_t earlier = lane_id() == 0 ? atomicAdd(lists.arrivals + first.query / CVP_ARRIVAL_QUERIES, 1) : 0;
    if (__shfl_sync(ALL_LANES, earlier, 0) + 1 < uint32_t(lists.slices))
        return;
    __syncwarp();
    __threadfence();
    const int32_t count = lists.slices * job.keep, end = min(first.query + queries, job.queries);
#pragma unroll 1
    for (int32_t query = first.query + lane_id(); query < end; query += WARP) {
        const list_entry<uint32_t> *entries = sink_site{job, lists, query, 0}.entries<uint32_t>();
        list_entry<uint32_t> loaded[CVP_MERGED_ENTRIES];
#pragma unroll
        for (int32_t i = 0; i < CVP_MERGED_ENTRIES; i++)
            loaded[i] = entries[min(i, count - 1)];
        nearest_few<Count> nearest;
#pragma unroll
        for (int32_t i = 0; i < CVP_MERGED_ENTRIES; i++)
            nearest.offer(i < count ? rank_of(loaded[i].score, loaded[i].position) : NO_NEIGHBOUR);
        nearest.deliver({job, outputs, query, 0});
    }
}

#endif
