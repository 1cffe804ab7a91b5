/* The epilogue for one or two neighbours without masks. Each lane keeps the two lowest keys that it has seen of each of
 * its queries, with minima and maxima alone, so the time does not depend on the data. */
#ifndef GPU_MATCH_TENSOR_BEST_TWO_CUH
#define GPU_MATCH_TENSOR_BEST_TWO_CUH

#include "gpu/match/tensor/keys.cuh"

template <typename Keys>
class best_two {
  public:
    static constexpr int32_t WARP_QUERIES = Keys::ROW_BYTES <= 128 ? 64 : Keys::ROW_BYTES == 256 ? 32 : 16;
    static constexpr int32_t STEP_ROWS = Keys::ROW_BYTES == 32 ? 32 : 16, UNROLLED_STEPS = 32 / STEP_ROWS;
    static constexpr int32_t RESIDENT_THREADS = Keys::ROW_BYTES == 128 || Keys::ROW_BYTES == 256 ? 384 : 512;
    using Product = product<typename Keys::Instruction, Keys::ROW_BYTES, WARP_QUERIES>;

    static CVP_HOST_DEVICE int32_t warp_vectors(int32_t) {
        return 0;
    }

    /* `first` is the site of the warp's first query. */
    __device__ __forceinline__ best_two(sink_site first, Product &, uint4 *) : first(first) {
#pragma unroll
        for (int32_t i = 0; i < QUERIES; i++)
            pairs[i] = {Keys::END, Keys::END, NO_POSITION, NO_POSITION};
    }

    __device__ __forceinline__ void take(int32_t, const int32_t (&sums)[WARP_QUERIES / 8][STEP_ROWS / 4],
                                         const uint32_t (&terms)[STEP_ROWS / 4]) {
#pragma unroll
        for (int32_t i = 0; i < QUERIES; i++) {
            int32_t keys[STEP_ROWS / 4];
#pragma unroll
            for (int32_t j = 0; j < STEP_ROWS / 4; j++)
                keys[j] = Keys::key(sums[i][j], terms[j]);
            pairs[i].offer(keys);
        }
    }

    __device__ __forceinline__ void end_tile(int32_t position) {
        static_assert(Keys::SPAN % Product::TILE_ROWS == 0, "a tile must lie in one span");
        span_start = position & -Keys::SPAN;
        if (position - span_start == Keys::SPAN - Product::TILE_ROWS)
            end_span();
    }

    __device__ __forceinline__ void finish(Product &warp) {
        end_span();
        /* The four lanes that share four queries merge their pairs, and each writes one query. */
#pragma unroll
        for (int32_t group = 0; group < QUERIES; group += 4) {
            nearest_few<2> own_pair;
#pragma unroll
            for (int32_t i = group; i < (QUERIES < 4 ? QUERIES : group + 4); i++) {
                const uint32_t norm = Keys::query_norm(warp, i);
                nearest_few<2> found;
                found.items[0] = neighbour(pairs[i].best, pairs[i].best_position, norm);
                found.items[1] = neighbour(pairs[i].second, pairs[i].second_position, norm);
                found.merge_lanes();
                if (i % 4 == lane_id() % 4)
                    own_pair = found;
            }
            const int32_t own = group + lane_id() % 4;
            const sink_site site = {first.job, first.lists, first.query + lane_query(own), first.slice};
            if (own < QUERIES && site.query < site.job.queries)
                own_pair.deliver(site);
        }
        merge_if_last<2>(first, WARP_QUERIES);
    }

  private:
    static constexpr int32_t QUERIES = WARP_QUERIES / 8;

    /* A key of an earlier span has the row number 0, so it wins ties, and its position is stored. */
    struct pair {
        int32_t best, second;
        uint32_t best_position, second_position;

        __device__ void offer(const int32_t (&keys)[STEP_ROWS / 4]) {
            const int32_t lowest = lowest_key(best, keys, STEP_ROWS / 4);
            second = min(second, key_after(lowest, best, keys, STEP_ROWS / 4));
            best = lowest;
        }

        __device__ void end_span(int32_t start) {
            const int32_t best_row = best & Keys::ROW_MASK, second_row = second & Keys::ROW_MASK;
            second_position = second_row ? start + second_row - 1 : best_row ? best_position : second_position;
            best_position = best_row ? start + best_row - 1 : best_position;
            best -= best_row;
            second -= second_row;
        }
    };

    const sink_site first;
    pair pairs[QUERIES];
    int32_t span_start = 0;

    __device__ __forceinline__ void end_span() {
#pragma unroll
        for (int32_t i = 0; i < QUERIES; i++)
            pairs[i].end_span(span_start);
    }

    static __device__ ranked neighbour(int32_t key, uint32_t position, uint32_t query_norm) {
        return position == NO_POSITION ? NO_NEIGHBOUR : rank_of(Keys::score(key, query_norm), position);
    }
};

#endif
