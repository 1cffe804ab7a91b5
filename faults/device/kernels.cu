#include "faults/device/kernels.h"

namespace {

constexpr int32_t WARP = 32, THREADS = 256, MOST_BLOCKS = 1024;

/* About a millisecond, so that the other party to a race is practically sure to get there first. */
constexpr long long LINGER_CYCLES = 2000000;

__constant__ pixel_bytes shared_pixel;

__device__ void linger() {
    const long long start = clock64();
    while (clock64() - start < LINGER_CYCLES) {
    }
}

__global__ void delay() {
    linger();
}

__device__ uint8_t *byte_at(const cvp_mat &view, int64_t row, int64_t offset) {
    return static_cast<uint8_t *>(view.data) + row * view.pitch + offset;
}

/* A thread moves a byte at a time. */
__global__ void assign(device_flaw flaw, assignment job, int32_t value_size) {
    const int32_t pixel_size = value_size * job.dst.channels;
    const int64_t row_size = job.dst.cols * pixel_size, first = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    for (int64_t i = first; i < job.dst.rows * row_size; i += int64_t{gridDim.x} * THREADS) {
        const int64_t row = i / row_size, offset = i % row_size;
        if (job.mask.data && !*byte_at(job.mask, row, offset / (pixel_size / job.mask.channels)))
            continue;
        *byte_at(job.dst, row, offset) = job.src.data                 ? *byte_at(job.src, row, offset)
                                         : flaw == CONSTANT_PARAMETER ? shared_pixel.at[offset % pixel_size]
                                                                      : job.pixel.at[offset % pixel_size];
    }
    if (flaw == GUARD_WRITE && first < value_size)
        *byte_at(job.dst, job.dst.rows - 1, row_size + first) = job.pixel.at[first];
}

/* A block per channel. The shared sum starts as 0, so the flaw loses terms and reads nothing undefined. */
__global__ void sum(device_flaw flaw, cvp_mat src, double *sums) {
    __shared__ unsigned long long total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    unsigned long long own = 0;
    for (int64_t i = threadIdx.x; i < src.rows * src.cols; i += THREADS)
        own += *byte_at(src, i / src.cols, i % src.cols * src.channels + blockIdx.x);
    if (threadIdx.x >= WARP)
        linger();
    atomicAdd(&total, own);
    if (flaw == MISSING_BARRIER)
        __syncwarp();
    else
        __syncthreads();
    if (threadIdx.x == 0)
        sums[blockIdx.x] = static_cast<double>(atomicAdd(&total, 0ULL));
}

} // namespace

cudaError_t launch_planted_assignment(device_flaw flaw, cudaStream_t stream, const assignment *job) {
    if (flaw == CONSTANT_PARAMETER) {
        const cudaError_t copied =
            cudaMemcpyToSymbolAsync(shared_pixel, &job->pixel, sizeof job->pixel, 0, cudaMemcpyHostToDevice, stream);
        if (copied != cudaSuccess)
            return copied;
        delay<<<1, 1, 0, stream>>>();
    }
    const int64_t blocks = cvp_min(cvp_ceil_div(job->dst.rows * cvp_row_bytes(&job->dst), THREADS), MOST_BLOCKS);
    assign<<<static_cast<uint32_t>(blocks), THREADS, 0, flaw == WRONG_STREAM ? cudaStreamLegacy : stream>>>(
        flaw, *job, cvp_type_size(job->dst.type));
    return cudaGetLastError();
}

cudaError_t launch_planted_sum(device_flaw flaw, cudaStream_t stream, const cvp_mat *src, double *sums) {
    sum<<<static_cast<uint32_t>(src->channels), THREADS, 0, stream>>>(flaw, *src, sums);
    return cudaGetLastError();
}
