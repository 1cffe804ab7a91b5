/* The warpgroups' epilogue for a few neighbours without masks. Each lane keeps the lowest keys that it has seen of each
 * of its queries. A key is |t| - 2 q.t, above the row's number among those that its lane sees of the tile. The
 * distances of long rows of bytes leave no bits for that number. */
#ifndef GPU_MATCH_TENSOR_BEST_OF_TILES_CUH
#define GPU_MATCH_TENSOR_BEST_OF_TILES_CUH

#include "gpu/match/tensor/keys.cuh"
#include "gpu/match/tensor/panels.cuh"

constexpr int32_t NUMBER_BITS = 5, NO_KEY = INT32_MAX;
static_assert(1 << NUMBER_BITS == TILE_LANE_ROWS);

__device__ inline int32_t tile_term(uint32_t norm, int64_t row, int32_t number_bits) {
    return int32_t(norm << number_bits) + (number_bits > 0 ? int32_t(row % CVP_TILE_ROWS / 8 * 2 + row % 2) : 0);
}

/* A lane always finds a tile's `Eager` lowest keys, and the further ones only if they can enter a list. */
template <int32_t Count, int32_t NumberBits, int32_t Eager>
class best_of_tiles {
  public:
    /* `first` is the site of the warp's first query. */
    __device__ best_of_tiles(sink_site first, const int32_t *query_terms) : first(first), query_terms(query_terms) {}

    __device__ void start() const {}

    __device__ __forceinline__ void take_tile(int32_t position, int32_t (&tile)[GROUP_SUMS], tile_terms terms) {
        /* Keys take the places of their sums before any is ranked, which frees the terms' registers. */
#pragma unroll
        for (int32_t j = 0; j < TILE_LANE_ROWS; j++) {
#pragma unroll
            for (int32_t i = 0; i < TILE_LANE_QUERIES; i++)
                tile[tile_sum(i, j)] = int32_t(terms[j] - (uint32_t(tile[tile_sum(i, j)]) << (NumberBits + 1)));
        }
        integer_group_product::pin(tile);
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++) {
            int32_t keys[TILE_LANE_ROWS];
#pragma unroll
            for (int32_t j = 0; j < TILE_LANE_ROWS; j++)
                keys[j] = tile[tile_sum(i, j)];
            if constexpr (NumberBits > 0)
                take_lowest(lists[i], keys, position);
            else
                take_each(lists[i], keys, position);
        }
    }

    __device__ void finish() const {
#pragma unroll
        for (int32_t i = 0; i < TILE_LANE_QUERIES; i++) {
            const sink_site site = {first.job, first.lists, first.query + lane_query(i), first.slice};
            nearest_few<Count> nearest;
#pragma unroll
            for (int32_t place = 0; place < Count; place++)
                nearest.items[place] = lists[i][place].neighbour(query_terms[site.query]);
            nearest.merge_lanes();
            if (lane_id() % 4 == 0 && site.query < site.job.queries)
                nearest.deliver(site);
        }
        merge_if_last<Count>(first, panel_product::WARP_QUERIES);
    }

  private:
    static constexpr int32_t NUMBER_MASK = (1 << NumberBits) - 1, LAST = TILE_LANE_ROWS - 1;

    /* A key, and the position from which its number counts. */
    struct placed_key {
        int32_t key = NO_KEY, position = 0;

        /* Of equal distances the earlier row wins. */
        __device__ bool yields_to(int32_t later_key) const {
            return (later_key | NUMBER_MASK) < key;
        }

        __device__ ranked neighbour(int32_t query_term) const {
            const uint32_t score = uint32_t(key >> NumberBits) + uint32_t(query_term >> NumberBits);
            return key == NO_KEY ? NO_NEIGHBOUR : rank_of(score, position + lane_row(key & NUMBER_MASK));
        }
    };

    const sink_site first;
    const int32_t *const query_terms;
    placed_key lists[TILE_LANE_QUERIES][Count];

    /* The list's first `passed` keys are known to be lower. */
    static __device__ __forceinline__ void insert(placed_key (&list)[Count], placed_key later, int32_t passed) {
#pragma unroll
        for (int32_t place = Count - 1; place >= passed; place--) {
            const bool shifts = place > passed && list[place - 1].yields_to(later.key);
            const placed_key unshifted = list[place].yields_to(later.key) ? later : list[place];
            list[place] = shifts ? list[place - 1] : unshifted;
        }
    }

    /* A tile's next key can only enter behind the one before it, which is rare once the lists are warm. */
    static __device__ __forceinline__ void take_lowest(placed_key (&list)[Count], const int32_t *keys,
                                                       int32_t position) {
        int32_t key = lowest_key(keys[LAST], keys, LAST);
#pragma unroll
        for (int32_t taken = 0; taken < Count; taken++) {
            const bool leaves_room = list[Count - 2].yields_to(key);
            insert(list, {key, position}, taken);
            if (taken == Count - 1 || (taken >= Eager - 1 && !__any_sync(ALL_LANES, leaves_room)))
                break;
            key = taken > 0 && key == NO_KEY ? NO_KEY : key_after(key, keys[LAST], keys, LAST);
        }
    }

    static __device__ __forceinline__ void take_each(placed_key (&list)[Count], const int32_t *keys, int32_t position) {
#pragma unroll
        for (int32_t j = 0; j < TILE_LANE_ROWS; j++)
            insert(list, {keys[j], position + lane_row(j) - lane_row(0)}, 0);
    }
};

#endif
