/* Sinks take one query's scores from a warp, in batches, and keep what the call asks for. Each has
 *   start(job)            before the first batch,
 *   offer(site, batch)    from all lanes; among equal scores, later batches must hold later positions,
 *   finish(site, count)   with each lane's share of the count of candidates.
 * This file has what they share, the sink for few neighbours, and the one that stores every distance. */
#ifndef GPU_MATCH_SINKS_CUH
#define GPU_MATCH_SINKS_CUH

#include "gpu/common/warp.cuh"
#include "gpu/match/output.cuh"

/* The position is as wide as the score, so an entry has no padding and moves in one access. */
template <typename Score>
struct alignas(2 * sizeof(Score)) list_entry {
    Score score, position;
};

/* One lane's share of a batch. Item i of lane l is the batch's number 32 i + l. */
template <typename Score, int32_t Items>
struct score_batch {
    Score scores[Items];
    uint32_t positions[Items];

    __device__ Score least() const {
        Score found = scores[0];
#pragma unroll
        for (int32_t i = 1; i < Items; i++)
            found = min(found, scores[i]);
        return found;
    }

    __device__ int32_t count_below(Score cutoff) const {
        int32_t count = 0;
#pragma unroll
        for (int32_t i = 0; i < Items; i++)
            count += scores[i] < cutoff;
        return count;
    }
};

/* Whose scores a sink takes, and where its list belongs. */
struct sink_site {
    const cvp_match_job &job;
    const cvp_match_lists &lists;
    int32_t query, slice;

    __device__ int64_t list_number() const {
        return int64_t(query - lists.first_query) * lists.slices + slice;
    }

    template <typename Score>
    __device__ list_entry<Score> *entries() const {
        return static_cast<list_entry<Score> *>(lists.entries) + list_number() * job.keep;
    }
};

/* Ends a list: as the query's outputs if it saw all train rows, else in scratch, filled up to `keep` for the merge.
 * `entry_at` gives the entry for a slot below `size`. */
template <typename Score, typename Reader>
__device__ void deliver(sink_site site, int32_t lane_count, int32_t size, Reader entry_at) {
    const cvp_match_job &job = site.job;
    const bool is_final = site.lists.slices == 1;
    for (int32_t slot = lane_id(); slot < (is_final ? job.slots : job.keep); slot += WARP) {
        const list_entry<Score> entry = slot < size ? entry_at(slot) : list_entry<Score>{NO_SCORE<Score>, NO_POSITION};
        if (is_final)
            write_neighbour(job, site.query, slot, entry.score, uint32_t(entry.position));
        else
            site.entries<Score>()[slot] = entry;
    }
    if (job.count.data) {
        const int32_t count = lanes_sum(lane_count);
        if (lane_id() == 0)
            (is_final ? output_at<int32_t>(job.count, site.query, 0) : site.lists.counts[site.list_number()]) = count;
    }
}

/* Up to 32 neighbours: lane l holds the l-th best. Once the list is warm, most batches end at the first vote. */
template <typename Score>
class short_list {
  public:
    __device__ void start(const cvp_match_job &job) {
        score = job.keep > 0 ? Score(job.cutoff) : 0;
        position = NO_POSITION;
    }

    /* The cutoff, until the list is full. All lanes must ask. */
    __device__ Score last_score(const cvp_match_job &job) const {
        return __shfl_sync(ALL_LANES, score, job.keep - 1);
    }

    template <int32_t Items>
    __device__ void offer(sink_site site, score_batch<Score, Items> batch) {
        while (__any_sync(ALL_LANES, batch.least() < last_score(site.job))) {
            const Score best = warp_min(batch.least());
            uint32_t earliest = NO_POSITION;
#pragma unroll
            for (int32_t i = 0; i < Items; i++)
                earliest = batch.scores[i] == best ? min(earliest, batch.positions[i]) : earliest;
            earliest = warp_min(earliest);
#pragma unroll
            for (int32_t i = 0; i < Items; i++)
                batch.scores[i] = batch.positions[i] == earliest ? NO_SCORE<Score> : batch.scores[i];
            insert(best, earliest);
        }
    }

    __device__ void finish(sink_site site, int32_t lane_count) const {
        deliver_lanes(site, lane_count, {score, position});
    }

  private:
    Score score;
    uint32_t position;

    /* Goes behind equal scores, which came earlier. */
    __device__ void insert(Score new_score, uint32_t new_position) {
        const Score score_before = __shfl_up_sync(ALL_LANES, score, 1);
        const uint32_t position_before = __shfl_up_sync(ALL_LANES, position, 1);
        if (new_score < score) {
            const bool shifts = lane_id() > 0 && new_score < score_before;
            score = shifts ? score_before : new_score;
            position = shifts ? position_before : new_position;
        }
    }

    static __device__ __noinline__ void deliver_lanes(sink_site site, int32_t lane_count, list_entry<Score> own) {
        deliver<Score>(site, lane_count, site.job.keep, [own](int32_t) { return own; });
    }
};

template <typename Metric>
struct distance_writer {
    __device__ void start(const cvp_match_job &) {}

    template <int32_t Items>
    __device__ void offer(sink_site site, const score_batch<typename Metric::Score, Items> &batch) {
#pragma unroll
        for (int32_t i = 0; i < Items; i++)
            if (batch.positions[i] < uint32_t(site.job.train_rows))
                write_distance<Metric>(site.job, site.query, int32_t(batch.positions[i]), batch.scores[i]);
    }

    __device__ void finish(sink_site, int32_t) const {}
};

#endif
