/* A block counts into shared memory, with up to 32 copies of each counter side by side. A lane keeps to its own copy,
 * and so to its own bank: no data, however alike, make a warp's atomics wait for each other. Bytes are counted by
 * value, and meet their bins only at the end. Integer sums do not depend on the order of arrival. */
#include "gpu/histogram/job.h"

namespace {

constexpr int32_t VECTOR = CVP_HISTOGRAM_VECTOR_BYTES, BATCH = 4;
constexpr uint32_t NO_BIN = UINT32_MAX;

extern __shared__ uint32_t counters[];

__device__ uint32_t bin_of(const cvp_histogram_job &job, uint32_t value) {
    const uint32_t offset = value - job.lower;
    return offset < job.range ? uint32_t(offset * job.scale >> CVP_HISTOGRAM_SCALE_BITS) : NO_BIN;
}

__device__ void add_to_bin(const cvp_histogram_job &job, uint32_t bin, uint32_t count) {
    if (bin != NO_BIN && count > 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(job.bins + bin), count);
}

template <typename T>
__device__ void count_value(const cvp_histogram_job &job, uint32_t value) {
    if constexpr (sizeof(T) == 1) {
        atomicAdd(&counters[value * 32 + threadIdx.x % 32], 1);
    } else {
        const uint32_t bin = bin_of(job, value ^ uint16_t(job.sign_bits));
        if (job.counters == 0)
            add_to_bin(job, bin, 1);
        else if (bin != NO_BIN)
            atomicAdd(&counters[bin << job.copy_bits | (threadIdx.x & ((1u << job.copy_bits) - 1))], 1);
    }
}

template <typename T>
__device__ void count_vector(const cvp_histogram_job &job, uint4 vector) {
    const uint32_t words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
    for (int32_t byte = 0; byte < VECTOR; byte += sizeof(T))
        count_value<T>(job, T(words[byte / 4] >> byte % 4 * 8));
}

/* Loads a vector that lies wholly in the row. Of one at its ends it counts the values at once, and returns false. */
template <typename T>
__device__ bool fetch(const cvp_histogram_job &job, int64_t row, int64_t vector, uint4 &loaded) {
    const uint8_t *start = job.src + row * job.pitch;
    const int64_t first = vector * VECTOR - int64_t(reinterpret_cast<uintptr_t>(start) % VECTOR);
    if (first >= 0 && first + VECTOR <= job.row_bytes) {
        loaded = *reinterpret_cast<const uint4 *>(start + first);
        return true;
    }
#pragma unroll 1
    for (int64_t at = max(first, int64_t{0}); at < min(first + VECTOR, job.row_bytes); at += sizeof(T))
        count_value<T>(job, *reinterpret_cast<const T *>(start + at));
    return false;
}

template <typename T>
__global__ void __launch_bounds__(1024) count_values(const __grid_constant__ cvp_histogram_job job) {
    for (uint32_t i = threadIdx.x; i < job.counters << job.copy_bits; i += blockDim.x)
        counters[i] = 0;
    __syncthreads();

    const int64_t thread = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    int64_t row = thread / job.row_vectors, vector = thread % job.row_vectors;
    while (row < job.rows) {
        uint4 loaded[BATCH];
        bool is_loaded[BATCH];
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++) {
            is_loaded[i] = row < job.rows && fetch<T>(job, row, vector, loaded[i]);
            vector += job.step_vectors;
            row += job.step_rows + (vector >= job.row_vectors);
            vector -= vector >= job.row_vectors ? job.row_vectors : 0;
        }
#pragma unroll
        for (int32_t i = 0; i < BATCH; i++)
            if (is_loaded[i])
                count_vector<T>(job, loaded[i]);
    }
    __syncthreads();

    const uint32_t copies = 1u << job.copy_bits;
    for (uint32_t counter = threadIdx.x; counter < job.counters; counter += blockDim.x) {
        uint32_t total = 0;
        for (uint32_t copy = 0; copy < copies; copy++) /* each lane starts in another bank */
            total += counters[counter * copies + ((copy + counter) & (copies - 1))];
        add_to_bin(job, sizeof(T) == 1 ? bin_of(job, counter) : counter, total);
    }
}

} // namespace

void cvp_launch_histogram(cudaStream_t stream, const cvp_histogram_job *job, cvp_type type, int32_t blocks,
                          int32_t threads) {
    const auto kernel = type == CVP_U8 ? count_values<uint8_t> : count_values<uint16_t>;
    kernel<<<blocks, threads, (job->counters << job->copy_bits) * sizeof(uint32_t), stream>>>(*job);
}
