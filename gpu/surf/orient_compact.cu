/* Removes dropped keypoints and keeps the order. Each block counts the survivors of one stretch of the list, and then
 * copies them to behind those of the blocks before it. */
#include "gpu/surf/describe_common.cuh"

namespace {

constexpr int32_t THREADS = 256;

struct stretch {
    int64_t first, end;
};

__device__ stretch stretch_of_block(const cvp_orient_job &job) {
    const int64_t length = length_of(job.keypoints);
    return {length * blockIdx.x / gridDim.x, length * (blockIdx.x + 1) / gridDim.x};
}

__device__ bool survives(const cvp_orient_job &job, stretch own, int64_t index) {
    return index < own.end && *row_of<const float>(job.angles, index) >= 0;
}

__global__ void count_survivors(const __grid_constant__ cvp_orient_job job, int32_t *block_counts) {
    const stretch own = stretch_of_block(job);
    int32_t count = 0;
    for (int64_t first = own.first; first < own.end; first += THREADS)
        count += __syncthreads_count(survives(job, own, first + threadIdx.x));
    if (threadIdx.x == 0)
        block_counts[blockIdx.x] = count;
}

__global__ void copy_survivors(const __grid_constant__ cvp_orient_job job, const int32_t *block_counts,
                               const __grid_constant__ cvp_surf_features found) {
    __shared__ int32_t warp_counts[THREADS / WARP];
    int32_t placed = 0, total = 0;
    for (uint32_t block = 0; block < gridDim.x; block++) {
        placed += block < blockIdx.x ? block_counts[block] : 0;
        total += block_counts[block];
    }
    const stretch own = stretch_of_block(job);
    for (int64_t first = own.first; first < own.end; first += THREADS) {
        const int64_t index = first + threadIdx.x;
        const bool kept = survives(job, own, index);
        const uint32_t lanes = __ballot_sync(ALL_LANES, kept);
        if (lane_id() == 0)
            warp_counts[threadIdx.x / WARP] = __popc(lanes);
        __syncthreads();
        int32_t place = placed + __popc(lanes & ((1u << lane_id()) - 1));
        for (uint32_t warp = 0; warp < threadIdx.x / WARP; warp++)
            place += warp_counts[warp];
        if (kept && place < found.keypoints.rows) {
            cvp_keypoint keypoint = *row_of<const cvp_keypoint>(job.keypoints.rows, index);
            keypoint.angle = *row_of<const float>(job.angles, index);
            *row_of<cvp_keypoint>(found.keypoints, place) = keypoint;
        }
        placed += __syncthreads_count(kept);
    }
    const int64_t thread = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    for (int64_t unused = total + thread; unused < found.keypoints.rows; unused += gridDim.x * THREADS)
        *row_of<cvp_keypoint>(found.keypoints, unused) = {};
    if (thread == 0)
        *row_of<int32_t>(found.count, 0) = total;
}

} // namespace

void cvp_launch_keep_oriented(cudaStream_t stream, const cvp_orient_job *job, int32_t *block_counts,
                              const cvp_surf_features *found) {
    const int64_t rows = cvp_max(cvp_max(job->keypoints.rows.rows, found->keypoints.rows), 1);
    const uint32_t blocks = uint32_t(cvp_min(cvp_ceil_div(rows, THREADS), CVP_COMPACTION_BLOCKS));
    count_survivors<<<blocks, THREADS, 0, stream>>>(*job, block_counts);
    copy_survivors<<<blocks, THREADS, 0, stream>>>(*job, block_counts, *found);
}
