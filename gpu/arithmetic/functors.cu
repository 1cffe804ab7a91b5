/* min, pow, lshift and blend_linear, as functors of the element-wise kernel. */
#include "gpu/arithmetic/launch.h"
#include "gpu/common/map.cuh"
#include "gpu/common/numbers.cuh"

namespace {

using namespace cvp;

struct least {
    uint32_t sign_bits; /* flipping them orders narrow signed values as unsigned ones */

    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t, pack<T, N> a, pack<T, N> b) const {
        if constexpr (sizeof(T) < 4) {
#pragma unroll
            for (int i = 0; i < out.WORDS; i++) {
                const uint32_t x = a.words[i] ^ sign_bits, y = b.words[i] ^ sign_bits;
                out.words[i] = (sizeof(T) == 1 ? __vminu4(x, y) : __vminu2(x, y)) ^ sign_bits;
            }
        } else {
#pragma unroll
            for (int i = 0; i < N; i++) {
                const T x = a.get(i), y = b.get(i);
                if constexpr (std::is_floating_point_v<T>) /* fmin leaves signalling NaNs and the order of zeros open */
                    out.set(i, x != x || y < x || (y == x && signbit(y)) ? y : x);
                else
                    out.set(i, min(x, y));
            }
        }
    }
};

/* Out of line, since a pack would otherwise hold up to 16 copies. */
template <typename Real>
__device__ __noinline__ Real power_of(Real base, Real power) {
#if __CUDACC_VER_MAJOR__ < 13
    return Real(pow(double(base), double(power))); /* the powf of CUDA 12.0 is up to 6 ulp off */
#else
    return pow(base, power);
#endif
}

/* An integer of 16 bits or less needs few digits. For powers up to 8 the fast form is within 2^-17 of the result, so it
 * rounds alike unless it lies that near a half. A negative base makes it NaN, which fails both tests. */
__device__ float narrow_power_of(float base, float power) {
    const float rough = __powf(base, power);
    const bool is_decided = fabsf(rough - rintf(rough)) < 0.5f - rough * 0x1p-15f || rough > 0x1p17f;
    return is_decided && fabsf(power) <= 8 ? rough : power_of(base, power);
}

template <typename Real, bool Squares>
struct exponentiate {
    Real power;
    bool is_signed;

    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t, pack<T, N> source) const {
        Real numbers[N];
#pragma unroll
        for (int i = 0; i < N; i++) {
            const Real base = real_at<Real>(source, i, is_signed);
            if constexpr (Squares)
                numbers[i] = base * base;
            else if constexpr (sizeof(T) < 4)
                numbers[i] = narrow_power_of(base, power);
            else
                numbers[i] = power_of(base, power);
        }
        pack_numbers(out, numbers, is_signed);
    }
};

/* Each block works out the powers of all 256 bytes, and then only looks them up. */
struct look_up_power {
    float power;
    bool is_signed;

    static __device__ uint8_t *table() {
        __shared__ uint8_t powers[256];
        return powers;
    }

    __device__ void prepare() const {
        for (uint32_t bits = threadIdx.x; bits < 256; bits += blockDim.x) {
            pack<uint8_t, 1> result;
            exponentiate<float, false>{power, is_signed}(result, 0, pack<uint8_t, 1>{{bits}});
            table()[bits] = result.get(0);
        }
    }

    template <int N>
    __device__ void operator()(pack<uint8_t, N> &out, uint32_t, pack<uint8_t, N> source) const {
#pragma unroll
        for (int i = 0; i < N; i++)
            out.set(i, table()[source.get(i)]);
    }
};

