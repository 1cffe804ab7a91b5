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
    const uint32_t *corner;
    Index pitch; /* in entries */

    __device__ __forceinline__ uint32_t at(int32_t x, int32_t y) const {
        return corner[y * pitch + x];
    }

    __device__ __forceinline__ uint32_t box(int32_t left, int32_t top, int32_t right, int32_t bottom) const {
        return at(right, bottom) - at(left, bottom) - at(right, top) + at(left, top);
    }
};

template <typename Index>
__device__ __forceinline__ box_sums<Index> sums_at(const cvp_mat &integral, cvp_surf_candidate at) {
    const Index pitch = Index(integral.pitch >> 2);
    const int32_t half = half_width(at.layer);
    const Index corner = ((at.row - half) * pitch + (at.col - half)) << at.octave;
    return {static_cast<const uint32_t *>(integral.data) + corner, pitch};
}

/* Converting f32 to f64 is slow. A box's mean is never negative, so its bits, moved to where f64 has them, are exactly
 * the mean over this factor. Multiplying by it is exact too, so a fused multiply-add rounds as the plain sum does. */
constexpr double WIDENED = 0x1p896;

__device__ __forceinline__ double shrunk(float mean) {
    return __longlong_as_double(int64_t(__float_as_uint(mean)) << 29);
}

__device__ __forceinline__ float second_derivative(float first, float middle, float last) {
    const double two = __fma_rn(shrunk(middle), -2 * WIDENED, shrunk(first) * WIDENED);
    return float(__fma_rn(shrunk(last), WIDENED, two));
}

__device__ __forceinline__ float mixed_derivative(const float (&means)[4]) {
    const double two = __fma_rn(shrunk(means[1]), -WIDENED, shrunk(means[0]) * WIDENED);
    return float(__fma_rn(shrunk(means[3]), WIDENED, __fma_rn(shrunk(means[2]), -WIDENED, two)));
}

struct hessian {
    float response, trace;
};

/* The integral at the two ends of a box's upper or lower edge. */
struct box_edge {
    uint32_t left, right;

    __device__ uint32_t sum_above() const {
        return right - left;
    }
};

/* The boxes of Dxx count from the left, and those of Dxy row by row. */
struct stride_edges {
    box_edge xx_upper[3], xx_lower[3], yy_lower, xy_lower[4];
};

/* Goes down the image in strides of a third of the filter. That is the height of every box of Dyy and Dxy, so one
 * place's lower edges are the next one's upper edges, and a stride reads 18 entries of the integral instead of 32. */
template <typename Index>
class hessian_walk {
  public:
    __device__ __forceinline__ hessian_walk(box_sums<Index> start, int32_t filter_side, box_weights filter_weights)
        : sums(start), side(filter_side), weights(filter_weights) {
        above_yy = edge(0, 2, 7).sum_above();
        yy_first = mean_down_to(edge(3, 2, 7), above_yy, weights.straight);
        yy_middle = mean_down_to(edge(6, 2, 7), above_yy, weights.straight);
#pragma unroll
        for (int32_t i = 0; i < 4; i++)
            above_xy[i] = xy_edge(i, 0).sum_above();
    }

    __device__ __forceinline__ stride_edges read() const {
        return {{edge(2, 0, 3), edge(2, 3, 6), edge(2, 6, 9)},
                {edge(7, 0, 3), edge(7, 3, 6), edge(7, 6, 9)},
                edge(9, 2, 7),
                {xy_edge(0, 3), xy_edge(1, 3), xy_edge(2, 3), xy_edge(3, 3)}};
    }

    __device__ __forceinline__ hessian next() {
        return next(read());
    }

    __device__ __forceinline__ hessian next(const stride_edges &edges) {
        const auto xx_mean = [&](int32_t box) {
            const uint32_t sum = edges.xx_lower[box].sum_above() - edges.xx_upper[box].sum_above();
            return __fmul_rn(float(sum), weights.straight);
        };
        const float dxx = second_derivative(xx_mean(0), xx_mean(1), xx_mean(2));
        const float yy_last = mean_down_to(edges.yy_lower, above_yy, weights.straight);
        const float dyy = second_derivative(yy_first, yy_middle, yy_last);
        float xy_means[4];
#pragma unroll
        for (int32_t i = 0; i < 4; i++)
            xy_means[i] = mean_down_to(edges.xy_lower[i], above_xy[i], weights.diagonal);
        const float dxy = mixed_derivative(xy_means);
        yy_first = yy_middle;
        yy_middle = yy_last;
        sums.corner += offset(3) * sums.pitch;
        return {__fsub_rn(__fmul_rn(dxx, dyy), __fmul_rn(__fmul_rn(0.81f, dxy), dxy)), __fadd_rn(dxx, dyy)};
    }

  private:
    /* These take coordinates of the 9 x 9 design. */
    __device__ __forceinline__ int32_t offset(int32_t coordinate) const {
        return coordinate / 3 * (side / 3) + design_offset(coordinate % 3, side);
    }

    __device__ __forceinline__ box_edge edge(int32_t row, int32_t left, int32_t right) const {
        return {sums.at(offset(left), offset(row)), sums.at(offset(right), offset(row))};
    }

    __device__ __forceinline__ box_edge xy_edge(int32_t box, int32_t below_top) const {
        const int32_t left = 1 + box % 2 * 4, top = 1 + box / 2 * 4;
        return edge(top + below_top, left, left + 3);
    }

    /* The mean of a box. `above` moves from its upper edge to its lower one. */
    __device__ __forceinline__ static float mean_down_to(box_edge lower, uint32_t &above, float weight) {
        const uint32_t sum = lower.sum_above() - above;
        above = lower.sum_above();
        return __fmul_rn(float(sum), weight);
    }

    box_sums<Index> sums;
    int32_t side;
    box_weights weights;
    uint32_t above_yy, above_xy[4];
    float yy_first, yy_middle;
};

#endif
