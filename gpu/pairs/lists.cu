/* From each row's nearest two to the compact list of matches. A block takes one pair, and walks its rows in order. */
#include "gpu/pairs/nearest_two.cuh"

namespace {

constexpr int32_t WARPS = 16, THREADS = WARPS * WARP;
constexpr int32_t MOST_FILLING_BLOCKS = 1024;

struct tally {
    int64_t before, all; /* of the warps before this one, and of the block */
};

/* From all threads, each with its warp's amount. */
__device__ tally tally_warps(int64_t amount) {
    __shared__ int64_t amounts[WARPS];
    const int32_t own = threadIdx.x / WARP;
    __syncthreads(); /* the last tally has been read */
    if (lane_id() == 0)
        amounts[own] = amount;
    __syncthreads();
    tally found = {0, 0};
#pragma unroll
    for (int32_t warp = 0; warp < WARPS; warp++) {
        found.before += warp < own ? amounts[warp] : 0;
        found.all += amounts[warp];
    }
    return found;
}

/* Calls take(row, place) for the rows that are chosen, with their places in order, and returns how many those are. */
template <typename Choose, typename Take>
__device__ int32_t compact(int32_t rows, Choose is_chosen, Take take) {
    int32_t count = 0;
    for (int32_t first = 0; first < rows; first += THREADS) {
        const int32_t row = first + threadIdx.x;
        const bool chosen = row < rows && is_chosen(row);
        const uint32_t lanes = __ballot_sync(ALL_LANES, chosen), lower_lanes = (1u << lane_id()) - 1;
        const tally counted = tally_warps(__popc(lanes));
        if (chosen)
            take(row, count + int32_t(counted.before) + __popc(lanes & lower_lanes));
        count += int32_t(counted.all);
    }
    return count;
}

template <typename Value>
__device__ Value &row_of(const cvp_output_rows &output, int64_t row) {
    return *reinterpret_cast<Value *>(output.data + row * output.pitch);
}

/* The block's pair. */
struct pair_lists {
    const cvp_pairs_job &job;
    const cvp_pair_sides &sides;

    __device__ explicit pair_lists(const cvp_pairs_batch &batch) : job(batch.job), sides(batch.pairs[blockIdx.x]) {}

    __device__ cvp_nearest_two ahead(int32_t query) const {
        return (job.nearest + sides.query.first_slot)[query];
    }

    __device__ bool claims(const cvp_nearest_two &found) const {
        return found.row[0] >= 0 && double(found.distance[0]) <= job.max_distance && passes_ratio(found, job.ratio);
    }

    __device__ bool is_match(int32_t query) const {
        const cvp_nearest_two found = ahead(query);
        if (!claims(found) || job.way_back == CVP_NO_WAY_BACK)
            return claims(found);
        const int64_t first_slot = sides.train.first_slot;
        if (job.way_back == CVP_SAME_SEARCH)
            return uint32_t(job.nearest_query[first_slot + found.row[0]]) == uint32_t(query);
        const cvp_nearest_two back = job.nearest[first_slot + job.places[first_slot + found.row[0]]];
        return back.row[0] == query && passes_ratio(back, job.ratio_back);
    }
};

/* Many queries may claim one row, which is listed once. `places` first holds the marks. */
__global__ void __launch_bounds__(THREADS) list_claims(const __grid_constant__ cvp_pairs_batch batch) {
    const pair_lists pair(batch);
    const cvp_pair_side train = pair.sides.train;
    int32_t *places = pair.job.places + train.first_slot, *claimed = pair.job.claimed + train.first_slot;
    for (int32_t row = threadIdx.x; row < train.rows; row += THREADS)
        places[row] = 0;
    __syncthreads();
    for (int32_t query = threadIdx.x; query < pair.sides.query.rows; query += THREADS) {
        const cvp_nearest_two found = pair.ahead(query);
        if (pair.claims(found))
            places[found.row[0]] = 1;
    }
    __syncthreads();
    const auto is_marked = [&](int32_t row) { return places[row] != 0; };
    const int32_t count = compact(train.rows, is_marked, [&](int32_t row, int32_t place) {
        claimed[place] = row;
        places[row] = place;
    });
    if (threadIdx.x == 0)
        pair.job.claim_counts[blockIdx.x] = count;
}

__global__ void __launch_bounds__(THREADS) count_matches(const __grid_constant__ cvp_pairs_batch batch) {
    const pair_lists pair(batch);
    int32_t own = 0;
    for (int32_t query = threadIdx.x; query < pair.sides.query.rows; query += THREADS)
        own += pair.is_match(query);
    const int64_t count = tally_warps(lanes_sum(own)).all;
    if (threadIdx.x == 0)
        row_of<int32_t>(pair.job.counts, batch.first_pair + blockIdx.x) = int32_t(count);
}

__global__ void __launch_bounds__(THREADS) write_matches(const __grid_constant__ cvp_pairs_batch batch) {
    static_assert(CVP_BATCH_PAIRS <= THREADS, "a thread reads the count of one earlier pair");
    const pair_lists pair(batch);
    const cvp_pairs_job &job = batch.job;
    const int64_t earlier = threadIdx.x < blockIdx.x ? row_of<int32_t>(job.counts, batch.first_pair + threadIdx.x) : 0;
    const int64_t first = *batch.total_before + tally_warps(lanes_sum(earlier)).all;
    const auto is_match = [&](int32_t query) { return pair.is_match(query); };
    const int32_t count = compact(pair.sides.query.rows, is_match, [&](int32_t query, int32_t place) {
        if (first + place >= job.capacity)
            return;
        const cvp_nearest_two found = pair.ahead(query);
        row_of<cvp_pair_match>(job.matches, first + place) = {batch.first_pair + int32_t(blockIdx.x), query,
                                                              found.row[0]};
        row_of<float>(job.distance, first + place) = found.distance[0];
    });
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1)
        *batch.total_after = first + count;
}

__global__ void write_unfilled(const __grid_constant__ cvp_pairs_job job, const int64_t *total) {
    const int64_t stride = int64_t(gridDim.x) * THREADS;
    for (int64_t row = *total + blockIdx.x * THREADS + threadIdx.x; row < job.capacity; row += stride) {
        row_of<cvp_pair_match>(job.matches, row) = {-1, -1, -1};
        row_of<float>(job.distance, row) = INFINITY;
    }
}

} // namespace

void cvp_launch_claims(cudaStream_t stream, const cvp_pairs_batch *batch) {
    list_claims<<<batch->count, THREADS, 0, stream>>>(*batch);
}

void cvp_launch_matches(cudaStream_t stream, const cvp_pairs_batch *batch) {
    count_matches<<<batch->count, THREADS, 0, stream>>>(*batch);
    write_matches<<<batch->count, THREADS, 0, stream>>>(*batch);
}

void cvp_launch_unfilled(cudaStream_t stream, const cvp_pairs_job *job, const int64_t *total) {
    const int64_t blocks = cvp_min(cvp_ceil_div(job->capacity, THREADS), MOST_FILLING_BLOCKS);
    if (blocks > 0)
        write_unfilled<<<uint32_t(blocks), THREADS, 0, stream>>>(*job, total);
}
