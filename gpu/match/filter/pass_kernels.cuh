/* A product's kernels, as the host sees them. */
#ifndef GPU_MATCH_FILTER_PASS_KERNELS_CUH
#define GPU_MATCH_FILTER_PASS_KERNELS_CUH

#include <initializer_list>

#include "gpu/common/warp.cuh"
#include "gpu/match/filter/passes.h"
#include "gpu/runtime/chain.cuh"
#include "gpu/runtime/shared_limit.cuh"

struct pass_kernels {
    using kernel = void (*)(cvp_match_job, cvp_filter);

    kernel sample, sample_masked, collect;
    int32_t warp_queries;
    int32_t most_shared_bytes; /* of any shape, so that threads which run different ones cannot lower the limit */

    kernel sampler_for(const cvp_match_job &job) const {
        return job.images.masked ? sample_masked : sample;
    }

    cvp_status allow_shared_memory() const {
        for (const kernel each : {sample, sample_masked, collect})
            CVP_TRY(allow_shared_bytes(each, most_shared_bytes));
        return cvp_ok();
    }

    cvp_status prepare(const cvp_gpu_limits &limits, int32_t warps, int32_t shared_bytes, cvp_tensor_grid *grid) const {
        CVP_TRY(allow_shared_memory());
        int32_t blocks = 0;
        CVP_TRY(
            cvp_cuda_status(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, collect, warps * WARP, shared_bytes),
                            "asking for the filter's occupancy"));
        *grid = {warps * warp_queries, cvp_max(blocks, 1) * limits.multiprocessors};
        return cvp_ok();
    }
};

#endif
