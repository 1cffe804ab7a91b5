/* Packing gives the distance kernels one simple input: a single matrix per side, with aligned rows that are padded to
 * whole vectors, small signed elements moved into the unsigned range, and f16 widened to f32, which is exact. A thread
 * makes one vector at a time. */
#include "gpu/common/instructions.cuh"
#include "gpu/match/images.cuh"
#include "gpu/match/launch.h"

namespace {

constexpr int32_t THREADS = 256;
constexpr int64_t MOST_BLOCKS = 1 << 16;

__global__ void store_images(const __grid_constant__ cvp_image_batch batch, cvp_train_image *to) {
    to[threadIdx.x] = batch.images[threadIdx.x];
}

/* Bytes beyond the row read as zero. */
__device__ uint32_t word_at(const uint8_t *row, int32_t offset, int32_t row_bytes) {
    if (offset + 4 <= row_bytes && reinterpret_cast<uintptr_t>(row) % 4 == 0)
        return *reinterpret_cast<const uint32_t *>(row + offset);
    uint32_t word = 0;
#pragma unroll
    for (int32_t i = 0; i < 4; i++)
        if (offset + i < row_bytes)
            word |= uint32_t(row[offset + i]) << 8 * i;
    return word;
}

/* The vector at `offset` of the widened row. */
__device__ uint4 widened_vector(const uint8_t *row, int32_t offset, int32_t row_bytes) {
    const uint32_t low = word_at(row, offset / 2, row_bytes / 2), high = word_at(row, offset / 2 + 4, row_bytes / 2);
    const auto widen = [](uint32_t half) { return __float_as_uint(cvp::half_to_float(uint16_t(half))); };
    return {widen(low), widen(low >> 16), widen(high), widen(high >> 16)};
}

/* The queries' bytes come first in the count, then the train rows'. */
__global__ void pack(const __grid_constant__ cvp_match_job job, cvp_packing packing, int64_t query_bytes,
                     int64_t all_bytes) {
    const int64_t stride = int64_t(gridDim.x) * THREADS * CVP_VECTOR_BYTES;
    for (int64_t at = (int64_t(blockIdx.x) * THREADS + threadIdx.x) * CVP_VECTOR_BYTES; at < all_bytes; at += stride) {
        const bool is_query = at < query_bytes;
        const int64_t to = is_query ? at : at - query_bytes;
        const int32_t row = int32_t(to / packing.pitch), offset = int32_t(to % packing.pitch);
        const uint8_t *from = is_query ? job.query.data + row * job.query.pitch : train_row(job.images, row);
        const auto word = [&](int32_t i) { return word_at(from, offset + 4 * i, job.row_bytes) ^ packing.sign_bits; };
        *reinterpret_cast<uint4 *>((is_query ? packing.query : packing.train) + to) =
            packing.widens ? widened_vector(from, offset, job.row_bytes) : uint4{word(0), word(1), word(2), word(3)};
    }
}

} // namespace

void cvp_launch_store_images(cudaStream_t stream, const cvp_image_batch *batch, cvp_train_image *to) {
    store_images<<<1, batch->count, 0, stream>>>(*batch, to);
}

void cvp_launch_pack(cudaStream_t stream, const cvp_match_job *job, cvp_packing packing) {
    const int64_t query_bytes = packing.query ? int64_t(job->queries) * packing.pitch : 0;
    const int64_t all_bytes = query_bytes + (packing.train ? int64_t(job->train_rows) * packing.pitch : 0);
    const int64_t blocks = cvp_min(cvp_ceil_div(all_bytes, THREADS * CVP_VECTOR_BYTES), MOST_BLOCKS);
    if (blocks > 0)
        pack<<<uint32_t(blocks), THREADS, 0, stream>>>(*job, packing, query_bytes, all_bytes);
}
