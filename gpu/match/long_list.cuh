/* The sink for more than 32 neighbours: a sorted list in scratch memory. Each lane with a hit finds its place by binary
 * search, the warp moves the entries behind those places, and all hits go in at once. */
#ifndef GPU_MATCH_LONG_LIST_CUH
#define GPU_MATCH_LONG_LIST_CUH

#include "gpu/match/sinks.cuh"

template <typename Score>
class long_list {
  public:
    __device__ void start(const cvp_match_job &job) {
        threshold = Score(job.cutoff);
        size = 0;
    }

    template <int32_t Items>
    __device__ void offer(sink_site site, const score_batch<Score, Items> &batch) {
        if (!__any_sync(ALL_LANES, batch.least() < threshold))
            return;
#pragma unroll
        for (int32_t i = 0; i < Items; i++)
            *this = merged(*this, site.entries<Score>(), site.job.keep, {batch.scores[i], batch.positions[i]});
    }

    __device__ void finish(sink_site site, int32_t lane_count) const {
        deliver_entries(site, lane_count, size);
    }

  private:
    using entry = list_entry<Score>;

    Score threshold; /* both are the same in all lanes */
    int32_t size;

    static __device__ int32_t entries_not_above(const entry *entries, int32_t size, Score score) {
        int32_t low = 0, high = size;
        while (low < high) {
            const int32_t middle = low + (high - low) / 2;
            if (entries[middle].score <= score)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    /* How many of the lanes in `hits` go before this one. */
    static __device__ int32_t rank_among(uint32_t hits, Score score) {
        int32_t rank = 0;
        for (; hits; hits &= hits - 1) {
            const int32_t lane = __ffs(int32_t(hits)) - 1;
            const Score other = __shfl_sync(ALL_LANES, score, lane);
            rank += other < score || (other == score && lane < lane_id());
        }
        return rank;
    }

    /* Moves each entry back by the number of places at or before it. The last go first, so none is overwritten before
     * it is read. A lane without a hit passes a place beyond the list. */
    static __device__ void open_gaps(entry *entries, int32_t size, int32_t keep, int32_t place) {
        const int32_t first_place = int32_t(warp_min(uint32_t(place)));
        for (int32_t end = size; end > first_place; end -= WARP) {
            const int32_t begin = end - WARP, from = begin + lane_id();
            const entry moved = entries[max(from, first_place)];
            int32_t to = from + __popc(__ballot_sync(ALL_LANES, place <= begin));
            for (uint32_t near = __ballot_sync(ALL_LANES, place > begin && place < end); near; near &= near - 1)
                to += __shfl_sync(ALL_LANES, place, __ffs(int32_t(near)) - 1) <= from;
            __syncwarp();
            if (from >= first_place && to < keep)
                entries[to] = moved;
        }
    }

    /* Not inlined: a kernel calls it from dozens of places, and rarely. */
    static __device__ __noinline__ long_list merged(long_list list, entry *entries, int32_t keep, entry offered) {
        const bool is_hit = offered.score < list.threshold;
        const uint32_t hits = __ballot_sync(ALL_LANES, is_hit);
        if (!hits)
            return list;
        const int32_t place = is_hit ? entries_not_above(entries, list.size, offered.score) : INT32_MAX;
        const int32_t rank = rank_among(hits, offered.score);
        open_gaps(entries, list.size, keep, place);
        __syncwarp();
        if (is_hit && place + rank < keep)
            entries[place + rank] = offered;
        __syncwarp();
        list.size = min(list.size + __popc(hits), keep);
        if (list.size == keep)
            list.threshold = entries[keep - 1].score;
        return list;
    }

    static __device__ __noinline__ void deliver_entries(sink_site site, int32_t lane_count, int32_t size) {
        const entry *entries = site.entries<Score>();
        deliver<Score>(site, lane_count, size, [entries](int32_t slot) { return entries[slot]; });
    }
};

#endif
