/* The filter's two passes for rows that are long, or integers, and the sampling for long lists. The blocks of one group
 * of queries run side by side, so that the queries in use stay in the cache. */
#include <initializer_list>

#include "gpu/match/tensor/streamed.cuh"

#include "gpu/match/filter/epilogues.cuh"
#include "gpu/match/filter/kinds.cuh"

namespace {

constexpr int32_t WARP_QUERIES = streamed_sizes::WARP_QUERIES, LANE_QUERIES = streamed_sizes::LANE_QUERIES;
constexpr int32_t MOST_WARPS = CVP_STREAMED_QUERIES / WARP_QUERIES;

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
                                slice_start(train, blockIdx.x, gridDim.x),
                                slice_start(train, blockIdx.x + 1, gridDim.x)};
    streamed_product<instruction<Metric>>::run(stages, rows, epilogue.first_query < filter.query.rows, epilogue);
}

template <typename Metric, bool Masked>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    sample_streamed(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
    if constexpr (COMPILED<Metric>) {
        class_maxima<LANE_QUERIES, CVP_STREAMED_CLASSES, Masked> maxima = {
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
        __shared__ hit_queue queues[MOST_WARPS];
        hit_collector<LANE_QUERIES> collector = {
            job, filter, first_query_of(threadIdx.x / WARP), queues[threadIdx.x / WARP], 0, {}};
        if (!__syncthreads_or(collector.start()))
            return;
        multiply_slice<Metric>(filter, filter.train, collector);
        collector.drain();
    }
}

struct pass_kernels {
    using kernel = void (*)(cvp_match_job, cvp_filter);

    kernel sample, sample_masked, collect;
};

pass_kernels kernels_for(const cvp_match_job &job) {
    return with_filtered_metric(job.metric, [](auto metric) -> pass_kernels {
        using Metric = decltype(metric);
        return {sample_streamed<Metric, false>, sample_streamed<Metric, true>, collect_streamed<Metric>};
    });
}

/* A shape counts warps of 64 queries. */
int32_t warps_of(const cvp_filter &filter) {
    return int32_t(cvp_min(2 * filter.warps, MOST_WARPS));
}

void launch(pass_kernels::kernel kernel, cudaStream_t stream, const cvp_match_job &job, const cvp_filter &filter,
            int32_t slices) {
    const int32_t warps = warps_of(filter);
    const dim3 grid(slices, uint32_t(cvp_ceil_div(job.queries, warps * WARP_QUERIES)));
    kernel<<<grid, warps * WARP, streamed_sizes::shared_bytes(warps), stream>>>(job, filter);
}

} // namespace

cvp_status cvp_prepare_streamed(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_filter *filter,
                                cvp_tensor_grid *grid) {
    const pass_kernels kernels = kernels_for(*job);
    /* Always the most, so that threads which run different shapes cannot lower it for each other. */
    for (const auto kernel : {kernels.sample, kernels.sample_masked, kernels.collect})
        CVP_TRY(cvp_cuda_status(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                     streamed_sizes::shared_bytes(MOST_WARPS)),
                                "raising the filter's shared memory limit"));
    const int32_t warps = warps_of(*filter);
    int32_t blocks = 0;
    CVP_TRY(cvp_cuda_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernels.collect, warps * WARP,
                                                                          streamed_sizes::shared_bytes(warps)),
                            "asking for the filter's occupancy"));
    *grid = {warps * WARP_QUERIES, cvp_max(blocks, 1) * limits->multiprocessors};
    return cvp_ok();
}

void cvp_launch_streamed_sampling(cudaStream_t stream, const cvp_match_job *job, const cvp_filter *filter) {
    const pass_kernels kernels = kernels_for(*job);
    launch(job->images.masked ? kernels.sample_masked : kernels.sample, stream, *job, *filter,
           filter->classes / CVP_STREAMED_CLASSES);
}

void cvp_launch_streamed_collection(cudaStream_t stream, const cvp_match_job *job, const cvp_filter *filter) {
    launch(kernels_for(*job).collect, stream, *job, *filter, filter->slices);
}
