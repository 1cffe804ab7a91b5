/* warp: one thread inverts the matrix in f64, and then each pixel's position takes a few f32 operations. */
#include "gpu/remap/tiles.cuh"

namespace {

using namespace cvp;

__device__ double entry_of(const cvp_mat &matrix, int row, int col) {
    if (row == matrix.rows)
        return col == 2;
    const uint8_t *values = static_cast<const uint8_t *>(matrix.data) + row * matrix.pitch;
    return matrix.type == CVP_F32 ? double{reinterpret_cast<const float *>(values)[col]}
                                  : reinterpret_cast<const double *>(values)[col];
}

/* False if the matrix is singular. */
__device__ bool invert(double (&m)[3][3]) {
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

/* Where there is no transform, NaN makes every pixel the constant. */
__global__ void find_backward(const cvp_mat matrix, bool is_backward, cvp_backward *backward) {
    double m[3][3];
    bool exists = true;
#pragma unroll
    for (int i = 0; i < 9; i++) {
        m[i / 3][i % 3] = entry_of(matrix, i / 3, i % 3);
        exists &= isfinite(m[i / 3][i % 3]);
    }
    if (!is_backward)
        exists &= invert(m);
#pragma unroll
    for (int row = 0; row < 3; row++)
        reinterpret_cast<float4 *>(backward)[row] =
            make_float4(float(m[row][0]), float(m[row][1]), exists ? float(m[row][2]) : NAN, 0);
}

struct warped_positions {
    using position = float;
    static constexpr bool MAY_WIDEN = false;
    const float4 *backward;
    uint32_t first_row, first_col;
    bool is_perspective;

    template <int COUNT>
    __device__ void along(int axis, const uint32_t (&rows)[COUNT], uint32_t col, float *values) const {
        const float4 m = __ldg(backward + axis);
        const float in_column = fmaf(m.x, float(first_col + col), m.z);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            values[i] = fmaf(m.y, float(first_row + rows[i]), in_column);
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

} // namespace

void cvp_launch_backward(cudaStream_t stream, const cvp_warp_args *call, cvp_backward *backward) {
    find_backward<<<1, 1, 0, stream>>>(call->matrix, call->inverse != 0, backward);
}

void cvp_launch_warp(const cvp_sampling *call, const cvp_backward *backward, bool is_perspective) {
    launch_tiles(*call, warped_positions{reinterpret_cast<const float4 *>(backward), uint32_t(call->slab.row),
                                         uint32_t(call->slab.col), is_perspective});
}
