/* What the filter kernels share: where a block's tile lies, its loading as floats, and the storing of rows. */
#ifndef GPU_FILTER_TILES_CUH
#define GPU_FILTER_TILES_CUH

#include "gpu/common/numbers.cuh"
#include "gpu/common/tile.cuh"
#include "gpu/filter/launch.h"

namespace cvp::filter {

constexpr int32_t WARP = 32, WARP_ROWS = CVP_FILTER_WARP_ROWS, TILE_VALUES = CVP_FILTER_TILE_VALUES;

extern __shared__ uint4 shared_vectors[];

/* The block's outputs, cut to the image. A few blocks of a very tall one have no rows. */
struct tile_place {
    int64_t top, first;
    int32_t rows, values;
};

inline dim3 grid_of(const cvp_filter_job &job) {
    return dim3(job.grid[0], job.grid[1], job.grid[2]);
}

__device__ inline tile_place place_tile(const cvp_filter_job &job, int32_t tile_values) {
    const int64_t top = static_cast<int64_t>(blockIdx.z * gridDim.y + blockIdx.y) * job.tile_rows;
    const int64_t first = static_cast<int64_t>(blockIdx.x) * tile_values;
    return {top, first, clamp_to_tile(job.src.rows - top, 0, job.tile_rows),
            clamp_to_tile(job.src.cols * job.src.channels - first, 0, tile_values)};
}

__device__ inline uint8_t *output_at(const cvp_filter_job &job, const tile_place &place, int32_t row, int32_t size) {
    return static_cast<uint8_t *>(job.dst.data) + (place.top + row) * job.dst.pitch + place.first * size;
}

/* Visits only what the tile's outputs need. The rest of shared memory holds anything, and feeds sums that are dropped.
 */
template <typename T, int32_t QUADS, int32_t IN_FLIGHT, typename Keep>
__device__ void visit_inputs(const cvp_filter_job &job, const tile_place &place, int32_t tile_values, Keep keep) {
    const bordered_image image = {
        job.src, job.border_x, job.border_y, {job.constant[0], job.constant[1], job.constant[2], job.constant[3]}};
    const tile_area area = {place.top - job.anchor_y, place.first - job.halo, place.rows + job.height - 1,
                            job.quads - (tile_values - place.values) / 4};
    visit_tile<T, QUADS, IN_FLIGHT>(image, area, keep);
}

/* Calls `use` with a value of the type that holds the depth, for either sign. */
template <typename Use>
__device__ void with_filter_storage(cvp_type depth, Use use) {
    if (depth == CVP_F32)
        use(float{});
    else if (depth == CVP_U8)
        use(uint8_t{});
    else
        use(uint16_t{});
}

/* Calls `keep(row, quad, float4)` for every input. */
template <typename Keep>
__device__ void load_floats(const cvp_filter_job &job, const tile_place &place, Keep keep) {
    with_filter_storage(job.src.type, [&](auto storage) {
        using T = decltype(storage);
        const bool is_signed = sizeof(T) == 2 && job.src.type == CVP_S16;
        visit_inputs<T, 1, 7>(job, place, TILE_VALUES, [&](int32_t row, int32_t quad, const pack<T, 4> &values) {
            keep(row, quad,
                 make_float4(real_at<float>(values, 0, is_signed), real_at<float>(values, 1, is_signed),
                             real_at<float>(values, 2, is_signed), real_at<float>(values, 3, is_signed)));
        });
    });
}

/* A warp copies `bytes` from shared memory to any address: by whole aligned words, and by bytes at both ends. */
static __device__ __noinline__ void copy_staged(uint8_t *to, int32_t first_vector, int32_t bytes) {
    const uint32_t *staged = reinterpret_cast<const uint32_t *>(shared_vectors + first_vector);
    const int32_t lane = threadIdx.x % WARP;
    const int32_t head = min(bytes, static_cast<int32_t>(-reinterpret_cast<uintptr_t>(to) % 4));
    const int32_t words = (bytes - head) / 4, end_byte = lane < head ? lane : 4 * words + lane;
    __syncwarp();
#pragma unroll 1
    for (int32_t i = lane; i < words; i += WARP)
        reinterpret_cast<uint32_t *>(to + head)[i] = __funnelshift_r(staged[i], head ? staged[i + 1] : 0, 8 * head);
    if (end_byte < bytes)
        to[end_byte] = reinterpret_cast<const uint8_t *>(staged)[end_byte];
    __syncwarp();
}

/* Stores rows of which each lane of a warp has the next N values. Rows that are cut or not aligned pass through shared
 * memory, since lanes that each wrote their own bytes would touch every sector many times. */
template <typename T, int32_t N>
class row_writer {
  public:
    __device__ row_writer(const cvp_filter_job &job, const tile_place &place, int32_t row, int32_t tile_bytes)
        : to(output_at(job, place, row, sizeof(T))), pitch(job.dst.pitch), bytes(place.values * sizeof(T)),
          first_vector(tile_bytes / sizeof(uint4) + threadIdx.x / WARP * WARP),
          is_direct(place.values == WARP * N && (reinterpret_cast<uintptr_t>(to) | pitch) % BYTES == 0) {}

    __device__ void write_next(const pack<T, N> &values) {
        const int32_t offset = threadIdx.x % WARP * BYTES;
        if (is_direct) {
            values.store(to + offset);
        } else {
            values.store(reinterpret_cast<uint8_t *>(shared_vectors + first_vector) + offset);
            copy_staged(to, first_vector, bytes);
        }
        to += pitch;
    }

  private:
    static constexpr int32_t BYTES = pack<T, N>::BYTES;
    uint8_t *to;
    int64_t pitch;
    int32_t bytes, first_vector;
    bool is_direct;
};

} // namespace cvp::filter

#endif
