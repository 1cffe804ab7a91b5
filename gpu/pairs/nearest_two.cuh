/* How the searches by direct sums rank their scores, and the ratio test on what any search reports. */
#ifndef GPU_PAIRS_NEAREST_TWO_CUH
#define GPU_PAIRS_NEAREST_TWO_CUH

#include "gpu/common/warp.cuh"
#include "gpu/match/output.cuh"
#include "gpu/pairs/job.h"

template <typename Score>
struct lowest_two {
    Score best = NO_SCORE<Score>, second = NO_SCORE<Score>;
    uint32_t row = NO_POSITION;

    /* Of equal scores, the first one stays. */
    __device__ void offer(Score score, uint32_t its_row) {
        second = min(second, max(best, score));
        row = score < best ? its_row : row;
        best = min(best, score);
    }

    __device__ lowest_two of_all_lanes() const {
        lowest_two all;
        all.best = warp_min(best);
        all.row = warp_min(best == all.best ? row : NO_POSITION);
        all.second = warp_min(row == all.row ? second : best);
        return all;
    }
};

template <typename Metric>
__device__ cvp_nearest_two as_reported(lowest_two<typename Metric::Score> found, uint64_t cutoff) {
    const auto distance = [](uint64_t score) { return cvp_reported_distance(Metric::id, score); };
    return {{found.best < cutoff ? int32_t(found.row) : -1, found.second < cutoff ? 0 : -1},
            {distance(found.best), distance(found.second)}};
}

__device__ inline bool passes_ratio(const cvp_nearest_two &found, double ratio) {
    return ratio >= 1 || (found.row[1] >= 0 && double(found.distance[0]) < ratio * double(found.distance[1]));
}

#endif
