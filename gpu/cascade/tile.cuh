/* A tile in shared memory: a piece of one level, resized straight from the source, and its own integrals.
 *
 * Where windows are two pixels apart, a row of an integral holds its even columns and then its odd ones, so that
 * neighbouring windows read neighbouring banks at either step. */
#ifndef GPU_CASCADE_TILE_CUH
#define GPU_CASCADE_TILE_CUH

#include "gpu/cascade/warp.cuh"

namespace cvp::cascade {

/* Loads that a serial pass keeps in flight. */
constexpr int32_t BATCH = 8;

struct Plane {
    int32_t pitch, step;

    __device__ int32_t at(int32_t x, int32_t y) const {
        return y * pitch + (step == 1 ? x : x / 2 + x % 2 * (pitch / 2 + 1));
    }
};

struct Tile {
    Plane plane;
    int32_t width, height; /* in pixels; the integrals have one more each way */
    uint32_t *sums;
    uint8_t *pixels;
};

/* The first of two source pixels, times 512, plus the share of the second in 256ths. Beyond the source it is the
 * last pixel alone, so a tile may overhang its level. */
__device__ inline int32_t tap_at(int32_t index, double stride, int32_t length) {
    const double centre = fmin(fmax(__dmul_rn(stride, index + 0.5) - 0.5, 0.0), length - 1.0);
    const int32_t first = __double2int_rd(centre);
    return first * 512 + __double2int_rn((centre - first) * 256);
}

/* A warp takes 32 columns of every few rows. */
__device__ inline void resize(const Tile &tile, const cvp_mat &src, const cvp_cascade_level &level, int32_t left,
                              int32_t top, int32_t *taps) {
    const int32_t warps = blockDim.x / WARP;
    for (int32_t y = threadIdx.x; y < tile.height; y += blockDim.x)
        taps[y] = tap_at(top + y, level.stride_y, static_cast<int32_t>(src.rows));
    __syncthreads();
    for (int32_t x = lane_index(); x < tile.width; x += WARP) {
        const int32_t across = tap_at(left + x, level.stride_x, static_cast<int32_t>(src.cols));
        const int32_t right = across & 511, beside = right != 0;
        const uint8_t *column = static_cast<const uint8_t *>(src.data) + (across >> 9);
#pragma unroll 4
        for (int32_t y = warp_index(); y < tile.height; y += warps) {
            const int32_t down = taps[y] & 511;
            const uint8_t *upper = column + (taps[y] >> 9) * src.pitch, *lower = down ? upper + src.pitch : upper;
            const int32_t high = __ldg(upper) * (256 - right) + __ldg(upper + beside) * right;
            const int32_t low = __ldg(lower) * (256 - right) + __ldg(lower + beside) * right;
            tile.pixels[y * tile.width + x] = static_cast<uint8_t>((high * (256 - down) + low * down + 32768) >> 16);
        }
    }
    __syncthreads();
}

/* A thread sums down each column, and then one along each row; the odd pitch keeps those in different banks. */
template <bool SQUARED>
__device__ inline void integrate(const Tile &tile) {
    const int32_t pitch = tile.plane.pitch;
    for (int32_t x = threadIdx.x; x < tile.width; x += blockDim.x) {
        uint32_t *column = tile.sums + tile.plane.at(x + 1, 0), sum = 0;
        column[0] = 0;
        for (int32_t top = 0; top < tile.height; top += BATCH) {
            uint32_t values[BATCH];
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++)
                values[i] = top + i < tile.height ? tile.pixels[(top + i) * tile.width + x] : 0;
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++) {
                sum += SQUARED ? values[i] * values[i] : values[i];
                if (top + i < tile.height)
                    column[(top + i + 1) * pitch] = sum;
            }
        }
    }
    __syncthreads();
    const int32_t pair_words = tile.plane.at(2, 0);
    for (int32_t y = threadIdx.x; y <= tile.height; y += blockDim.x) {
        uint32_t *odd = tile.sums + tile.plane.at(1, y), *even = tile.sums + tile.plane.at(2, y), sum = 0;
        tile.sums[y * pitch] = 0;
        for (int32_t left = 0; left < tile.width; left += BATCH) {
            uint32_t values[BATCH];
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++)
                values[i] = left + i < tile.width ? (i % 2 ? even : odd)[i / 2 * pair_words] : 0;
#pragma unroll
            for (int32_t i = 0; i < BATCH; i++) {
                sum += values[i];
                if (left + i < tile.width)
                    (i % 2 ? even : odd)[i / 2 * pair_words] = sum;
            }
            odd += BATCH / 2 * pair_words;
            even += BATCH / 2 * pair_words;
        }
    }
    __syncthreads();
}

/* Of the pixels in row y that lie left of x. */
__device__ inline uint32_t row_sum(const Tile &tile, int32_t x, int32_t y) {
    const uint32_t *above = tile.sums + tile.plane.at(x, y);
    return above[tile.plane.pitch] - above[0];
}

/* The triangle above a point is the row sums along its right edge, less those along its left. Whatever is constant
 * along a diagonal cancels among a rectangle's four corners, so each diagonal starts from 0 where it enters. */
__device__ inline void integrate_tilted(const Tile &tile, uint32_t *tilted) {
    for (int32_t diagonal = threadIdx.x; diagonal <= tile.width + tile.height; diagonal += blockDim.x) {
        uint32_t sum = 0;
        for (int32_t y = max(diagonal - tile.width, 0); y <= min(diagonal, tile.height); y++) {
            sum += y > 0 ? row_sum(tile, diagonal - y, y - 1) : 0;
            tilted[tile.plane.at(diagonal - y, y)] = sum;
        }
    }
    __syncthreads();
    for (int32_t shift = static_cast<int32_t>(threadIdx.x) - tile.height; shift < tile.width; shift += blockDim.x) {
        uint32_t sum = 0;
        for (int32_t y = max(1 - shift, 1); y <= min(tile.width - shift, tile.height); y++) {
            sum += row_sum(tile, shift + y - 1, y - 1);
            tilted[tile.plane.at(shift + y, y)] -= sum;
        }
    }
    __syncthreads();
}

} // namespace cvp::cascade

#endif
