/* The filter's two passes for rows that are long, or integers, and the sampling for long lists. The blocks of one group
 * of queries run side by side, so that the queries in use stay in the cache. */
#include "gpu/match/tensor/streamed.cuh"

#include "gpu/match/filter/epilogues.cuh"
#include "gpu/match/filter/kinds.cuh"
#include "gpu/match/filter/pass_kernels.cuh"

namespace {

constexpr int32_t WARP_QUERIES = streamed_sizes::WARP_QUERIES, LANE_QUERIES = streamed_sizes::LANE_QUERIES;
constexpr int32_t MOST_WARPS = CVP_FILTER_QUERIES / WARP_QUERIES;

template <typename Metric>
using integer_instruction = std::conditional_t<Metric::id == CVP_HAMMING, bit_product, u8_product>;

template <typename Metric>
using instruction = std::conditional_t<Metric::id == CVP_L2_F32, f16_product, integer_instruction<Metric>>;

template <typename Metric>
constexpr bool COMPILED = Metric::id == CVP_HAMMING ? BIT_PRODUCTS_COMPILED : MATRIX_UNITS_COMPILED;

__device__ int32_t first_query_of(uint32_t warp) {
    return int32_t((blockIdx.y * (blockDim.x / WARP) + warp) * WARP_QUERIES);
}

template <typename Metric, typename Epilogue>
__device__ __forceinline__ void multiply_slice(const cvp_filter &filter, const cvp_rounded_rows &train,
                                               Epilogue &epilogue) {
    extern __shared__ uint4 stages[];
    const streamed_rows rows = {filter.query.data + int64_t(first_query_of(0)) * filter.pitch,
                                train.data,
                                train.terms,
                                filter.pitch,
                                slice_start(train.padded_rows, blockIdx.x, gridDim.x),
                                slice_start(train.padded_rows, blockIdx.x + 1, gridDim.x)};
    streamed_product<instruction<Metric>>::run(stages, rows, epilogue.first_query < filter.query.rows, epilogue);
}

template <typename Metric, bool Masked>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    sample_streamed(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    if constexpr (COMPILED<Metric>) {
        join_chain();
        class_maxima<LANE_QUERIES, CVP_MANY_CLASSES, Masked> maxima = {
            job, filter, first_query_of(threadIdx.x / WARP), {}};
        maxima.start();
        multiply_slice<Metric>(filter, filter.sample, maxima);
        maxima.finish(blockIdx.x);
    }
}

template <typename Metric>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    collect_streamed(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    if constexpr (COMPILED<Metric>) {
        join_chain();
        __shared__ hit_queue queues[MOST_WARPS];
        hit_collector<LANE_QUERIES> collector = {
            job, filter, first_query_of(threadIdx.x / WARP), queues[threadIdx.x / WARP], 0, {}};
        if (!__syncthreads_or(collector.start()))
            return;
        multiply_slice<Metric>(filter, filter.train, collector);
        collector.drain();
    }
}

pass_kernels kernels_for(const cvp_match_job &job) {
    return with_filtered_metric(job.metric, [](auto metric) -> pass_kernels {
        using Metric = decltype(metric);
        return {sample_streamed<Metric, false>, sample_streamed<Metric, true>, collect_streamed<Metric>, WARP_QUERIES,
                streamed_sizes::shared_bytes(MOST_WARPS)};
    });
}

/* A shape counts warps of 64 queries. */
int32_t warps_of(const cvp_filter &filter) {
    return int32_t(cvp_min(2 * filter.warps, MOST_WARPS));
}

void launch(pass_kernels::kernel kernel, cvp_chain chain, const cvp_match_job &job, const cvp_filter &filter,
            int32_t slices) {
    const int32_t warps = warps_of(filter);
    const dim3 grid(slices, uint32_t(cvp_ceil_div(job.queries, warps * WARP_QUERIES)));
    launch_chained(chain, kernel, grid, warps * WARP, streamed_sizes::shared_bytes(warps), job, filter);
}

cvp_status prepare(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_filter *filter,
                   cvp_tensor_grid *grid) {
    const int32_t warps = warps_of(*filter);
    return kernels_for(*job).prepare(*limits, warps, streamed_sizes::shared_bytes(warps), grid);
}

void sample(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    launch(kernels_for(*job).sampler_for(*job), chain, *job, *filter, filter->classes / CVP_MANY_CLASSES);
}

void collect(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    launch(kernels_for(*job).collect, chain, *job, *filter, filter->slices);
}

} // namespace

const cvp_product cvp_streamed_product = {prepare, sample, collect, CVP_MANY_CLASSES, CVP_MANY_CLASSES};
