/* The layers' geometry, and the response at a grid point. */
#ifndef GPU_SURF_HESSIAN_CUH
#define GPU_SURF_HESSIAN_CUH

#include "gpu/surf/detect.h"

/* Both are counted in the octave's steps. */
__host__ __device__ constexpr int32_t half_width(int32_t layer) {
    return 4 + 3 * layer;
}

__host__ __device__ constexpr int32_t search_border(int32_t layer) {
    return half_width(layer + 1) + 1;
}

__host__ __device__ constexpr int32_t filter_side(int32_t octave, int32_t layer) {
    return (2 * half_width(layer) + 1) << octave;
}

/* The pixel offset of a coordinate of the 9 x 9 design. */
__device__ constexpr int32_t design_offset(int32_t coordinate, int32_t side) {
    return (2 * coordinate * side + 9) / 18;
}

__device__ inline bool is_inside(const cvp_detect_job &job, cvp_surf_candidate at, int32_t border) {
    return at.row >= border && at.row < (job.rows >> at.octave) - border && at.col >= border &&
           at.col < (job.cols >> at.octave) - border;
}

/* The side is a multiple of 3, so the six boxes of Dxx and Dyy have one area, and the four of Dxy another. */
struct box_weights {
    float straight, diagonal;
};

__device__ inline box_weights weights_of(int32_t side) {
    const int32_t third = side / 3, breadth = design_offset(7, side) - design_offset(2, side);
    return {__fdiv_rn(1, float(third * breadth)), __fdiv_rn(1, float(third * third))};
}

/* An integral, seen from a filter's top left corner. */
template <typename Index>
struct box_sums {
    const uint32_t *table;
    Index corner, pitch; /* in entries */

    __device__ __forceinline__ uint32_t box(int32_t left, int32_t top, int32_t right, int32_t bottom) const {
        const Index upper = corner + top * pitch, lower = corner + bottom * pitch;
        return table[lower + right] - table[lower + left] - table[upper + right] + table[upper + left];
    }
};

template <typename Index>
__device__ __forceinline__ box_sums<Index> sums_at(const cvp_mat &integral, cvp_surf_candidate at) {
    const Index pitch = Index(integral.pitch >> 2);
    const int32_t half = half_width(at.layer);
    return {static_cast<const uint32_t *>(integral.data), ((at.row - half) * pitch + (at.col - half)) << at.octave,
            pitch};
}

/* Converting f32 to f64 is slow. A box's mean is never negative, so its bits, moved to where f64 has them, are exactly
 * the mean over this factor. Multiplying by it is exact too, so a fused multiply-add rounds as the plain sum does. */
constexpr double WIDENED = 0x1p896;

__device__ __forceinline__ double shrunk_mean(uint32_t sum, float weight) {
    return __longlong_as_double(int64_t(__float_as_uint(__fmul_rn(float(sum), weight))) << 29);
}

__device__ __forceinline__ float second_derivative(uint32_t first, uint32_t middle, uint32_t last, float weight) {
    const double two = __fma_rn(shrunk_mean(middle, weight), -2 * WIDENED, shrunk_mean(first, weight) * WIDENED);
    return float(__fma_rn(shrunk_mean(last, weight), WIDENED, two));
}

struct hessian {
    float response, trace;
};

template <typename Index>
__device__ __forceinline__ hessian hessian_of(box_sums<Index> sums, int32_t side, box_weights weights) {
    const int32_t third = side / 3;
    const auto offset = [&](int32_t k) { return k / 3 * third + design_offset(k % 3, side); };
    const auto box = [&](int32_t left, int32_t top, int32_t right, int32_t bottom) {
        return sums.box(offset(left), offset(top), offset(right), offset(bottom));
    };
    const float dxx = second_derivative(box(0, 2, 3, 7), box(3, 2, 6, 7), box(6, 2, 9, 7), weights.straight);
    const float dyy = second_derivative(box(2, 0, 7, 3), box(2, 3, 7, 6), box(2, 6, 7, 9), weights.straight);
    double mixed = shrunk_mean(box(1, 1, 4, 4), weights.diagonal) * WIDENED;
    mixed = __fma_rn(shrunk_mean(box(5, 1, 8, 4), weights.diagonal), -WIDENED, mixed);
    mixed = __fma_rn(shrunk_mean(box(1, 5, 4, 8), weights.diagonal), -WIDENED, mixed);
    const float dxy = float(__fma_rn(shrunk_mean(box(5, 5, 8, 8), weights.diagonal), WIDENED, mixed));
    return {__fsub_rn(__fmul_rn(dxx, dyy), __fmul_rn(__fmul_rn(0.81f, dxy), dxy)), __fadd_rn(dxx, dyy)};
}

#endif
