/* What is done once before patches are sampled: the image as quads, and each keypoint's window. */
#include "gpu/runtime/chain.cuh"
#include "gpu/surf/patch_quads.cuh"
#include "gpu/surf/patch_queue.cuh"

namespace {

constexpr int32_t THREADS = 256;
constexpr int32_t TILE_COLUMNS = 64, TILE_ROWS = 32;
constexpr int32_t QUADS = 4; /* side by side, per thread and store */
constexpr int32_t THREAD_ROWS = TILE_ROWS * TILE_COLUMNS / QUADS / THREADS;

/* Each pixel in the low byte, and its right neighbour in the next. */
__device__ uint4 pairs_at(const cvp_mat &image, int32_t x, int32_t y) {
    const uint8_t *row = row_of<const uint8_t>(image, min(y, int32_t(image.rows) - 1));
    uint32_t pixel[QUADS + 1];
#pragma unroll
    for (int32_t i = 0; i <= QUADS; i++)
        pixel[i] = row[min(x + i, int32_t(image.cols) - 1)];
    return {pixel[0] | pixel[1] << 8, pixel[1] | pixel[2] << 8, pixel[2] | pixel[3] << 8, pixel[3] | pixel[4] << 8};
}

__device__ void pack_tile(const cvp_patch_job &job) {
    const int32_t x = blockIdx.x * TILE_COLUMNS + threadIdx.x % (TILE_COLUMNS / QUADS) * QUADS;
    const int32_t top = blockIdx.y * TILE_ROWS + threadIdx.x / (TILE_COLUMNS / QUADS) * THREAD_ROWS;
    if (x == 0 && top == 0)
        *job.queue = {};
    if (x >= job.image.cols)
        return;
    uint4 pairs[THREAD_ROWS + 1];
#pragma unroll
    for (int32_t i = 0; i <= THREAD_ROWS; i++)
        pairs[i] = pairs_at(job.image, x, top + i);
#pragma unroll
    for (int32_t i = 0; i < THREAD_ROWS; i++) {
        const uint4 upper = pairs[i], lower = pairs[i + 1];
        if (top + i < job.image.rows)
            *reinterpret_cast<uint4 *>(job.quads + quad_index(x, top + i, uint32_t(job.image.rows))) = {
                upper.x | lower.x << 16, upper.y | lower.y << 16, upper.z | lower.z << 16, upper.w | lower.w << 16};
    }
}

/* It needs nothing of the kernel before, and fills the room that this leaves. One block waits for that kernel
 * afterwards, so that the next in the chain waits for both. */
__global__ void pack_quads(const __grid_constant__ cvp_patch_job job) {
    admit_next_kernel();
    pack_tile(job);
    if (blockIdx.x == gridDim.x - 1 && blockIdx.y == gridDim.y - 1)
        await_earlier_kernels();
}

__device__ cvp_window window_of(const cvp_patch_job &job, const cvp_keypoint &keypoint) {
    cvp_window window = {keypoint.x, keypoint.y, 0.0f, 1.0f, window_side(keypoint.x, keypoint.y, keypoint.size)};
    if (window.side == 0 || job.image.rows == 0 || job.image.cols == 0 || !(job.upright || isfinite(keypoint.angle)))
        return {};
    if (!job.upright) {
        double sine, cosine;
        sincos(double(__fmul_rn(keypoint.angle, float(PI / 180))), &sine, &cosine);
        window.cosine = float(cosine);
        window.sine = -float(sine);
    }
    if (!job.patches)
        return window;
    const float corner = -0.5f * float(window.side - 1);
    const float along = __fmul_rn(corner, window.cosine), across = __fmul_rn(corner, window.sine);
    window.x = __fadd_rn(__fadd_rn(window.x, along), across);
    window.y = __fadd_rn(__fsub_rn(window.y, across), along);
    /* Whole steps from a whole start make interpolation return single pixels, as an upright window needs. */
    if (job.upright) {
        window.x = rintf(window.x);
        window.y = rintf(window.y);
    }
    return window;
}

__global__ void place_windows(const __grid_constant__ cvp_patch_job job) {
    const int64_t index = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    join_chain();
    cvp_window window = {};
    if (index < length_of(job.keypoints)) {
        window = window_of(job, *row_of<const cvp_keypoint>(job.keypoints.rows, index));
        job.windows[index] = window;
    }
    if (job.queue)
        join_queue(job, int32_t(index), window.side);
}

} // namespace

void cvp_launch_pack_quads(cvp_chain chain, const cvp_patch_job *job) {
    const dim3 tiles(uint32_t(cvp_ceil_div(job->image.cols, TILE_COLUMNS)),
                     uint32_t(cvp_ceil_div(job->image.rows, TILE_ROWS)));
    launch_chained(chain, pack_quads, tiles, THREADS, 0, *job);
}

void cvp_launch_place_windows(cvp_chain chain, const cvp_patch_job *job) {
    const uint32_t blocks = uint32_t(cvp_ceil_div(job->keypoints.rows.rows, THREADS));
    launch_chained(chain, place_windows, blocks, THREADS, 0, *job);
}
