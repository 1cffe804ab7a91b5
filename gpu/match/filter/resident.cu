/* The filter's two passes with the queries in registers: over the sample, to bound each query's neighbours, and over
 * all train rows, to collect the hits. A block owns a group of queries and one slice of the rows. */
#include "gpu/match/filter/epilogues.cuh"
#include "gpu/match/filter/pass_kernels.cuh"

namespace {

constexpr int32_t MOST_WARPS = 8;

/* The row classes, in elements. They include every multiple of 64, so a class has the pitch of the rows that it takes.
 * Halving a warp's queries costs time, so the step in length is short where that happens. */
constexpr int32_t LENGTHS[] = {32, 64, 96, 128, 160, 192, 256, 320, 336, 384, 448, CVP_RESIDENT_LENGTH};

/* The queries take at most 160 registers. */
template <int32_t Length>
constexpr int32_t WARP_QUERIES = Length <= 128   ? 64
                                 : Length <= 320 ? 32
                                                 : 16;

template <int32_t Length>
using half_product = product<f16_product, 2 * Length, WARP_QUERIES<Length>>;

template <int32_t Length>
__device__ int32_t first_warp_query() {
    return int32_t((blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP) * WARP_QUERIES<Length>);
}

template <int32_t Length, typename Epilogue>
__device__ __forceinline__ void multiply_slice(const cvp_rounded_rows &query, const cvp_rounded_rows &train,
                                               Epilogue &epilogue) {
    extern __shared__ uint4 stages[];
    constexpr int32_t PITCH = half_product<Length>::PITCH;
    half_product<Length> warp;
    warp.load_queries({{query.data, PITCH}, query.rows, 2 * Length}, epilogue.first_query);
    warp.run(stages, {{train.data, PITCH}, train.padded_rows, 2 * Length}, train.terms,
             slice_start(train.padded_rows, blockIdx.y, gridDim.y),
             slice_start(train.padded_rows, blockIdx.y + 1, gridDim.y), epilogue);
}

template <int32_t Length, bool Masked>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    sample_classes(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
#if CVP_HAS_MATRIX_UNITS
    join_chain();
    class_maxima<half_product<Length>::LANE_QUERIES, CVP_FEW_CLASSES, Masked> maxima = {
        job, filter, first_warp_query<Length>(), {}};
    maxima.start();
    multiply_slice<Length>(filter.query, filter.sample, maxima);
    maxima.finish(blockIdx.y);
#endif
}

template <int32_t Length>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    collect_hits(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
#if CVP_HAS_MATRIX_UNITS
    join_chain();
    __shared__ hit_queue queues[MOST_WARPS];
    hit_collector<half_product<Length>::LANE_QUERIES> collector = {
        job, filter, first_warp_query<Length>(), queues[threadIdx.x / WARP], 0, {}};
    if (!__syncthreads_or(collector.start()))
        return;
    multiply_slice<Length>(filter.query, filter.train, collector);
    collector.drain();
#endif
}

template <int32_t Class = 0>
pass_kernels kernels_for(const cvp_match_job &job) {
    constexpr int32_t LENGTH = LENGTHS[Class];
    if constexpr (LENGTH < CVP_RESIDENT_LENGTH) {
        if (job.row_bytes / 4 > LENGTH)
            return kernels_for<Class + 1>(job);
    }
    return {sample_classes<LENGTH, false>, sample_classes<LENGTH, true>, collect_hits<LENGTH>, WARP_QUERIES<LENGTH>,
            half_product<LENGTH>::SHARED_BYTES};
}

dim3 grid_of(const cvp_match_job &job, const cvp_filter &filter, int32_t slices) {
    return dim3(uint32_t(cvp_ceil_div(job.queries, filter.warps * kernels_for(job).warp_queries)), slices);
}

cvp_status prepare(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_filter *filter,
                   cvp_tensor_grid *grid) {
    const pass_kernels kernels = kernels_for(*job);
    if (kernels.most_shared_bytes > limits->shared_bytes_per_block)
        return cvp_fail(CVP_UNSUPPORTED, "variant: the filter needs %d bytes of shared memory, and the device has %d",
                        kernels.most_shared_bytes, limits->shared_bytes_per_block);
    return kernels.prepare(*limits, filter->warps, kernels.most_shared_bytes, grid);
}

void sample(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const pass_kernels kernels = kernels_for(*job);
    const dim3 grid = grid_of(*job, *filter, filter->classes / CVP_FEW_CLASSES);
    launch_chained(chain, kernels.sampler_for(*job), grid, filter->warps * WARP, kernels.most_shared_bytes, *job,
                   *filter);
}

void collect(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const pass_kernels kernels = kernels_for(*job);
    const dim3 grid = grid_of(*job, *filter, filter->slices);
    launch_chained(chain, kernels.collect, grid, filter->warps * WARP, kernels.most_shared_bytes, *job, *filter);
}

} // namespace

const cvp_product cvp_resident_product = {prepare, sample, collect, CVP_FEW_CLASSES, CVP_FEW_CLASSES};
