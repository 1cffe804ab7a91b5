/* What a search does for one pair, in either direction. A block's pair is blockIdx.y. */
#ifndef GPU_PAIRS_TASK_CUH
#define GPU_PAIRS_TASK_CUH

#include "gpu/match/tensor/product.cuh"
#include "gpu/pairs/job.h"

__device__ inline int64_t first_term(const cvp_pair_side &image) {
    return int64_t(image.first_tile) * CVP_TILE_ROWS;
}

/* For a kernel whose blocks stride through image blockIdx.y, `block_rows` at a time. */
inline dim3 grid_of_images(const cvp_image_sides &sides, int32_t block_rows) {
    constexpr int32_t MOST_BLOCKS = 1024;
    int64_t most_rows = 0;
    for (int32_t i = 0; i < sides.count; i++)
        most_rows = cvp_max(most_rows, sides.images[i].rows);
    return dim3(uint32_t(cvp_min(cvp_ceil_div(most_rows, block_rows), MOST_BLOCKS)), sides.count);
}

/* A seeker is a row that seeks its nearest. `rows` are those of all images, packed or rounded. */
struct search_task {
    cvp_pair_side from, among;
    int32_t count;                   /* of the seekers */
    const int32_t *claimed;          /* the row of each place; NULL if every row has its own */
    const int32_t *places = nullptr; /* of the seekers; NULL for all */

    __device__ search_task(const cvp_pairs_batch &batch, bool backward) {
        const cvp_pair_sides &pair = batch.pairs[blockIdx.y];
        from = backward ? pair.train : pair.query;
        among = backward ? pair.query : pair.train;
        count = backward ? batch.job.claim_counts[blockIdx.y] : from.rows;
        claimed = backward ? batch.job.claimed + from.first_slot : nullptr;
    }

    __device__ void narrow_to_left_over(const cvp_pairs_job &job) {
        count = job.filter.left_over_counts[blockIdx.y];
        places = job.filter.left_over + from.first_slot;
    }

    /* Among the results. Beyond the count, the last seeker stands in. */
    __device__ int32_t place(int32_t number) const {
        const int32_t existing = min(number, count - 1);
        return places ? places[existing] : existing;
    }

    /* In its image. */
    __device__ int32_t seeker_row(int32_t number) const {
        return claimed ? claimed[place(number)] : place(number);
    }

    __device__ const uint8_t *seeker(cvp_input_rows rows, int32_t number) const {
        return rows.data + (from.first_row + seeker_row(number)) * rows.pitch;
    }

    __device__ cvp_input_rows candidates(cvp_input_rows rows) const {
        return {rows.data + among.first_row * rows.pitch, rows.pitch};
    }

    __device__ cvp_nearest_two *results(const cvp_pairs_job &job) const {
        return job.nearest + from.first_slot;
    }

    /* Gives a warp the seekers from `first` on, filled with zeros up to the product's `RowBytes`. */
    template <int32_t RowBytes, typename Product>
    __device__ __forceinline__ void load_seekers(Product &warp, cvp_input_rows rows, int32_t row_bytes,
                                                 int32_t first) const {
#pragma unroll
        for (int32_t i = 0; i < Product::LANE_QUERIES; i++) {
            const uint32_t *words = reinterpret_cast<const uint32_t *>(seeker(rows, first + lane_query(i)));
#pragma unroll
            for (int32_t vector = 0; vector < RowBytes / CVP_VECTOR_BYTES; vector++) {
                const bool exists = vector * CVP_VECTOR_BYTES < row_bytes;
                warp.query_word(i, vector) = exists ? words[4 * vector + lane_id() % 4] : 0;
            }
        }
    }

    /* Runs the product over all candidates. */
    template <typename Product, typename Term, typename Epilogue>
    __device__ __forceinline__ void multiply(const Product &warp, uint4 *shared, cvp_input_rows rows, int32_t row_bytes,
                                             const Term *terms, Epilogue &epilogue) const {
        warp.run(shared, {candidates(rows), among.rows, row_bytes}, terms + first_term(among), 0, among.rows, epilogue);
    }
};

#endif
