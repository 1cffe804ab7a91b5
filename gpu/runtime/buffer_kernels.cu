/* Each thread takes pieces of 16 bytes: at once if both buffers are aligned and the piece is whole, else by bytes. */
#include "gpu/runtime/buffer_kernels.h"

namespace {

constexpr int64_t piece_bytes = sizeof(uint4), threads = 256, most_blocks = 1 << 16;

uint32_t blocks_for(int64_t bytes) {
    return static_cast<uint32_t>(cvp_min(cvp_ceil_div(bytes, threads * piece_bytes), most_blocks));
}

template <typename Whole, typename Byte>
__device__ void for_each_piece(const uint8_t *a, const uint8_t *b, int64_t bytes, Whole settles_whole, Byte take_byte) {
    const bool aligned = (reinterpret_cast<uintptr_t>(a) | reinterpret_cast<uintptr_t>(b)) % piece_bytes == 0;
    const int64_t step = gridDim.x * threads * piece_bytes;
    for (int64_t at = (blockIdx.x * threads + threadIdx.x) * piece_bytes; at < bytes; at += step) {
        if (aligned && at + piece_bytes <= bytes && settles_whole(at))
            continue;
#pragma unroll 1
        for (int64_t i = at; i < at + piece_bytes && i < bytes; i++)
            take_byte(i);
    }
}

__device__ uint4 piece_at(const uint8_t *data, int64_t at) {
    return *reinterpret_cast<const uint4 *>(data + at);
}

__global__ void copy_buffer(uint8_t *to, const uint8_t *from, int64_t bytes) {
    const auto copy_piece = [&](int64_t at) {
        *reinterpret_cast<uint4 *>(to + at) = piece_at(from, at);
        return true;
    };
    for_each_piece(to, from, bytes, copy_piece, [&](int64_t at) { to[at] = from[at]; });
}

__global__ void compare_buffers(const uint8_t *a, const uint8_t *b, int64_t bytes, cvp_difference *found) {
    using counter = unsigned long long;
    counter differing = 0, last = 0;
    const auto is_equal = [&](int64_t at) {
        const uint4 x = piece_at(a, at), y = piece_at(b, at);
        return ((x.x ^ y.x) | (x.y ^ y.y) | (x.z ^ y.z) | (x.w ^ y.w)) == 0;
    };
    for_each_piece(a, b, bytes, is_equal, [&](int64_t at) {
        if (const uint32_t bits = a[at] ^ b[at]) {
            differing++;
            last = static_cast<counter>(at) << 8 | bits;
        }
    });
    if (differing > 0) {
        atomicAdd(reinterpret_cast<counter *>(&found->bytes), differing);
        atomicMax(reinterpret_cast<counter *>(&found->last), last);
    }
}

constexpr int32_t overlays_per_launch = 16;

struct overlay_batch {
    cvp_overlay items[overlays_per_launch];
};

__device__ uint4 overlaid_piece(const cvp_overlay &o, int64_t at) {
    uint4 piece = piece_at(static_cast<const uint8_t *>(o.around), at);
    if (o.within == o.around || o.begin == o.end || at + piece_bytes <= o.begin || at >= o.end)
        return piece;
    const uint4 within = o.within ? piece_at(static_cast<const uint8_t *>(o.within), at) : uint4{};
    int64_t column = at > o.begin ? (at - o.begin) % o.pitch : at - o.begin;
#pragma unroll
    for (int32_t i = 0; i < piece_bytes; i++) {
        if (column >= 0 && column < o.row_bytes && at + i < o.end)
            reinterpret_cast<uint8_t *>(&piece)[i] = reinterpret_cast<const uint8_t *>(&within)[i];
        column = column + 1 == o.pitch ? 0 : column + 1;
    }
    return piece;
}

/* A row of blocks takes each overlay. */
__global__ void overlay_buffers(const __grid_constant__ overlay_batch batch, int32_t *mismatch) {
    const cvp_overlay &o = batch.items[blockIdx.y];
    const int64_t step = gridDim.x * threads * piece_bytes;
    uint32_t differing = 0;
    for (int64_t at = (blockIdx.x * threads + threadIdx.x) * piece_bytes; at < o.bytes; at += step) {
        uint4 &target = *reinterpret_cast<uint4 *>(static_cast<uint8_t *>(o.target) + at);
        const uint4 piece = overlaid_piece(o, at);
        if (mismatch)
            differing |= (target.x ^ piece.x) | (target.y ^ piece.y) | (target.z ^ piece.z) | (target.w ^ piece.w);
        else
            target = piece;
    }
    if (__syncthreads_or(differing != 0) && threadIdx.x == 0)
        *mismatch = 1;
}

} // namespace

void cvp_launch_overlays(cudaStream_t stream, const cvp_overlay *overlays, int32_t count, int32_t *mismatch) {
    constexpr int64_t most_blocks_across = 512;
    for (int32_t first = 0; first < count; first += overlays_per_launch) {
        overlay_batch batch{};
        const auto taken = static_cast<uint32_t>(cvp_min(count - first, overlays_per_launch));
        int64_t longest = 1;
        for (uint32_t i = 0; i < taken; i++) {
            batch.items[i] = overlays[first + i];
            longest = cvp_max(longest, batch.items[i].bytes);
        }
        const dim3 blocks(static_cast<uint32_t>(cvp_min(blocks_for(longest), most_blocks_across)), taken);
        overlay_buffers<<<blocks, threads, 0, stream>>>(batch, mismatch);
    }
}

void cvp_launch_buffer_copy(cudaStream_t stream, void *to, const void *from, int64_t bytes) {
    copy_buffer<<<blocks_for(bytes), threads, 0, stream>>>(static_cast<uint8_t *>(to),
                                                           static_cast<const uint8_t *>(from), bytes);
}

void cvp_launch_buffer_compare(cudaStream_t stream, const void *a, const void *b, int64_t bytes,
                               cvp_difference *found) {
    compare_buffers<<<blocks_for(bytes), threads, 0, stream>>>(static_cast<const uint8_t *>(a),
                                                               static_cast<const uint8_t *>(b), bytes, found);
}

cudaError_t cvp_load_buffer_kernel(cudaFuncAttributes *attributes) {
    return cudaFuncGetAttributes(attributes, copy_buffer);
}
