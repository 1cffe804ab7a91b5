/* The rectangle of the source that holds every tap of a tile of a warp. */
#ifndef GPU_REMAP_FOOTPRINT_CUH
#define GPU_REMAP_FOOTPRINT_CUH

#include "gpu/remap/backward.cuh"
#include "gpu/remap/taps.cuh"

namespace cvp {

constexpr int QUAD = 4;

/* The first and last of each. */
struct tile_corners {
    uint32_t rows[2], cols[2];
};

struct footprint {
    int32_t top, left, rows, cols; /* `left` and `cols` are whole quads */
    bool is_steep;                 /* a row of the tile runs mostly along a column of the source */

    __device__ bool misses(const cvp_mat &image) const {
        return top + rows <= 0 || top >= image.rows || left + cols <= 0 || left >= image.cols;
    }

    __device__ bool lies_in(const cvp_mat &image, int32_t spare_cols) const {
        return top >= 0 && top + rows <= image.rows && left >= spare_cols && left + cols + spare_cols <= image.cols;
    }
};

/* More than two positions' errors together, in a tile that is tame. */
constexpr float POSITION_SLACK = 0.5f;

/* Whether the divisor keeps its sign, so that the corners enclose all positions, and no sum cancels so far that a
 * position could be off by 38 x 2^-24 x FARTHEST. NaN is not tame. */
__device__ inline bool is_tame(const warped_positions &positions, const tile_corners &tile) {
    constexpr float FARTHEST = 0x1p16f, MOST_CANCELLED = 16, LEAST_DIVISOR = 0x1p-60f, MOST_DIVISOR = 0x1p60f;
    float left[2], right[2];
    positions.along(2, tile.rows, tile.cols[0], left);
    positions.along(2, tile.rows, tile.cols[1], right);
    const float lowest = fminf(fminf(left[0], left[1]), fminf(right[0], right[1]));
    const float highest = fmaxf(fmaxf(left[0], left[1]), fmaxf(right[0], right[1]));
    const float divisor = fmaxf(lowest, -highest);
    const auto terms = [&](int axis) { return positions.magnitude(axis, tile.rows[1], tile.cols[1]); };
    return (divisor > LEAST_DIVISOR) & (divisor < MOST_DIVISOR) & (terms(0) <= FARTHEST * divisor) &
           (terms(1) <= FARTHEST * divisor) & (terms(2) <= MOST_CANCELLED * divisor);
}

struct tap_range {
    int32_t first, end;
};

template <int TAPS>
__device__ tap_range taps_between(const float (&corners)[4]) {
    const float lowest = fminf(fminf(corners[0], corners[1]), fminf(corners[2], corners[3]));
    const float highest = fmaxf(fmaxf(corners[0], corners[1]), fmaxf(corners[2], corners[3]));
    constexpr int32_t TAPS_AFTER = (TAPS + 1) / 2; /* a single tap may be rounded up */
    return {int32_t(floorf(lowest - POSITION_SLACK)) - TAPS_BEFORE<TAPS>,
            int32_t(floorf(highest + POSITION_SLACK)) + TAPS_AFTER + 1};
}

/* The tile is tame. */
template <int TAPS>
__device__ footprint footprint_of(const warped_positions &positions, const tile_corners &tile) {
    float x[4], y[4];
    positions.find(tile.rows, tile.cols[0], x, y);
    positions.find(tile.rows, tile.cols[1], x + 2, y + 2);
    const tap_range across = taps_between<TAPS>(x), down = taps_between<TAPS>(y);
    const int32_t left = across.first & -QUAD, right = (across.end + QUAD - 1) & -QUAD;
    return {down.first, left, down.end - down.first, right - left, fabsf(y[2] - y[0]) > 2 * fabsf(x[2] - x[0])};
}

} // namespace cvp

#endif
