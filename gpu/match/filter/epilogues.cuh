/* What the filter's two product passes do with their affinities. */
#ifndef GPU_MATCH_FILTER_EPILOGUES_CUH
#define GPU_MATCH_FILTER_EPILOGUES_CUH

#include "gpu/match/filter/bound.cuh"
#include "gpu/match/filter/passes.h"
#include "gpu/match/images.cuh"
#include "gpu/match/tensor/product.cuh"

/* The train rows that a lane sees in one step. */
constexpr int32_t LANE_ROWS = 8;

/* Bit `LANE_ROWS * i + j` is set if this lane's i-th query may not match its j-th sample row. */
template <int32_t Queries>
__device__ __noinline__ uint64_t masked_samples(const cvp_match_job &job, const cvp_filter &filter, int32_t first_query,
                                                int32_t first_row) {
    static_assert(4 * LANE_ROWS == CVP_SAMPLE_RUN);
    const int32_t last_row = filter.sample.rows - 1;
    const uint32_t run = cvp_sampled_run(filter.order, min(first_row, last_row) / CVP_SAMPLE_RUN);
    uint64_t masked = 0;
#pragma unroll 2
    for (int32_t j = 0; j < LANE_ROWS; j++) {
        const int32_t row = min(first_row + lane_row(j), last_row);
        const mask_column mask(job.images, cvp_sample_position(filter.order, run, row));
#pragma unroll
        for (int32_t i = 0; i < Queries; i++)
            masked |= uint64_t(!mask.allows(min(first_query + lane_query(i), job.queries - 1))) << (LANE_ROWS * i + j);
    }
    return masked;
}

/* A class is the rows of one slice that are equal modulo `Classes`, so each of a query's four lanes owns a quarter of
 * them. */
template <int32_t Queries, int32_t Classes, bool Masked>
struct class_maxima {
    static constexpr int32_t STEP_ROWS = 4 * LANE_ROWS, UNROLLED_STEPS = 1, LANE_CLASSES = Classes / 4;

    const cvp_match_job &job;
    const cvp_filter &filter;
    const int32_t first_query;
    float best[Queries][LANE_CLASSES];

    __device__ void start() {
#pragma unroll
        for (int32_t own = 0; own < Queries * LANE_CLASSES; own++)
            best[own / LANE_CLASSES][own % LANE_CLASSES] = -INFINITY;
    }

    __device__ __forceinline__ void take(int32_t position, float (&sums)[Queries][LANE_ROWS],
                                         const uint32_t (&terms)[LANE_ROWS]) {
        if constexpr (Masked) {
            const uint64_t masked = masked_samples<Queries>(job, filter, first_query, position);
#pragma unroll
            for (int32_t pair = 0; pair < Queries * LANE_ROWS; pair++)
                if (masked >> pair & 1)
                    sums[pair / LANE_ROWS][pair % LANE_ROWS] = -INFINITY;
        }
#pragma unroll
        for (int32_t pair = 0; pair < Queries * LANE_ROWS; pair++) {
            const int32_t i = pair / LANE_ROWS, j = pair % LANE_ROWS;
            best[i][j % LANE_CLASSES] = fmaxf(best[i][j % LANE_CLASSES], sums[i][j] + __uint_as_float(terms[j]));
        }
    }

    __device__ void end_tile(int32_t) const {}

    __device__ void finish(int32_t slice) const {
#pragma unroll
        for (int32_t i = 0; i < Queries; i++) {
            const int64_t query = first_query + lane_query(i);
            const int64_t at = query * filter.classes + slice * Classes;
#pragma unroll
            for (int32_t j = 0; j < LANE_CLASSES; j += 2)
                if (query < job.queries)
                    *reinterpret_cast<float2 *>(filter.class_best + at + lane_row(j)) = {best[i][j], best[i][j + 1]};
        }
    }
};

/* Some hits of one query, with room for them in its list. Bit j stands for a lane's j-th row from `first_position`. */
class new_hits {
  public:
    __device__ new_hits(const cvp_match_job &job, const cvp_filter &filter, int32_t query, int32_t first_position,
                        uint32_t reaching)
        : query(query), first_position(first_position), hits(reaching) {
        for (uint32_t unchecked = job.images.masked ? hits : 0; unchecked; unchecked &= unchecked - 1) {
            const int32_t j = __ffs(unchecked) - 1;
            if (!mask_column(job.images, position_of(j)).allows(query))
                hits ^= 1u << j;
        }
        if (hits)
            first_slot = atomicAdd(filter.hit_counts + query, uint32_t(__popc(hits)));
    }

