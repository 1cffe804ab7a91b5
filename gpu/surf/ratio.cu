/* The ratio test on each query's two nearest. */
#include "gpu/surf/cells.cuh"
#include "gpu/surf/detect.h"

namespace {

constexpr int32_t THREADS = 256;

__global__ void test_ratios(cvp_mat index, cvp_mat distance, double ratio, cvp_mat matches) {
    const int64_t query = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    if (query >= matches.rows)
        return;
    const int32_t *nearest = cells_of<int32_t>(index, query);
    const float *distances = cells_of<float>(distance, query);
    const bool stands_out = nearest[1] >= 0 && double(distances[0]) < ratio * double(distances[1]);
    *cells_of<int32_t>(matches, query) = stands_out ? nearest[0] : -1;
}

} // namespace

void cvp_launch_ratio_test(cudaStream_t stream, const cvp_surf_match_args *call) {
    const uint32_t blocks = uint32_t(cvp_ceil_div(call->matches.rows, THREADS));
    if (blocks > 0)
        test_ratios<<<blocks, THREADS, 0, stream>>>(call->index, call->distance, call->ratio, call->matches);
}
