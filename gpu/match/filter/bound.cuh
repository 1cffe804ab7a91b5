/* Between a pair's affinity and its distance as a direct sum gives it. docs/kernels/tensor-bound.md derives each line.
 * Distances are in the frame's units, and every operation rounds towards the safe side. */
#ifndef GPU_MATCH_FILTER_BOUND_CUH
#define GPU_MATCH_FILTER_BOUND_CUH

#include <math.h>
#include <stdint.h>

constexpr float LARGEST_HALF = 65504.0f, SMALLEST_NORMAL_HALF = 0x1p-14f;

/* No sum within the trusted distance overflows at the lowest scale. */
constexpr int32_t LOWEST_SCALE_EXPONENT = -40, HIGHEST_SCALE_EXPONENT = 100;

/* No affinity reaches this threshold. */
constexpr float GIVEN_UP = INFINITY;

class query_bound {
  public:
    /* For rows that were rounded to f16. */
    __device__ query_bound(float frame_scale, float query_term, int32_t padded_length)
        : query_bound(query_term, float(padded_length / 16 + 1) * 0x1p-18f) {
        is_rounded = true;
        scale = frame_scale;
        const float underflow = __fmaf_ru(scale, 0x1p-68f, __fmul_ru(__fsqrt_ru(float(padded_length)), 0x1.01p-13f));
        rounding_offset = __fmaf_ru(__fsqrt_ru(squared_norm_above()), 0x1.01p-10f, underflow);
    }

    /* Integer products are exact until they become floats. */
    static __device__ query_bound of_integers(float query_term) {
        return {query_term, 0x1p-22f};
    }

    /* The squared distance of the rounded rows, as far as the product tells. Always positive. */
    __device__ float estimate(float affinity) const {
        return fmaxf(__fmaf_ru(-2.0f, affinity, squared_norm), SMALLEST_NORMAL_HALF);
    }

    /* Every pair that may rank before one with this estimate, or tie with it, reaches the result. */
    __device__ float threshold_to_rival(float estimated) const {
        const float rounded = __fsqrt_ru(__fdiv_ru(__fadd_ru(estimated, product_offset), __fsub_rd(1, product_error)));
        return rounded <= TRUSTED_DISTANCE ? threshold_within(widen(rounded)) : GIVEN_UP;
    }

    /* Every pair whose direct sum has at most this score reaches the result. */
    __device__ float threshold_below(uint32_t score) const {
        const float sum = is_rounded ? __uint_as_float(score) : __uint2float_ru(score);
        return threshold_within(__fmul_ru(__fsqrt_ru(sum), scale));
    }

  private:
    /* Together less than LARGEST_HALF, so a row this near to such a query was not clamped. */
    static constexpr float TRUSTED_NORM = 0x1p14f, TRUSTED_DISTANCE = 0x1p15f;

    bool is_rounded = false;
    float scale = 1, rounding_offset = 0;
    float squared_norm, product_error, product_offset;

    __device__ query_bound(float query_term, float gamma) : squared_norm(-2 * query_term) {
        product_error = 1.125f * gamma;
        product_offset = __fmul_ru(3.25f * gamma, squared_norm_above());
    }

    __device__ float squared_norm_above() const {
        return __fmul_ru(squared_norm, 1 + 0x1p-13f);
    }

    /* From the distance of the rounded rows to the most that the direct sum can give, and the other way round. */
    __device__ float widen(float distance) const {
        return is_rounded ? __fmul_ru(__fadd_ru(distance, rounding_offset), 1 + 0x1p-11f + 0x1p-13f) : distance;
    }

    __device__ float threshold_within(float distance) const {
        const float rounded = widen(distance);
        const float estimated = __fmaf_ru(__fmul_ru(rounded, rounded), __fadd_ru(1, product_error), product_offset);
        const bool holds = (!is_rounded || squared_norm <= TRUSTED_NORM * TRUSTED_NORM) && estimated < INFINITY;
        return holds ? __fmul_rd(__fsub_rd(squared_norm, estimated), 0.5f) : GIVEN_UP;
    }
};

#endif
