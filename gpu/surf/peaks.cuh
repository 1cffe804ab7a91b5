/* From responses to keypoints. `value(p, q, r)` is the response p columns, q rows and r layers from the grid point. */
#ifndef GPU_SURF_PEAKS_CUH
#define GPU_SURF_PEAKS_CUH

#include "gpu/surf/cells.cuh"
#include "gpu/surf/hessian.cuh"
#include "gpu/surf/keys.cuh"

/* Whether the point is strictly above its neighbours that are r layers away. */
template <typename Values>
__device__ __forceinline__ bool tops_layer(float response, Values value, int32_t r) {
    bool tops = true;
#pragma unroll
    for (int32_t i = 0; i < 9; i++)
        if (i != 4 || r != 0)
            tops &= response > value(i % 3 - 1, i / 3 - 1, r);
    return tops;
}

/* Whether the mask, if there is one, allows half of the filter's square. */
__device__ inline bool is_covered(const cvp_detect_job &job, cvp_surf_candidate at) {
    if (!job.mask_counts.data)
        return true;
    const int32_t side = filter_side(at.octave, at.layer);
    const uint32_t allowed = sums_at<int32_t>(job.mask_counts, at).box(0, 0, side, side);
    return __fmul_rn(float(allowed), __fdiv_rn(1, float(side * side))) >= 0.5f;
}

/* A float whose every operation is rounded, and never fused with the next. */
struct unfused {
    float value;

    __device__ unfused operator+(unfused other) const {
        return {__fadd_rn(value, other.value)};
    }
    __device__ unfused operator-(unfused other) const {
        return {__fsub_rn(value, other.value)};
    }
    __device__ unfused operator*(unfused other) const {
        return {__fmul_rn(value, other.value)};
    }
};

/* Takes one Newton step from a candidate, and appends the keypoint unless a rule drops it. */
template <typename Values>
__device__ __forceinline__ void refine(const cvp_detect_job &job, cvp_surf_candidate at, Values value, float trace) {
    const auto v = [&](int32_t p, int32_t q, int32_t r) { return unfused{value(p, q, r)}; };
    const unfused minus_half = {-0.5f}, quarter = {0.25f}, twice = v(0, 0, 0) * unfused{2};
    const unfused g1 = (v(1, 0, 0) - v(-1, 0, 0)) * minus_half;
    const unfused g2 = (v(0, 1, 0) - v(0, -1, 0)) * minus_half;
    const unfused g3 = (v(0, 0, 1) - v(0, 0, -1)) * minus_half;
    const unfused a = v(-1, 0, 0) - twice + v(1, 0, 0);
    const unfused d = v(0, -1, 0) - twice + v(0, 1, 0);
    const unfused f = v(0, 0, -1) - twice + v(0, 0, 1);
    const unfused h = (v(1, 1, 0) - v(-1, 1, 0) - v(1, -1, 0) + v(-1, -1, 0)) * quarter;
    const unfused c = (v(1, 0, 1) - v(-1, 0, 1) - v(1, 0, -1) + v(-1, 0, -1)) * quarter;
    const unfused e = (v(0, 1, 1) - v(0, -1, 1) - v(0, 1, -1) + v(0, -1, -1)) * quarter;

    const unfused determinant = a * (d * f - e * e) - h * (h * f - c * e) + c * (h * e - c * d);
    const unfused inverse = {__fdiv_rn(1, determinant.value)};
    const unfused dx = inverse * (g1 * (d * f - e * e) - h * (g2 * f - e * g3) + c * (g2 * e - d * g3));
    const unfused dy = inverse * (a * (g2 * f - e * g3) - g1 * (h * f - e * c) + c * (h * g3 - g2 * c));
    const unfused ds = inverse * (a * (d * g3 - g2 * e) - h * (h * g3 - g2 * c) + g1 * (h * e - d * c));
    /* A determinant of zero gives infinity or NaN, which is not near. */
    const bool is_near = fabsf(dx.value) <= 1 && fabsf(dy.value) <= 1 && fabsf(ds.value) <= 1;
    if (!is_near || (dx.value == 0 && dy.value == 0 && ds.value == 0))
        return;

    const int32_t step = 1 << at.octave;
    const auto moved = [&](int32_t index, unfused by) {
        return (unfused{0.5f * float((2 * index + 1) * step - 1)} + by * unfused{float(step)}).value;
    };
    const float x = moved(at.col, dx), y = moved(at.row, dy);
    if (job.mask.data && cells_of<uint8_t>(job.mask, __float2int_rn(y))[__float2int_rn(x)] == 0)
        return;
    const unfused size = unfused{float(filter_side(at.octave, at.layer))} + ds * unfused{float(6 * step)};
    const cvp_keypoint point = {
        x, y, rintf(size.value), -1, value(0, 0, 0), float(at.octave), float((trace > 0) - (trace < 0))};
    append(job.sort, key_of(point));
}

#endif