    /* False if the list is too short. */
    template <typename Reader>
    __device__ bool store(const cvp_filter &filter, Reader affinity) const {
        if (first_slot + __popc(hits) > uint32_t(filter.capacity))
            return false;
        cvp_hit *to = filter.hits + int64_t(query) * filter.capacity + first_slot;
        for (uint32_t left = hits; left; left &= left - 1) {
            const int32_t j = __ffs(left) - 1;
            *to++ = {affinity(j), uint32_t(position_of(j))};
        }
        return true;
    }

  private:
    int32_t query, first_position;
    uint32_t hits, first_slot = 0;

    __device__ int32_t position_of(int32_t j) const {
        return first_position + lane_row(j) - lane_row(0);
    }
};

/* Hits wait here, so that a warp waits for masks and atomics once for many of them. An entry is one lane's affinities
 * for one query in one step, of which at least one is a hit. */
struct hit_queue {
    struct alignas(16) origin {
        int32_t warp_query, position;
        float threshold;
    };

    float4 affinities[2][WARP];
    origin origins[WARP];

    /* A lane takes an entry. Returns a bit for each of the warp's queries whose list it found too short. */
    __device__ __noinline__ uint64_t drain(const cvp_match_job &job, const cvp_filter &filter, int32_t first_query,
                                           int32_t size) const {
        __syncwarp();
        uint64_t overflowed = 0;
        if (lane_id() < size) {
            const origin from = origins[lane_id()];
            if (!append(job, filter, first_query + from.warp_query, from))
                overflowed = uint64_t(1) << from.warp_query;
        }
        __syncwarp();
        return warp_or(overflowed);
    }

  private:
    __device__ float affinity(int32_t j) const {
        return (&affinities[j / 4][lane_id()].x)[j % 4];
    }

    __device__ bool append(const cvp_match_job &job, const cvp_filter &filter, int32_t query, origin from) const {
        uint32_t hits = 0;
#pragma unroll
        for (int32_t j = 0; j < LANE_ROWS; j++)
            hits |= uint32_t(affinity(j) >= from.threshold) << j;
        const new_hits taken(job, filter, query, from.position, hits);
        return taken.store(filter, [this](int32_t j) { return affinity(j); });
    }
};

template <int32_t Queries>
struct hit_collector {
    static constexpr int32_t STEP_ROWS = 4 * LANE_ROWS, UNROLLED_STEPS = 1;

    const cvp_match_job &job;
    const cvp_filter &filter;
    const int32_t first_query;
    hit_queue &queue;
    int32_t queued;
    float thresholds[Queries];

    /* Returns whether any of this lane's queries can have hits. */
    __device__ bool start() {
        bool wanted = false;
#pragma unroll
        for (int32_t i = 0; i < Queries; i++) {
            const int32_t query = first_query + lane_query(i);
            thresholds[i] = query < job.queries ? filter.thresholds[query] : GIVEN_UP;
            wanted |= thresholds[i] != GIVEN_UP;
        }
        return wanted;
    }

    __device__ __forceinline__ void take(int32_t position, float (&sums)[Queries][LANE_ROWS],
                                         const uint32_t (&terms)[LANE_ROWS]) {
        uint32_t hit_lanes[Queries];
#pragma unroll
        for (int32_t i = 0; i < Queries; i++) {
            float best = -INFINITY;
#pragma unroll
            for (int32_t j = 0; j < LANE_ROWS; j++) {
                sums[i][j] += __uint_as_float(terms[j]);
                best = j == 0 ? sums[i][j] : fmaxf(best, sums[i][j]);
            }
            hit_lanes[i] = __ballot_sync(ALL_LANES, best >= thresholds[i]);
        }
        uint64_t overflowed = 0;
#pragma unroll
        for (int32_t i = 0; i < Queries; i++) {
            if (__builtin_expect(!hit_lanes[i], 1))
                continue;
            if (queued + __popc(hit_lanes[i]) > WARP)
                overflowed |= drain();
            if (hit_lanes[i] >> lane_id() & 1) {
                const int32_t slot = queued + __popc(hit_lanes[i] & ((1u << lane_id()) - 1));
                queue.affinities[0][slot] = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
                queue.affinities[1][slot] = {sums[i][4], sums[i][5], sums[i][6], sums[i][7]};
                queue.origins[slot] = {lane_query(i), position + lane_row(0), thresholds[i]};
            }
            queued += __popc(hit_lanes[i]);
        }
        if (__builtin_expect(overflowed != 0, 0)) {
#pragma unroll
            for (int32_t i = 0; i < Queries; i++)
                thresholds[i] = overflowed >> lane_query(i) & 1 ? GIVEN_UP : thresholds[i];
        }
    }

    __device__ void end_tile(int32_t) const {}

    __device__ uint64_t drain() {
        const uint64_t overflowed = queue.drain(job, filter, first_query, queued);
        queued = 0;
        return overflowed;
    }
};

#endif