struct shift {
    uint32_t counts; /* a byte per channel */
    uint32_t channels;

    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t channel, pack<T, N> source) const {
        /* Twelve values hold whole pixels of any width, so the counts repeat every three words. Each nibble names a
         * value's channel, from channel 0 on. */
        const uint64_t order = channels == 1   ? 0
                               : channels == 2 ? 0x1010101010101010
                               : channels == 3 ? 0x0210210210210210
                                               : 0x3210321032103210;
#pragma unroll
        for (int i = 0; i < N; i++) {
            const uint32_t four =
                __byte_perm(counts, 0, static_cast<uint32_t>(order >> 4 * (channel + i % 12 / 4 * 4)));
            out.set(i, static_cast<T>(static_cast<uint32_t>(source.get(i)) << (four >> i % 4 * 8 & 31)));
        }
    }
};

/* Where all channels move alike, a word moves at once. */
struct shift_alike {
    uint32_t count, kept;

    template <int N>
    __device__ void operator()(pack<uint8_t, N> &out, uint32_t, pack<uint8_t, N> source) const {
#pragma unroll
        for (int i = 0; i < out.WORDS; i++)
            out.words[i] = source.words[i] << count & kept;
    }
};

struct blend {
    template <typename T, int N>
    __device__ void operator()(pack<T, N> &out, uint32_t, pack<T, N> a, pack<T, N> b, pack<float, N> a_weights,
                               pack<float, N> b_weights) const {
        float numbers[N];
#pragma unroll
        for (int i = 0; i < N; i++) {
            const float w1 = a_weights.get(i), w2 = b_weights.get(i);
            const float sum =
                __fadd_rn(__fmul_rn(w1, real_at<float>(a, i, false)), __fmul_rn(w2, real_at<float>(b, i, false)));
            numbers[i] = sum / (w1 + w2 + 1e-5f);
        }
        pack_numbers(out, numbers, false);
    }
};

template <typename T>
void launch_blend(const cvp_map_plan &plan) {
    launch_map<T, each_value<T>, each_value<T>, each_pixel<float>, each_pixel<float>>(plan, blend{});
}

} // namespace

void cvp_launch_min(const cvp_map_plan *plan, cvp_type type) {
    const least functor = {type == CVP_S8 ? 0x80808080 : type == CVP_S16 ? 0x80008000 : 0};
    with_storage(type, [&](auto value) {
        using T = decltype(value);
        launch_map<T, each_value<T>, each_value<T>>(*plan, functor);
    });
}

void cvp_launch_pow(const cvp_map_plan *plan, cvp_type type, double power) {
    with_storage(type, [&](auto value) {
        using T = decltype(value);
        using Real = std::conditional_t<std::is_same_v<T, int32_t> || std::is_same_v<T, double>, double, float>;
        const auto exponent = static_cast<Real>(power);
        if (exponent == 2)
            launch_map<T, each_value<T>>(*plan, exponentiate<Real, true>{exponent, has_sign(type)});
        else if constexpr (sizeof(T) == 1)
            launch_map<T, each_value<T>>(*plan, look_up_power{exponent, has_sign(type)});
        else
            launch_map<T, each_value<T>>(*plan, exponentiate<Real, false>{exponent, has_sign(type)});
    });
}

void cvp_launch_lshift(const cvp_map_plan *plan, cvp_type type, const int32_t count[4]) {
    shift functor = {0, static_cast<uint32_t>(plan->channels)};
    for (int32_t channel = 0; channel < plan->channels; channel++)
        functor.counts |= static_cast<uint32_t>(count[channel]) << 8 * channel;
    const auto first = static_cast<uint32_t>(count[0]);
    if (type == CVP_U8 && std::count(count, count + plan->channels, count[0]) == plan->channels)
        launch_map<uint8_t, each_value<uint8_t>>(*plan, shift_alike{first, (0xff << first & 0xff) * 0x01010101u});
    else if (type == CVP_U8)
        launch_map<uint8_t, each_value<uint8_t>>(*plan, functor);
    else if (type == CVP_U16)
        launch_map<uint16_t, each_value<uint16_t>>(*plan, functor);
    else
        launch_map<int32_t, each_value<int32_t>>(*plan, functor);
}

void cvp_launch_blend_linear(const cvp_map_plan *plan, cvp_type type) {
    (type == CVP_U8 ? launch_blend<uint8_t> : launch_blend<float>)(*plan);
}
