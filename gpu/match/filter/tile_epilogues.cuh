/* What the filter's two passes do with a warpgroup's whole tile. A warp has few others to hide behind, so the usual
 * path has no branch. */
#ifndef GPU_MATCH_FILTER_TILE_EPILOGUES_CUH
#define GPU_MATCH_FILTER_TILE_EPILOGUES_CUH

#include "gpu/match/filter/epilogues.cuh"
#include "gpu/match/tensor/panels.cuh"
#include "gpu/runtime/chain.cuh"

template <int32_t Classes, bool Masked>
struct tile_maxima {
    class_maxima<TILE_LANE_QUERIES, Classes, Masked> maxima;
    int32_t slice;

    __device__ void start() {
        maxima.start();
    }

    template <typename Sum>
    __device__ __forceinline__ void take_tile(int32_t position, const Sum (&tile)[GROUP_SUMS], tile_terms terms) {
#pragma unroll
        for (int32_t first = 0; first < TILE_LANE_ROWS; first += LANE_ROWS) {
            float sums[TILE_LANE_QUERIES][LANE_ROWS];
            uint32_t step_terms[LANE_ROWS];
#pragma unroll
            for (int32_t j = 0; j < LANE_ROWS; j++) {
                step_terms[j] = terms[first + j];
                sums[0][j] = float(tile[tile_sum(0, first + j)]);
                sums[1][j] = float(tile[tile_sum(1, first + j)]);
            }
            maxima.take(position + 4 * first, sums, step_terms);
        }
    }

    __device__ void finish() const {
        maxima.finish(slice);
    }
};

/* An entry is a lane's affinities of both its queries with four rows, of which at least one is a hit. */
struct tile_queue {
    static constexpr int32_t ENTRY_ROWS = 4;

    float4 affinities[2][WARP];
    uint32_t origins[WARP]; /* the lane, plus twice the position of the rows' first */

    __device__ float affinity(int32_t i, int32_t j) const {
        return (&affinities[j / 2][lane_id()].x)[tile_sum(i, j % 2)];
    }
};

class tile_collector {
  public:
    __device__ tile_collector(const cvp_match_job &job, const cvp_filter &filter, int32_t first_query,
                              tile_queue &queue)
        : job(job), filter(filter), first_query(first_query), queue(queue) {}

    /* The rows are on their way meanwhile: they were complete before the thresholds' kernel let this one start. */
    __device__ void start() {
        join_chain();
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++) {
            const int32_t query = first_query + lane_query(i);
            thresholds[i] = query < job.queries ? filter.thresholds[query] : GIVEN_UP;
        }
    }

    /* If the queue is too short for the tile's entries, they are gone through again for each further queue of them. */
    template <typename Sum>
    __device__ __forceinline__ void take_tile(int32_t position, Sum (&tile)[GROUP_SUMS], tile_terms terms) {
#pragma unroll
        for (int32_t j = 0; j < TILE_LANE_ROWS; j++) {
#pragma unroll
            for (int32_t i = 0; i < TILE_LANE_QUERIES; i++)
                store_float(tile[tile_sum(i, j)], float(tile[tile_sum(i, j)]) + __uint_as_float(terms[j]));
        }
        uint32_t overflowed = 0;
#pragma unroll 1
        for (int32_t first_slot = queued;; first_slot -= WARP) {
            queued = enqueue(position, tile, first_slot);
            if (queued < NEARLY_FULL)
                break;
            overflowed |= drain(min(queued, WARP));
            if (queued <= WARP) {
                queued = 0;
                break;
            }
        }
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++)
            thresholds[i] = overflowed >> lane_query(i) & 1 ? GIVEN_UP : thresholds[i];
    }

    __device__ void finish() const {
        drain(queued);
    }

  private:
    static constexpr int32_t NEARLY_FULL = 26;

    const cvp_match_job &job;
    const cvp_filter &filter;
    const int32_t first_query;
    tile_queue &queue;
    int32_t queued = 0;
    float thresholds[TILE_LANE_QUERIES];

    /* An affinity takes the place of its sum, whatever the type, since no registers are to spare. */
    static __device__ void store_float(float &place, float value) {
        place = value;
    }

    static __device__ void store_float(int32_t &place, float value) {
        place = __float_as_int(value);
    }

    static __device__ float load_float(float place) {
        return place;
    }

    static __device__ float load_float(int32_t place) {
        return __int_as_float(place);
    }

    /* Numbers the tile's entries from `slot` on, and stores those whose numbers are in the queue. Returns the next. */
    template <typename Sum>
    __device__ __forceinline__ int32_t enqueue(int32_t position, const Sum (&tile)[GROUP_SUMS], int32_t slot) const {
        const uint32_t earlier_lanes = (1u << lane_id()) - 1;
#pragma unroll
        for (int32_t first = 0; first < TILE_LANE_ROWS; first += tile_queue::ENTRY_ROWS) {
            const auto at = [&](int32_t i, int32_t j) { return load_float(tile[tile_sum(i, first + j)]); };
            const auto reaches = [&](int32_t i) {
                return fmaxf(fmaxf(at(i, 0), at(i, 1)), fmaxf(at(i, 2), at(i, 3))) >= thresholds[i];
            };
            const bool has_hit = reaches(0) | reaches(1);
            const uint32_t lanes = __ballot_sync(ALL_LANES, has_hit), own = slot + __popc(lanes & earlier_lanes);
            if (has_hit && own < WARP) {
                queue.affinities[0][own] = {at(0, 0), at(0, 1), at(1, 0), at(1, 1)};
                queue.affinities[1][own] = {at(0, 2), at(0, 3), at(1, 2), at(1, 3)};
                queue.origins[own] = 2 * uint32_t(position + 4 * first) + lane_id();
            }
            slot += __popc(lanes);
        }
        return slot;
    }

    /* A lane takes an entry. Returns a bit for each of the warp's queries whose list it found too short. */
    __device__ __forceinline__ uint32_t drain(int32_t size) const {
        __syncwarp();
        const uint32_t origin = lane_id() < size ? queue.origins[lane_id()] : 0, lane = origin % WARP;
        const auto take = [&](int32_t i) {
            const float threshold = __shfl_sync(ALL_LANES, thresholds[i], lane);
            uint32_t reaching = 0;
#pragma unroll
            for (int32_t j = 0; j < tile_queue::ENTRY_ROWS; j++)
                reaching |= uint32_t(lane_id() < size && queue.affinity(i, j) >= threshold) << j;
            return new_hits(job, filter, first_query + 8 * i + lane / 4, (origin - lane) / 2 + lane % 4 * 2, reaching);
        };
        const new_hits taken[TILE_LANE_QUERIES] = {take(0), take(1)};
        uint32_t overflowed = 0;
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++)
            if (!taken[i].store(filter, [&](int32_t j) { return queue.affinity(i, j); }))
                overflowed |= 1u << (8 * i + lane / 4);
        __syncwarp();
        return warp_or(overflowed);
    }
};

#endif
