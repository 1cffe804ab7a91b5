/* Between a pair's affinity and its distance as an f32 sum gives it. docs/kernels/tensor-bound.md derives each line.
 * Distances are in the frame's units, and every operation rounds towards the safe side. */
#ifndef GPU_MATCH_FILTER_BOUND_CUH
#define GPU_MATCH_FILTER_BOUND_CUH

#include "gpu/match/filter/passes.h"

constexpr float LARGEST_HALF = 65504.0f, SMALLEST_NORMAL_HALF = 0x1p-14f;

/* No sum within the trusted distance overflows at the lowest scale. */
constexpr int32_t LOWEST_SCALE_EXPONENT = -40, HIGHEST_SCALE_EXPONENT = 100;

/* No affinity reaches this threshold. */
constexpr float GIVEN_UP = INFINITY;

class query_bound {
  public:
    __device__ query_bound(const cvp_filter &filter, int32_t query)
        : scale(filter.frame->scale), squared_norm(-2 * filter.query.terms[query]) {
        const float length = float(filter.pitch / 2), squared_norm_above = __fmul_ru(squared_norm, 1 + 0x1p-16f);
        product_error = 5 * (length / 16 + 1) * 0x1p-18f;
        product_offset = __fmul_ru(product_error, squared_norm_above);
        const float underflow = __fmaf_ru(scale, 0x1p-70f, __fmul_ru(__fsqrt_ru(length), 0x1.01p-13f));
        rounding_offset = __fmaf_ru(__fsqrt_ru(squared_norm_above), 0x1.01p-10f, underflow);
    }

    /* The squared distance of the rounded rows, as far as the product tells. Always positive. */
    __device__ float estimate(float affinity) const {
        return fmaxf(__fmaf_ru(-2.0f, affinity, squared_norm), SMALLEST_NORMAL_HALF);
    }

    /* Every pair that may rank before one with this estimate, or tie with it, reaches the result. */
    __device__ float threshold_to_rival(float estimated) const {
        const float rounded = __fsqrt_ru(__fdiv_ru(__fadd_ru(estimated, product_offset), 1 - product_error));
        return rounded <= TRUSTED_DISTANCE ? threshold_within(widen(rounded)) : GIVEN_UP;
    }

    /* Every pair whose f32 sum is below the one with these bits reaches the result. */
    __device__ float threshold_below(uint32_t cutoff) const {
        return threshold_within(__fmul_ru(__fsqrt_ru(__uint_as_float(cutoff)), scale));
    }

  private:
    /* Together less than LARGEST_HALF, so a row this near to such a query was not clamped. */
    static constexpr float TRUSTED_NORM = 0x1p14f, TRUSTED_DISTANCE = 0x1p15f;

    float scale, squared_norm;
    float product_error, product_offset, rounding_offset;

    /* From the distance of the rounded rows to the most that the f32 sum can give, and the other way round. */
    __device__ float widen(float distance) const {
        return __fmul_ru(__fadd_ru(distance, rounding_offset), 1 + 0x1p-11f + 0x1p-13f);
    }

    __device__ float threshold_within(float distance) const {
        const float rounded = widen(distance);
        const float estimated = __fmaf_ru(__fmul_ru(rounded, rounded), 1 + product_error, product_offset);
        const bool holds = squared_norm <= TRUSTED_NORM * TRUSTED_NORM && estimated < INFINITY;
        return holds ? __fmul_rd(__fsub_rd(squared_norm, estimated), 0.5f) : GIVEN_UP;
    }
};

#endif
