/* What a search does for one pair, in either direction. A block's pair is blockIdx.y. */
#ifndef GPU_PAIRS_TASK_CUH
#define GPU_PAIRS_TASK_CUH

#include "gpu/pairs/job.h"

struct search_task {
    cvp_pair_side from, among;
    int32_t count;          /* of the rows that seek their nearest */
    const int32_t *claimed; /* which those are; NULL for all */

    __device__ search_task(const cvp_pairs_batch &batch, bool backward) {
        const cvp_pair_sides &pair = batch.pairs[blockIdx.y];
        from = backward ? pair.train : pair.query;
        among = backward ? pair.query : pair.train;
        count = backward ? batch.job.claim_counts[blockIdx.y] : from.rows;
        claimed = backward ? batch.job.claimed + from.first_slot : nullptr;
    }

    /* Beyond the count, the last one stands in. */
    __device__ const uint8_t *seeker(const cvp_pairs_job &job, int32_t number) const {
        const int32_t place = min(number, count - 1);
        return job.rows.data + (from.first_row + (claimed ? claimed[place] : place)) * job.rows.pitch;
    }

    __device__ cvp_input_rows candidates(const cvp_pairs_job &job) const {
        return {job.rows.data + among.first_row * job.rows.pitch, job.rows.pitch};
    }

    __device__ cvp_nearest_two *results(const cvp_pairs_job &job) const {
        return job.nearest + from.first_slot;
    }
};

#endif
