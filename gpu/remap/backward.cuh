/* A warp's positions. The matrix is inverted in f64, and then each pixel takes a few f32 operations. */
#ifndef GPU_REMAP_BACKWARD_CUH
#define GPU_REMAP_BACKWARD_CUH

#include "gpu/common/warp.cuh"
#include "gpu/remap/launch.h"

namespace cvp {

__device__ inline double entry_of(const cvp_mat &matrix, int row, int col) {
    if (row == matrix.rows)
        return col == 2;
    const uint8_t *values = static_cast<const uint8_t *>(matrix.data) + row * matrix.pitch;
    return matrix.type == CVP_F32 ? double{reinterpret_cast<const float *>(values)[col]}
                                  : reinterpret_cast<const double *>(values)[col];
}

/* False if the matrix is singular. */
__device__ inline bool invert(double (&m)[3][3]) {
    double adjugate[3][3], determinant = 0, magnitude = 0;
#pragma unroll
    for (int i = 0; i < 9; i++) {
        const int row = i / 3, col = i % 3;
        const double first = m[(row + 1) % 3][(col + 1) % 3] * m[(row + 2) % 3][(col + 2) % 3];
        const double second = m[(row + 1) % 3][(col + 2) % 3] * m[(row + 2) % 3][(col + 1) % 3];
        adjugate[col][row] = first - second;
        if (row == 2) {
            determinant += m[row][col] * adjugate[col][row];
            magnitude += fabs(m[row][col]) * (fabs(first) + fabs(second));
        }
    }
    const double reciprocal = 1 / determinant;
#pragma unroll
    for (int i = 0; i < 9; i++)
        m[i / 3][i % 3] = adjugate[i / 3][i % 3] * reciprocal;
    return fabs(determinant) > CVP_SINGULAR_SHARE * magnitude;
}

/* From `dst` to `src`, a row for each of x, y and the divisor. Where there is no transform, NaN makes every pixel the
 * constant. A whole warp calls this, to read the entries together, and its first lane writes. */
__device__ inline void find_backward(const cvp_mat &matrix, bool is_backward, float4 (&backward)[3]) {
    const double own = entry_of(matrix, lane_id() / 3 % 3, lane_id() % 3);
    bool exists = __all_sync(ALL_LANES, isfinite(own));
    double m[3][3];
#pragma unroll
    for (int i = 0; i < 9; i++)
        m[i / 3][i % 3] = __shfl_sync(ALL_LANES, own, i);
    if (lane_id() > 0)
        return;
    if (!is_backward)
        exists &= invert(m);
#pragma unroll
    for (int row = 0; row < 3; row++)
        backward[row] = make_float4(float(m[row][0]), float(m[row][1]), exists ? float(m[row][2]) : NAN, 0);
}

struct warped_positions {
    using position = float;
    static constexpr bool MAY_WIDEN = false;
    const float4 *backward;
    uint32_t first_row, first_col;
    bool is_perspective;

    template <int COUNT>
    __device__ void along(int axis, const uint32_t (&rows)[COUNT], uint32_t col, float *values) const {
        const float4 m = backward[axis];
        const float in_column = fmaf(m.x, float(first_col + col), m.z);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            values[i] = fmaf(m.y, float(first_row + rows[i]), in_column);
    }

    /* Of the three terms that `along` adds. */
    __device__ float magnitude(int axis, uint32_t row, uint32_t col) const {
        const float4 m = backward[axis];
        return fabsf(m.x) * float(first_col + col) + fabsf(m.y) * float(first_row + row) + fabsf(m.z);
    }

    /* One branch for all pixels, so that an affine transform pays nothing for the division. */
    template <int COUNT>
    __device__ void find(const uint32_t (&rows)[COUNT], uint32_t col, float *x, float *y) const {
        along(0, rows, col, x);
        along(1, rows, col, y);
        if (is_perspective) {
            float divisors[COUNT];
            along(2, rows, col, divisors);
#pragma unroll
            for (int i = 0; i < COUNT; i++) {
                const float reciprocal = __fdividef(1, divisors[i]);
                /* Not fused into the sampler's subtraction, whose fraction could then be negative. */
                x[i] = __fmul_rn(x[i], reciprocal), y[i] = __fmul_rn(y[i], reciprocal);
            }
        }
    }
};

} // namespace cvp

#endif
