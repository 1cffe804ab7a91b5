/* The filter's two passes by warpgroups. A block owns a group of queries and one slice of the rows. */
#include "gpu/match/filter/kinds.cuh"
#include "gpu/match/filter/pass_kernels.cuh"
#include "gpu/match/filter/tile_epilogues.cuh"

namespace {

static_assert(panel_product::QUERIES == CVP_FILTER_QUERIES && LINE_BYTES == CVP_ROUNDED_LINE);

#if CVP_HAS_WARPGROUPS
template <typename Metric>
using integer_instruction = std::conditional_t<Metric::id == CVP_HAMMING, bit_group_product, u8_group_product>;

template <typename Metric>
using instruction = std::conditional_t<Metric::id == CVP_L2_F32, f16_group_product, integer_instruction<Metric>>;

struct block_share {
    uint32_t slice;
    int32_t warp_query;
    panel_rows rows;

    __device__ block_share(const cvp_filter &filter, const cvp_rounded_rows &train) {
        const uint32_t slices = filter.by_queries ? gridDim.x : gridDim.y;
        const int32_t first = (filter.by_queries ? blockIdx.y : blockIdx.x) * panel_product::QUERIES;
        slice = filter.by_queries ? blockIdx.x : blockIdx.y;
        warp_query = first + threadIdx.x / WARP * panel_product::WARP_QUERIES;
        rows = {filter.query.data + int64_t(first) * filter.pitch,
                train.data,
                train.terms,
                filter.query.rows - first,
                filter.row_bytes,
                slice_start(train.padded_rows, slice, slices),
                slice_start(train.padded_rows, slice + 1, slices)};
    }
};

extern __shared__ uint4 panels[];
#endif

template <typename Metric, int32_t Classes, bool Masked>
__global__ void __launch_bounds__(panel_product::THREADS, 1)
    sample_by_groups(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
#if CVP_HAS_WARPGROUPS
    __shared__ panel_product product;
    const block_share share(filter, filter.sample);
    tile_maxima<Classes, Masked> maxima = {{job, filter, share.warp_query, {}}, int32_t(share.slice)};
    product.start(share.rows);
    join_chain();
    product.run<instruction<Metric>>(panels, share.rows, maxima);
#endif
}

template <typename Metric>
__global__ void __launch_bounds__(panel_product::THREADS, 1)
    collect_by_groups(const __grid_constant__ cvp_match_job job, const __grid_constant__ cvp_filter filter) {
#if CVP_HAS_WARPGROUPS
    __shared__ panel_product product;
    __shared__ tile_queue queues[panel_product::WARPS];
    const block_share share(filter, filter.train);
    tile_collector collector(job, filter, share.warp_query,
                             kept_address(queues[threadIdx.x / WARP % panel_product::WARPS]));
    product.start(share.rows);
    product.run<instruction<Metric>>(panels, share.rows, collector);
#endif
}

template <int32_t Classes>
pass_kernels kernels_for(const cvp_match_job &job) {
    return with_filtered_metric(job.metric, [](auto metric) -> pass_kernels {
        using Metric = decltype(metric);
        return {sample_by_groups<Metric, Classes, false>, sample_by_groups<Metric, Classes, true>,
                collect_by_groups<Metric>, panel_product::WARP_QUERIES, panel_product::SHARED_BYTES};
    });
}

void launch(pass_kernels::kernel kernel, cvp_chain chain, const cvp_match_job &job, const cvp_filter &filter,
            uint32_t slices) {
    const uint32_t groups = uint32_t(cvp_ceil_div(job.queries, panel_product::QUERIES));
    launch_chained(chain, kernel, filter.by_queries ? dim3(slices, groups) : dim3(groups, slices),
                   panel_product::THREADS, panel_product::SHARED_BYTES, job, filter);
}

cvp_status prepare(const cvp_gpu_limits *limits, const cvp_match_job *job, const cvp_filter *, cvp_tensor_grid *grid) {
    *grid = {panel_product::QUERIES, limits->multiprocessors};
    CVP_TRY(kernels_for<CVP_FEW_CLASSES>(*job).allow_shared_memory());
    return kernels_for<CVP_MANY_CLASSES>(*job).allow_shared_memory();
}

void sample(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    const bool has_few = filter->slice_classes == CVP_FEW_CLASSES;
    const pass_kernels kernels = has_few ? kernels_for<CVP_FEW_CLASSES>(*job) : kernels_for<CVP_MANY_CLASSES>(*job);
    launch(kernels.sampler_for(*job), chain, *job, *filter, filter->classes / filter->slice_classes);
}

void collect(cvp_chain chain, const cvp_match_job *job, const cvp_filter *filter) {
    launch(kernels_for<CVP_FEW_CLASSES>(*job).collect, chain, *job, *filter, filter->slices);
}

} // namespace

const cvp_product cvp_warpgroup_product = {prepare, sample, collect, CVP_FEW_CLASSES, CVP_MANY_CLASSES};

cvp_status cvp_runs_warpgroups(bool *runs) {
    return cvp_cuda_status(runs_warpgroup_code(collect_by_groups<l2_f32>, runs), "asking for the matcher's warpgroups");
}
