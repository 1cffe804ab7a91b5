#include "staging.hpp"

namespace {

constexpr uint32_t THREADS = 256;

__device__ float value_at(const cvp_mat &mat, int64_t y, int64_t x) {
    return reinterpret_cast<const float *>(static_cast<const uint8_t *>(mat.data) + y * mat.pitch)[x];
}

__global__ void write_reversed(reversal first, reversal second) {
    const reversal r = blockIdx.x == 0 ? first : second;
    const int32_t cols = int32_t(r.kernel.cols), count = int32_t(r.kernel.rows) * cols;
    for (int32_t i = threadIdx.x; i < count; i += THREADS)
        r.weights[count - 1 - i] = value_at(r.kernel, i / cols, i % cols);
}

__global__ void write_wide_counts(const uint32_t *counts, int64_t bins, int64_t *wide) {
    const uint32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < bins)
        wide[i] = counts[i];
}

__global__ void write_settled(cvp_mat scores, float for_nan, float most) {
    const uint32_t i = blockIdx.x * THREADS + threadIdx.x, cols = uint32_t(scores.cols), row = i / cols;
    if (row >= scores.rows)
        return;
    float &score = reinterpret_cast<float *>(static_cast<uint8_t *>(scores.data) + row * scores.pitch)[i % cols];
    if (!(score <= most))
        score = isnan(score) ? for_nan : most;
}

} // namespace

cvp_status put_reversed(cudaStream_t stream, const reversal &first, const reversal &second) {
    write_reversed<<<2, THREADS, 0, stream>>>(first, second);
    return cuda_status(cudaGetLastError(), "reversing the kernel");
}

cvp_status put_wide_counts(cudaStream_t stream, const uint32_t *counts, const cvp_mat &histogram) {
    write_wide_counts<<<uint32_t(ceil_div(histogram.cols, THREADS)), THREADS, 0, stream>>>(
        counts, histogram.cols, static_cast<int64_t *>(histogram.data));
    return cuda_status(cudaGetLastError(), "widening the counts");
}

cvp_status settle_scores(cudaStream_t stream, const cvp_mat &scores, float for_nan, float most) {
    write_settled<<<uint32_t(ceil_div(scores.rows * scores.cols, THREADS)), THREADS, 0, stream>>>(scores, for_nan,
                                                                                                  most);
    return cuda_status(cudaGetLastError(), "settling the scores");
}
