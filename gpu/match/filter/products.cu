/* The filter's two passes on the matrix units: over the sample, to bound each query's neighbours, and over all train
 * rows, to collect the hits. A block owns a group of queries and one slice of the rows. */
#include <initializer_list>

#include "gpu/match/filter/epilogues.cuh"

namespace {

constexpr int32_t MOST_WARPS = 8;

/* The queries take at most 128 registers. */
template <int32_t Pitch>
constexpr int32_t WARP_QUERIES = Pitch <= 256 ? 64 : 16384 / Pitch;

template <int32_t Pitch>
using half_product = product<f16_product, Pitch, WARP_QUERIES<Pitch>>;

template <int32_t Pitch>
__device__ int32_t first_warp_query() {
    return int32_t((blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP) * WARP_QUERIES<Pitch>);
}

template <int32_t Pitch, typename Epilogue>
__device__ __forceinline__ void multiply_slice(const cvp_rounded_rows &query, const cvp_rounded_rows &train,
                                               Epilogue &epilogue) {
    extern __shared__ uint4 stages[];
    const auto slice_start = [&train](uint32_t slice) {
        return int32_t(int64_t(train.padded_rows / CVP_TILE_ROWS) * slice / gridDim.y) * CVP_TILE_ROWS;
    };
    half_product<Pitch> warp;
    warp.load_queries({{query.data, Pitch}, query.rows, Pitch}, epilogue.first_query);
    warp.run(stages, {{train.data, Pitch}, train.padded_rows, Pitch}, train.terms, slice_start(blockIdx.y),
             slice_start(blockIdx.y + 1), epilogue);
}

template <int32_t Pitch, bool Masked>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    sample_classes(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
#if CVP_HAS_MATRIX_UNITS
    class_maxima<half_product<Pitch>::LANE_QUERIES, Masked> maxima = {job, filter, first_warp_query<Pitch>(), {}};
    maxima.start();
    multiply_slice<Pitch>(filter.query, filter.sample, maxima);
    maxima.finish();
#endif
}

template <int32_t Pitch>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    collect_hits(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
#if CVP_HAS_MATRIX_UNITS
    __shared__ hit_queue queues[MOST_WARPS];
    hit_collector<half_product<Pitch>::LANE_QUERIES> collector = {
        job, filter, first_warp_query<Pitch>(), queues[threadIdx.x / WARP], 0, {}};
    if (!__syncthreads_or(collector.start()))
        return;
    multiply_slice<Pitch>(filter.query, filter.train, collector);
    collector.drain();
#endif
}

struct pass_kernels {
    using kernel = void (*)(cvp_match_job, cvp_filter);

    kernel sample, sample_masked, collect;
    int32_t warp_queries, shared_bytes;
};

template <int32_t Pitch = CVP_SHORTEST_ROUNDED_ROW>
pass_kernels kernels_for(int32_t pitch) {
    if constexpr (Pitch < 2 * CVP_FILTER_LENGTH) {
        if (pitch > Pitch)
            return kernels_for<2 * Pitch>(pitch);
    }
    return {sample_classes<Pitch, false>, sample_classes<Pitch, true>, collect_hits<Pitch>, WARP_QUERIES<Pitch>,
            half_product<Pitch>::SHARED_BYTES};
}

dim3 grid_of(const cvp_match_job &job, const cvp_filter &filter, int32_t slices) {
    return dim3(uint32_t(cvp_ceil_div(job.queries, filter.warps * kernels_for(filter.pitch).warp_queries)), slices);
}

} // namespace

cvp_status cvp_prepare_filter(const cvp_gpu_limits *limits, const cvp_filter *filter, cvp_tensor_grid *grid) {
    const pass_kernels kernels = kernels_for(filter->pitch);
    for (const auto kernel : {kernels.sample, kernels.sample_masked, kernels.collect})
        CVP_TRY(cvp_cuda_status(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kernels.shared_bytes),
            "raising the filter's shared memory limit"));
    int32_t blocks = 0;
    CVP_TRY(cvp_cuda_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernels.collect,
                                                                          filter->warps * WARP, kernels.shared_bytes),
                            "asking for the filter's occupancy"));
    *grid = {filter->warps * kernels.warp_queries, cvp_max(blocks, 1) * limits->multiprocessors};
    return cvp_ok();
}

void cvp_launch_sampling(cudaStream_t stream, const cvp_match_job *job, const cvp_filter *filter) {
    const pass_kernels kernels = kernels_for(filter->pitch);
    const dim3 grid = grid_of(*job, *filter, filter->classes / CVP_SLICE_CLASSES);
    const auto kernel = job->images.masked ? kernels.sample_masked : kernels.sample;
    kernel<<<grid, filter->warps * WARP, kernels.shared_bytes, stream>>>(*job, *filter);
}

void cvp_launch_collection(cudaStream_t stream, const cvp_match_job *job, const cvp_filter *filter) {
    const pass_kernels kernels = kernels_for(filter->pitch);
    const dim3 grid = grid_of(*job, *filter, filter->slices);
    kernels.collect<<<grid, filter->warps * WARP, kernels.shared_bytes, stream>>>(*job, *filter);
}
