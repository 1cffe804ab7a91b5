/* From a position on one axis to its taps and their weights. TAPS is 1, 2 or 4. */
#ifndef GPU_REMAP_TAPS_CUH
#define GPU_REMAP_TAPS_CUH

#include "gpu/common/border.cuh"

namespace cvp {

/* Added to a position from 0 to itself, this leaves the whole part in the low bits, without a conversion. */
constexpr float WHOLE_SHIFTER = 0x1p23f;
constexpr uint32_t WHOLE_SHIFTER_BITS = 0x4b000000;

template <int TAPS>
constexpr int TAPS_BEFORE = (TAPS - 1) / 2;

struct near_place {
    uint32_t first; /* tap, counted from `margin`; past the place 2^23 for any position out of that range */
    float fraction;
};

template <int TAPS>
__device__ near_place near_place_of(float position, uint32_t margin) {
    const float shifted = TAPS == 1 ? __fadd_rn(position, WHOLE_SHIFTER) : __fadd_rd(position, WHOLE_SHIFTER);
    return {__float_as_uint(shifted) - (WHOLE_SHIFTER_BITS + margin + TAPS_BEFORE<TAPS>),
            position - (shifted - WHOLE_SHIFTER)};
}

constexpr uint32_t SIGNED_RANGE = 1 << 22;

template <int TAPS>
constexpr uint32_t TAP_BIAS = WHOLE_SHIFTER_BITS + SIGNED_RANGE + TAPS_BEFORE<TAPS>;

/* For a position within SIGNED_RANGE of 0. The first tap has TAP_BIAS added, for the caller to fold into an offset. */
template <int TAPS>
__device__ near_place biased_place_of(float position) {
    constexpr float SHIFTER = WHOLE_SHIFTER + SIGNED_RANGE;
    const float shifted = TAPS == 1 ? __fadd_rn(position, SHIFTER) : __fadd_rd(position, SHIFTER);
    return {__float_as_uint(shifted), position - (shifted - SHIFTER)};
}

constexpr float FAR_POSITION = 0x1p62f;

/* A position beyond FAR_POSITION as an index that the border treats alike. It is a 24-bit integer times a power of two,
 * so its remainder is that integer's, doubled as many times. */
static __device__ __noinline__ int64_t far_index(float position, int64_t length, cvp_border border) {
    int64_t distance = static_cast<int64_t>(FAR_POSITION);
    if (border != CVP_BORDER_CONSTANT && border != CVP_BORDER_REPLICATE && length > 1) {
        const int64_t period = 2 * (length - (border == CVP_BORDER_REFLECT101));
        const uint32_t bits = __float_as_uint(position);
        distance = far_remainder<int64_t>((bits & 0x7fffff) | 0x800000, period);
#pragma unroll 1
        for (uint32_t exponent = bits >> 23 & 0xff; exponent > WHOLE_SHIFTER_BITS >> 23; exponent--)
            distance += distance < period - distance ? distance : distance - period;
    }
    return position < 0 ? -distance : distance;
}

struct any_place {
    int64_t first; /* tap, before the border rule */
    float fraction;
    bool touches_image;
};

template <int TAPS>
__device__ any_place any_place_of(float position, int64_t length, cvp_border border) {
    if (fabsf(position) < FAR_POSITION) {
        const float whole = TAPS == 1 ? rintf(position) : floorf(position);
        const int64_t first = static_cast<int64_t>(whole) - TAPS_BEFORE<TAPS>;
        return {first, position - whole, border != CVP_BORDER_CONSTANT || (first > -TAPS && first < length)};
    }
    if (border == CVP_BORDER_CONSTANT || isnan(position) || (isinf(position) && border != CVP_BORDER_REPLICATE))
        return {0, 0, false};
    return {far_index(position, length, border) - TAPS_BEFORE<TAPS>, 0, true};
}

/* A position of -1/2 or more, with 32 binary places. With one tap, it is rounded down. */
struct fixed_position {
    int64_t units;

    __device__ int32_t whole() const {
        return static_cast<int32_t>(units >> 32);
    }

    __device__ float fraction() const {
        return static_cast<float>(static_cast<uint32_t>(units)) * 0x1p-32f;
    }
};

template <int TAPS>
__device__ near_place near_place_of(fixed_position position, uint32_t margin) {
    return {static_cast<uint32_t>(position.whole()) - (margin + TAPS_BEFORE<TAPS>), position.fraction()};
}

template <int TAPS>
__device__ any_place any_place_of(fixed_position position, int64_t, cvp_border) {
    return {position.whole() - TAPS_BEFORE<TAPS>, position.fraction(), true};
}

/* Times `scale`, a power of two. The cubic's pieces are factored so that nothing large cancels. */
template <int TAPS>
__device__ void find_weights(float fraction, float scale, float (&weights)[TAPS]) {
    if constexpr (TAPS == 2) {
        weights[1] = fraction * scale, weights[0] = scale - weights[1];
    } else {
        constexpr float A = -0.75f;
        const float rest = 1 - fraction, outer = __fmul_rn(A * scale, __fmul_rn(fraction, rest));
        const float third = (A + 2) * scale, second = -(A + 3) * scale;
        weights[0] = __fmul_rn(outer, rest);
        weights[1] = fmaf(fmaf(third, fraction, second), __fmul_rn(fraction, fraction), scale);
        weights[2] = fmaf(fmaf(third, rest, second), __fmul_rn(rest, rest), scale);
        weights[3] = __fmul_rn(outer, fraction);
    }
}

} // namespace cvp

#endif
