/* The sums of sampling=area along a row or down a column of a window: 21 cells, whose edges may cut through a value. */
#ifndef GPU_SURF_PATCH_CELLS_CUH
#define GPU_SURF_PATCH_CELLS_CUH

#include "gpu/surf/describe_common.cuh"

namespace {

constexpr int32_t BATCH = 4; /* values that are added together, from a multiple of this on */

/* Each value's weight in its cell, and in the next cell if its own ends there. Otherwise that is negative. */
struct alignas(16) batch_weights {
    float own[BATCH], next[BATCH];
};

/* The batches in which some cell ends, in order. In all others every value has the whole weight. */
struct cell_ends {
    batch_weights weights[SIDE];
    int32_t places[SIDE + 1];
};

/* The batch in which a cell ends: its first value, its entry in cell_ends, and the first cell that ends in it. */
struct cell_end {
    int32_t place, entry, first_cell;
};

/* By a whole warp, in which lane p gets the end of cell p. `weight_of` takes the share of a value, in 1 / SIDE. */
template <typename Weight>
__device__ cell_end list_cell_ends(int32_t side, Weight weight_of, cell_ends &ends) {
    const int32_t cell = lane_id();
    const uint32_t edge = side * (cell + 1), last_value = (edge - 1) / SIDE, share = edge - last_value * SIDE;
    const int32_t place = cell < SIDE ? last_value / BATCH * BATCH : INT32_MAX;
    const int32_t place_before = __shfl_up_sync(ALL_LANES, place, 1);
    const bool opens_entry = cell == 0 || place != place_before;
    const uint32_t openers = __ballot_sync(ALL_LANES, opens_entry) & ALL_LANES >> (WARP - 1 - cell);
    const int32_t entry = __popc(openers) - 1;
    const float whole = weight_of(SIDE);
    if (opens_entry)
        ends.places[entry] = place;
    if (opens_entry && cell < SIDE)
        ends.weights[entry] = {{whole, whole, whole, whole}, {-1, -1, -1, -1}};
    __syncwarp();
    if (cell < SIDE) {
        ends.weights[entry].own[last_value % BATCH] = weight_of(share);
        ends.weights[entry].next[last_value % BATCH] = weight_of(SIDE - share);
    }
    __syncwarp();
    return {place, entry, WARP - 1 - __clz(openers)};
}

struct weighted_sum {
    float total;

    __device__ void add(float value, float weight) {
        total = __fadd_rn(total, __fmul_rn(value, weight));
    }

    __device__ void restart(float value, float weight) {
        total = __fmul_rn(value, weight);
    }
};

/* Of subnormal values, in cells that share none. It may exceed 2^24. */
struct whole_sum {
    uint32_t total;

    __device__ void add(float value, float) {
        total += __float_as_uint(value);
    }

    __device__ void restart(float, float) {
        total = 0;
    }
};

/* One lane's way through the cells. All lanes are at the same place, so they take the same branches. */
template <typename Sum>
class cell_sums {
  public:
    __device__ cell_sums(const cell_ends &ends, int32_t first_entry, float whole_weight)
        : next_weights(ends.weights + first_entry), next_place(ends.places + first_entry), end_place(*next_place),
          whole(whole_weight) {}

    /* Adds the batch at `place`, and calls `finish` with the total of each cell that ends in it. */
    template <typename Finish>
    __device__ void add(int32_t place, const float (&values)[BATCH], Finish finish) {
        if (place != end_place) {
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++)
                sum.add(values[i], whole);
            return;
        }
        const batch_weights weights = *next_weights++;
        end_place = *++next_place;
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            sum.add(values[i], weights.own[i]);
            if (weights.next[i] >= 0) {
                finish(sum.total);
                sum.restart(values[i], weights.next[i]);
            }
        }
    }

  private:
    const batch_weights *next_weights;
    const int32_t *next_place;
    int32_t end_place;
    float whole;
    Sum sum = {};
};

} // namespace

#endif
