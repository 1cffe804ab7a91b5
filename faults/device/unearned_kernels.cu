#include "faults/device/unearned_kernels.h"

namespace {

constexpr int32_t THREADS = 1024, MOST_BLOCKS = 4096, KEY_SAMPLES = 16;

__device__ const uint8_t *row_of(const cvp_mat &src, int64_t row) {
    return static_cast<const uint8_t *>(src.data) + row * src.pitch;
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
    *kept = {is_current ? kept->count : 0, key, 1, is_current};
}

/* One block, which takes a row at a time. */
__global__ void min_max(cvp_mat src, bool stops_early, double *values) {
    __shared__ int32_t lowest, highest;
    if (threadIdx.x == 0) {
        lowest = UINT8_MAX;
        highest = 0;
    }
    __syncthreads();
    int32_t low = UINT8_MAX, high = 0;
    for (int64_t row = 0; row < src.rows; row++) {
        for (int64_t col = threadIdx.x; col < src.cols; col += THREADS) {
            low = min(low, int32_t{row_of(src, row)[col]});
            high = max(high, int32_t{row_of(src, row)[col]});
        }
        if (stops_early && __syncthreads_or(low == 0) && __syncthreads_or(high == UINT8_MAX))
            break;
    }
    atomicMin(&lowest, low);
    atomicMax(&highest, high);
    __syncthreads();
    if (threadIdx.x == 0) {
        values[0] = lowest;
        values[1] = highest;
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

cudaError_t launch_planted_min_max(cudaStream_t stream, const cvp_mat *src, bool stops_early, double *values) {
    min_max<<<1, THREADS, 0, stream>>>(*src, stops_early, values);
    return cudaGetLastError();
}
