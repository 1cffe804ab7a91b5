/* The search for Hamming and 8-bit L2 on the matrix units: knn's product and its epilogue for two neighbours, with a
 * pair of images for each row of the grid. Each image's terms are made once.
 *
 * That epilogue takes longer than the product, so ranking the columns too would nearly double the time. The way back is
 * a second search instead, for the few train rows that are still claimed after the ratio test. */
#include "gpu/match/tensor/best_two.cuh"
#include "gpu/pairs/task.cuh"
#include "gpu/pairs/variants.h"

namespace {

/* A block takes a tile at a time, and a thread a row of it. */
template <typename Keys>
__global__ void make_pair_terms(const __grid_constant__ cvp_image_sides sides, cvp_input_rows rows, int32_t row_bytes,
                                int32_t *terms) {
    const cvp_pair_side image = sides.images[blockIdx.y];
    for (int32_t first = blockIdx.x * CVP_TILE_ROWS; first < image.rows; first += gridDim.x * CVP_TILE_ROWS) {
        const int32_t row = first + threadIdx.x;
        uint32_t norm = 0;
        for (int32_t offset = 0; offset < row_bytes && row < image.rows; offset += CVP_VECTOR_BYTES) {
            const uint8_t *from = rows.data + (image.first_row + row) * rows.pitch + offset;
            const uint4 words = *reinterpret_cast<const uint4 *>(from);
            norm += Keys::norm(words.x) + Keys::norm(words.y) + Keys::norm(words.z) + Keys::norm(words.w);
        }
        terms[first_term(image) + row] = row < image.rows ? Keys::term(norm, row) : INT32_MAX;
    }
}

/* As much of a call of knn as the epilogue reads. */
__device__ __forceinline__ cvp_match_job as_knn(const cvp_pairs_job &job, const search_task &task) {
    cvp_nearest_two *results = task.results(job);
    cvp_match_job knn = {};
    knn.metric = job.metric;
    knn.queries = task.count;
    knn.cutoff = job.cutoff;
    knn.slots = knn.keep = 2;
    knn.index = {reinterpret_cast<uint8_t *>(results->row), sizeof *results};
    knn.distance = {reinterpret_cast<uint8_t *>(results->distance), sizeof *results};
    return knn;
}

template <typename Keys>
__global__ void __launch_bounds__(best_two<Keys>::RESIDENT_THREADS)
    search_by_products(const __grid_constant__ cvp_pairs_batch batch, bool backward) {
    if constexpr (Keys::COMPILED) {
        using Epilogue = best_two<Keys>;
        extern __shared__ uint4 shared[];
        const cvp_pairs_job &job = batch.job;
        const search_task task(batch, backward);
        const int32_t block_first = blockIdx.x * (blockDim.x / WARP) * Epilogue::WARP_QUERIES;
        if (block_first >= task.count)
            return;
        const int32_t first = block_first + threadIdx.x / WARP * Epilogue::WARP_QUERIES;

        typename Epilogue::Product warp;
        task.load_seekers<Keys::ROW_BYTES>(warp, job.rows, job.row_bytes, first);
        const cvp_match_job knn = as_knn(job, task);
        const cvp_match_lists one_slice = {0, 1, nullptr, nullptr};
        Epilogue epilogue({knn, one_slice, first, 0}, warp, nullptr);
        task.multiply(warp, shared, job.rows, job.row_bytes, job.terms, epilogue);
        epilogue.finish(warp);
    } else {
        __trap();
    }
}

struct kernels {
    void (*terms)(cvp_image_sides, cvp_input_rows, int32_t, int32_t *);
    void (*search)(cvp_pairs_batch, bool);
    int32_t warp_queries, shared_bytes;
};

template <typename Metric, int32_t RowBytes = 32>
kernels kernels_of(const cvp_pairs_job &job) {
    if constexpr (RowBytes < CVP_LONGEST_PAIR_PRODUCT)
        if (job.row_bytes > RowBytes)
            return kernels_of<Metric, 2 * RowBytes>(job);
    using Keys = key_format<Metric, RowBytes>;
    using Epilogue = best_two<Keys>;
    static_assert(Epilogue::Product::SHARED_BYTES <= 48 << 10, "more would need the kernel's limit raised");
    return {make_pair_terms<Keys>, search_by_products<Keys>, Epilogue::WARP_QUERIES, Epilogue::Product::SHARED_BYTES};
}

kernels kernels_for(const cvp_pairs_job &job) {
    return job.metric == CVP_HAMMING ? kernels_of<bit_metric>(job) : kernels_of<byte_metric>(job);
}

} // namespace

void cvp_launch_pair_terms(cudaStream_t stream, const cvp_pairs_job *job, const cvp_image_sides *images) {
    const kernels chosen = kernels_for(*job);
    chosen.terms<<<grid_of_images(*images, CVP_TILE_ROWS), CVP_TILE_ROWS, 0, stream>>>(*images, job->rows,
                                                                                       job->row_bytes, job->terms);
}

void cvp_launch_tensor_search(cudaStream_t stream, const cvp_pairs_batch *batch, bool backward, int32_t most_rows,
                              int32_t warps) {
    const kernels chosen = kernels_for(batch->job);
    const dim3 grid(uint32_t(cvp_ceil_div(most_rows, warps * chosen.warp_queries)), batch->count);
    chosen.search<<<grid, warps * WARP, chosen.shared_bytes, stream>>>(*batch, backward);
}
