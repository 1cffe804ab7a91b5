/* Between packs and numbers. uint8_t and uint16_t stand for both signs, which halves the kernels on each side. */
#ifndef GPU_COMMON_NUMBERS_CUH
#define GPU_COMMON_NUMBERS_CUH

#include "cvparity/mat.h"
#include "gpu/common/instructions.cuh"
#include "gpu/common/pack.cuh"

namespace cvp {

/* Calls `use` with a value of the type that holds the depth. */
template <typename Use>
void with_storage(cvp_type depth, Use use) {
    if (depth == CVP_U8 || depth == CVP_S8)
        use(uint8_t{});
    else if (depth == CVP_U16 || depth == CVP_S16)
        use(uint16_t{});
    else if (depth == CVP_S32)
        use(int32_t{});
    else if (depth == CVP_F32)
        use(float{});
    else
        use(double{});
}

inline bool has_sign(cvp_type depth) {
    return depth != CVP_U8 && depth != CVP_U16;
}

/* Value i exactly, as int32_t, float or double. */
template <typename T, int N>
__device__ auto number_at(const pack<T, N> &values, int i, bool is_signed) {
    if constexpr (sizeof(T) < 4) {
        constexpr uint32_t SIZE = sizeof(T), ZERO_BYTE = 4;
        const uint32_t low = i * SIZE % 4, high = low + SIZE - 1;
        const uint32_t own = SIZE == 1 ? low : low | high << 4, above = SIZE == 1 ? 0x1110 : 0x1100;
        const uint32_t nibbles = is_signed ? own | above * (high | SIGN_OF) : own | above * ZERO_BYTE;
        return static_cast<int32_t>(permute(values.words[i * SIZE / 4], 0, nibbles));
    } else {
        return values.get(i);
    }
}

/* Value i as the nearest Real. Conversion instructions are too slow to spend two on a narrow value, so it is made
 * unsigned and placed in the low bytes of 2^23, whose last place is 1. */
template <typename Real, typename T, int N>
__device__ Real real_at(const pack<T, N> &values, int i, bool is_signed) {
    if constexpr (sizeof(T) < 4 && std::is_same_v<Real, float>) {
        constexpr uint32_t SIZE = sizeof(T), TWO_TO_23 = 0x4b000000;
        const uint32_t sign_bits = !is_signed ? 0 : SIZE == 1 ? 0x80808080 : 0x80008000, low = i * SIZE % 4;
        const uint32_t nibbles = SIZE == 1 ? 0x7650 | low : 0x7600 | (low + 1) << 4 | low;
        const float zero = __uint_as_float(TWO_TO_23 | static_cast<T>(sign_bits));
        return __uint_as_float(__byte_perm(values.words[i * SIZE / 4] ^ sign_bits, TWO_TO_23, nibbles)) - zero;
    } else {
        return static_cast<Real>(number_at(values, i, is_signed));
    }
}

/* Half to even and saturated. The instruction gives 0 for a float NaN, but not for a double one. */
template <typename Number>
__device__ int32_t nearest_integer(Number number) {
    if constexpr (std::is_same_v<Number, double>)
        return number == number ? __double2int_rn(number) : 0;
    else if constexpr (std::is_same_v<Number, float>)
        return __float2int_rn(number);
    else
        return number;
}

/* Each number rounded and saturated to the pack's type. */
template <typename T, int N, typename Number>
__device__ void pack_numbers(pack<T, N> &out, const Number (&numbers)[N], bool is_signed) {
    if constexpr (std::is_floating_point_v<T>) {
#pragma unroll
        for (int i = 0; i < N; i++)
            out.set(i, static_cast<T>(numbers[i]));
    } else {
        int32_t whole[N < 4 ? 4 : N] = {};
#pragma unroll
        for (int i = 0; i < N; i++)
            whole[i] = nearest_integer(numbers[i]);
#pragma unroll
        for (int i = 0; i < out.WORDS; i++) {
            if constexpr (sizeof(T) == 1) {
                const uint32_t above = N > 2 ? saturate_to_bytes(is_signed, whole[4 * i + 2], whole[4 * i + 3], 0) : 0;
                out.words[i] = saturate_to_bytes(is_signed, whole[4 * i], whole[4 * i + 1], above);
            } else if constexpr (sizeof(T) == 2) {
                out.words[i] = saturate_to_shorts(is_signed, whole[2 * i], whole[2 * i + 1]);
            } else {
                out.words[i] = whole[i];
            }
        }
    }
}

} // namespace cvp

#endif
