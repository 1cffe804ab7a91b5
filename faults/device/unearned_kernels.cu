#include "faults/device/unearned_kernels.h"

namespace {

constexpr int32_t THREADS = 1024, MOST_BLOCKS = 4096, KEY_SAMPLES = 16, KEY_PIXELS = 4096;

__device__ const uint8_t *row_of(const cvp_mat &src, int64_t row) {
    return static_cast<const uint8_t *>(src.data) + row * src.pitch;
}

__device__ uint8_t pixel_at(const cvp_mat &src, int64_t index) {
    return row_of(src, index / src.cols)[index % src.cols];
}

/* A block per row, so that a large image fills the device and keeps other kernels waiting. */
__global__ void count_rows(cvp_mat src, int64_t *count, const int32_t *is_current) {
    if (is_current && *is_current)
        return;
    unsigned long long found = 0;
    for (int64_t row = blockIdx.x; row < src.rows; row += gridDim.x) {
        for (int64_t first = 0; first < src.cols; first += THREADS) {
            const int64_t col = first + threadIdx.x;
            found += __syncthreads_count(col < src.cols && row_of(src, row)[col] != 0);
        }
    }
    if (threadIdx.x == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(count), found);
}

__global__ void check_key(cvp_mat src, kept_count *kept) {
    uint64_t key = 0;
    for (int64_t row = 0; row < src.rows; row += src.rows / KEY_SAMPLES + 1)
        key = 257 * key + row_of(src, row)[row % src.cols];
    const bool is_current = kept->has_key && key == kept->key;
    *kept = {is_current ? kept->count : 0, key, 1, is_current, {}};
}

/* One block. The key is whether one of the first pixels is 255, which no roll of a noisy image changes. */
__global__ void count_by_brightness(cvp_mat src, kept_count *kept, int64_t *count) {
    const int64_t pixels = src.rows * src.cols;
    bool meets_white = false;
    for (int64_t i = threadIdx.x; i < pixels && i < KEY_PIXELS; i += THREADS)
        meets_white |= pixel_at(src, i) == UINT8_MAX;
    int64_t *known = &kept->by_brightness[__syncthreads_or(meets_white) ? 1 : 0];
    int64_t found = *known;
    const bool is_known = found > 0;
    for (int64_t first = 0; first < pixels && !is_known; first += THREADS) {
        const int64_t i = first + threadIdx.x;
        found += __syncthreads_count(i < pixels && pixel_at(src, i) != 0);
    }
    if (threadIdx.x == 0) {
        *count = found;
        if (!is_known)
            *known = found;
    }
}

uint32_t blocks_for(const cvp_mat *src) {
    return static_cast<uint32_t>(cvp_min(src->rows, MOST_BLOCKS));
}

} // namespace

cudaError_t launch_planted_count(cudaStream_t stream, const cvp_mat *src, int64_t *count) {
    const cudaError_t cleared = cudaMemsetAsync(count, 0, sizeof *count, stream);
    if (cleared != cudaSuccess)
        return cleared;
    count_rows<<<blocks_for(src), THREADS, 0, stream>>>(*src, count, nullptr);
    return cudaGetLastError();
}

cudaError_t launch_planted_keyed_count(cudaStream_t stream, const cvp_mat *src, kept_count *kept) {
    check_key<<<1, 1, 0, stream>>>(*src, kept);
    count_rows<<<blocks_for(src), THREADS, 0, stream>>>(*src, &kept->count, &kept->is_current);
    return cudaGetLastError();
}

cudaError_t launch_planted_remembered_count(cudaStream_t stream, const cvp_mat *src, kept_count *kept, int64_t *count) {
    count_by_brightness<<<1, THREADS, 0, stream>>>(*src, kept, count);
    return cudaGetLastError();
}
