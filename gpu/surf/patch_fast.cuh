/* A patch by sampling=fast, made by one warp in shared memory. */
#ifndef GPU_SURF_PATCH_FAST_CUH
#define GPU_SURF_PATCH_FAST_CUH

#include "gpu/surf/describe_common.cuh"

namespace {

/* A position is a term of its column plus a term of its row. Each entry holds (x, y) for two neighbours in the window.
 */
struct fast_terms {
    float4 columns[SIDE], rows[SIDE];
    float fractions[SIDE];
};

__device__ inline void set_terms(const cvp_window &window, int32_t index, fast_terms &terms) {
    const float at = __fmul_rn(__fdiv_rn(float(index), SIDE), float(window.side));
    const float near = floorf(at) - 0.5f * float(window.side - 1), far = near + 1; /* exact */
    const float4 step = {__fmul_rn(near, window.sine), __fmul_rn(near, window.cosine), __fmul_rn(far, window.sine),
                         __fmul_rn(far, window.cosine)};
    terms.rows[index] = step;
    terms.columns[index] = {__fadd_rn(window.x, step.y), __fsub_rn(window.y, step.x), __fadd_rn(window.x, step.w),
                            __fsub_rn(window.y, step.z)};
    terms.fractions[index] = __fsub_rn(at, floorf(at));
}

__device__ inline uint32_t floor_within(float value, float last) {
    return __float_as_uint(__fadd_rd(clamp_to(value, 0.0f, last), WHOLE)) - WHOLE_BITS;
}

__device__ inline void sample_fast(const cvp_mat &image, const cvp_window &window, fast_terms &terms, float *patch) {
    constexpr int32_t STRIP = 7, STRIP_VALUES = STRIP * SIDE;
    if (lane_id() < SIDE)
        set_terms(window, lane_id(), terms);
    __syncwarp();
    const float last_x = float(int32_t(image.cols) - 1), last_y = float(int32_t(image.rows) - 1);
    const auto pixel = [&](float column_x, float column_y, float row_x, float row_y) {
        const uint8_t *row = row_of<const uint8_t>(image, floor_within(__fadd_rn(column_y, row_y), last_y));
        return __uint_as_float(WHOLE_BITS | __ldg(row + floor_within(__fadd_rn(column_x, row_x), last_x)));
    };
    /* Going down strips of the patch keeps the warp's reads close together. */
#pragma unroll 2
    for (uint32_t first = 0; first < SIDE * SIDE; first += WARP) {
        const uint32_t index = first + lane_id(), read = min(index, uint32_t(SIDE * SIDE - 1));
        const uint32_t r = read % STRIP_VALUES / STRIP, c = read / STRIP_VALUES * STRIP + read % STRIP;
        const float4 column = terms.columns[c], row = terms.rows[r];
        const float value = blend(pixel(column.x, column.y, row.x, row.y), pixel(column.z, column.w, row.x, row.y),
                                  pixel(column.x, column.y, row.z, row.w), pixel(column.z, column.w, row.z, row.w),
                                  terms.fractions[c], terms.fractions[r]);
        if (index == read)
            patch[r * SIDE + c] = value;
    }
}

} // namespace

#endif
