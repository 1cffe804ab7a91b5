#include "gpu/runtime/probes.h"

namespace {

static_assert(sizeof(uint4) == CVP_PROBE_WORD_BYTES);

__device__ int64_t first_word() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ int64_t grid_words() {
    return int64_t{gridDim.x} * blockDim.x;
}

/* Varied bits, because constant data draws less power and may be compressed. No value is zero. */
__global__ void write_words(uint4 *data, int64_t words) {
#pragma unroll 1
    for (int64_t i = first_word(); i < words; i += grid_words()) {
        const uint32_t odd = 2 * static_cast<uint32_t>(i) + 1;
        data[i] = make_uint4(odd * 0x9e3779b1u, odd * 0x85ebca6bu, odd * 0xc2b2ae35u, odd * 0x27d4eb2fu);
    }
}

__global__ void read_words(uint4 *data, int64_t words) {
    uint32_t mixed = 0;
    const auto mix = [&](uint4 word) { mixed ^= word.x ^ word.y ^ word.z ^ word.w; };
    const int64_t step = grid_words();
    int64_t i = first_word();
    for (; i + 3 * step < words; i += 4 * step) {
        const uint4 a = data[i], b = data[i + step], c = data[i + 2 * step], d = data[i + 3 * step];
        mix(a), mix(b), mix(c), mix(d);
    }
    for (; i < words; i += step)
        mix(data[i]);
    /* Four odd values mix to an even one, so this never stores; but the compiler has to keep the loads. */
    if (mixed == 0x5bd1e995u)
        data->x = mixed;
}

__global__ void copy_words(uint4 *__restrict__ to, const uint4 *__restrict__ from, int64_t words) {
#pragma unroll 1
    for (int64_t i = first_word(); i < words; i += grid_words())
        to[i] = from[i];
}

} // namespace

void cvp_launch_write(cvp_launch_shape shape, void *data, int64_t bytes) {
    write_words<<<shape.blocks, shape.threads, 0, shape.stream>>>(static_cast<uint4 *>(data), bytes / sizeof(uint4));
}

void cvp_launch_read(cvp_launch_shape shape, void *data, int64_t bytes) {
    read_words<<<shape.blocks, shape.threads, 0, shape.stream>>>(static_cast<uint4 *>(data), bytes / sizeof(uint4));
}

void cvp_launch_copy(cvp_launch_shape shape, void *to, const void *from, int64_t bytes) {
    copy_words<<<shape.blocks, shape.threads, 0, shape.stream>>>(
        static_cast<uint4 *>(to), static_cast<const uint4 *>(from), bytes / sizeof(uint4));
}
