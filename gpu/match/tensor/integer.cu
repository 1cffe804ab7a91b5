/* Hamming and 8-bit L2 on the matrix units. One kernel makes each train row's term. In the next, a block owns a group
 * of queries and walks one slice of the train rows. All arithmetic is in integers that cannot overflow. */
#include "gpu/match/launch.h"
#include "gpu/match/tensor/best_two.cuh"
#include "gpu/match/tensor/heaps.cuh"
#include "gpu/runtime/chain.cuh"
#include "gpu/runtime/shared_limit.cuh"

namespace {

constexpr int32_t TERM_THREADS = 256;

/* A thread takes one vector. The grid covers whole tiles exactly. */
template <typename Keys>
__global__ void make_terms(const product_rows train, int32_t *terms, uint32_t *arrivals, int32_t queries) {
    admit_next_kernel();
    clear_arrivals(arrivals, queries);
    constexpr int32_t LANES = Keys::ROW_BYTES / CVP_VECTOR_BYTES;
    const int32_t position = blockIdx.x * (TERM_THREADS / LANES) + threadIdx.x / LANES;
    const int32_t offset = threadIdx.x % LANES * CVP_VECTOR_BYTES;
    uint4 words = {0, 0, 0, 0};
    if (position < train.count && offset < train.row_bytes)
        words = *reinterpret_cast<const uint4 *>(train.rows.data + position * train.rows.pitch + offset);
    const uint32_t norm =
        lanes_sum<LANES>(Keys::norm(words.x) + Keys::norm(words.y) + Keys::norm(words.z) + Keys::norm(words.w));
    if (offset == 0)
        terms[position] = position < train.count ? Keys::term(norm, position) : INT32_MAX;
}

/* The bound leaves each thread the registers that let this many run on a multiprocessor. */
template <typename Keys, typename Epilogue>
__global__ void __launch_bounds__(Epilogue::RESIDENT_THREADS)
    rank_slice(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_match_lists lists,
               const int32_t *terms, int32_t slice_tiles, int32_t extra_tiles) {
    if constexpr (Keys::COMPILED) {
        using Product = typename Epilogue::Product;
        extern __shared__ uint4 shared[];
        const int32_t warp_number = threadIdx.x / WARP, slice = blockIdx.y;
        const int32_t first_query = (blockIdx.x * (blockDim.x / WARP) + warp_number) * Epilogue::WARP_QUERIES;
        /* The first `extra_tiles` slices have one tile more. */
        const auto start_of = [&](int32_t number) {
            return min((number * slice_tiles + min(number, extra_tiles)) * CVP_TILE_ROWS, job.train_rows);
        };

        Product warp;
        warp.load_queries({job.query, job.queries, job.row_bytes}, first_query);
        uint4 *own_memory =
            shared + Product::SHARED_BYTES / CVP_VECTOR_BYTES + warp_number * Epilogue::warp_vectors(job.keep);
        Epilogue epilogue({job, lists, first_query, slice}, warp, own_memory);
        join_chain();
        warp.run(shared, {job.train, job.train_rows, job.row_bytes}, terms, start_of(slice), start_of(slice + 1),
                 epilogue);
        epilogue.finish(warp);
    } else {
        __trap();
    }
}

struct kernels {
    void (*terms)(product_rows, int32_t *, uint32_t *, int32_t);
    void (*rank)(cvp_match_job, cvp_match_lists, const int32_t *, int32_t, int32_t);
    int32_t row_bytes, warp_queries, stage_bytes, warp_bytes;

    int32_t shared_bytes(int32_t warps) const {
        return stage_bytes + warps * warp_bytes;
    }
};

template <typename Keys, typename Epilogue>
kernels kernels_with(const cvp_match_job &job) {
    return {
        make_terms<Keys>,       rank_slice<Keys, Epilogue>,      Keys::ROW_BYTES,
        Epilogue::WARP_QUERIES, Epilogue::Product::SHARED_BYTES, Epilogue::warp_vectors(job.keep) * CVP_VECTOR_BYTES};
}

template <typename Metric, int32_t RowBytes = 32>
kernels kernels_of(const cvp_match_job &job) {
    if constexpr (RowBytes < 512)
        if (job.row_bytes > RowBytes)
            return kernels_of<Metric, 2 * RowBytes>(job);
    using Keys = key_format<Metric, RowBytes>;
    const bool few = job.keep <= 2 && !job.count.data && !job.images.masked;
    return few ? kernels_with<Keys, best_two<Keys>>(job) : kernels_with<Keys, lane_heaps<Keys>>(job);
}

kernels kernels_for(const cvp_match_job &job) {
    return job.metric == CVP_HAMMING ? kernels_of<bit_metric>(job) : kernels_of<byte_metric>(job);
}

} // namespace

cvp_status cvp_prepare_tensor(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_match_shape *shape,
                              cvp_tensor_grid *grid) {
    const kernels chosen = kernels_for(*job);
    const int32_t shared_bytes = chosen.shared_bytes(shape->warps);
    if (shared_bytes > limits->shared_bytes_per_block)
        return cvp_fail(CVP_UNSUPPORTED, "variant: %s needs %d bytes of shared memory, and the device has %d",
                        shape->name, shared_bytes, limits->shared_bytes_per_block);
    CVP_TRY(allow_shared_bytes(chosen.rank, limits->shared_bytes_per_block));
    int32_t blocks = 0;
    CVP_TRY(cvp_cuda_status(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, chosen.rank, shape->warps * WARP, shared_bytes),
        "asking for the tensor kernel's occupancy"));
    *grid = {shape->warps * chosen.warp_queries, cvp_max(blocks, 1) * limits->multiprocessors};
    return cvp_ok();
}

void cvp_launch_tensor(cvp_chain chain, const cvp_match_job *job, const cvp_match_shape *shape, int32_t *terms,
                       cvp_match_lists lists) {
    const kernels chosen = kernels_for(*job);
    const int32_t tiles = int32_t(cvp_ceil_div(job->train_rows, CVP_TILE_ROWS));
    const uint32_t term_blocks = tiles * (CVP_TILE_ROWS * chosen.row_bytes / CVP_VECTOR_BYTES / TERM_THREADS);
    const product_rows train = {job->train, job->train_rows, job->row_bytes};
    if (term_blocks > 0)
        chosen.terms<<<term_blocks, TERM_THREADS, 0, chain.stream>>>(train, terms, lists.arrivals, job->queries);
    chain.overlaps &= term_blocks > 0; /* the queries are loaded while the terms are made */
    const dim3 grid(uint32_t(cvp_ceil_div(job->queries, shape->warps * chosen.warp_queries)), lists.slices);
    launch_chained(chain, chosen.rank, grid, shape->warps * WARP, chosen.shared_bytes(shape->warps), *job, lists, terms,
                   tiles / lists.slices, tiles % lists.slices);
}
