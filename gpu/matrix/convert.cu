/* Conversions between depths, with and without scaling, and to and from half precision. */
#include "gpu/common/map.cuh"
#include "gpu/common/numbers.cuh"
#include "gpu/matrix/launch.h"

namespace {

using namespace cvp;

struct convert {
    bool from_signed, to_signed;

    template <typename To, typename From, int N>
    __device__ void operator()(pack<To, N> &out, uint32_t, pack<From, N> source) const {
        decltype(number_at(source, 0, true)) numbers[N];
#pragma unroll
        for (int i = 0; i < N; i++)
            numbers[i] = number_at(source, i, from_signed);
        pack_numbers(out, numbers, to_signed);
    }
};

/* Never fused: the product is rounded, as it is in C. */
__device__ float multiply_add(float alpha, float value, float beta) {
    return __fadd_rn(__fmul_rn(alpha, value), beta);
}

__device__ double multiply_add(double alpha, double value, double beta) {
    return __dadd_rn(__dmul_rn(alpha, value), beta);
}

template <typename Real>
struct scale {
    Real alpha, beta;
    bool from_signed, to_signed;

    template <typename To, typename From, int N>
    __device__ void operator()(pack<To, N> &out, uint32_t, pack<From, N> source) const {
        Real numbers[N];
#pragma unroll
        for (int i = 0; i < N; i++)
            numbers[i] = multiply_add(alpha, real_at<Real>(source, i, from_signed), beta);
        pack_numbers(out, numbers, to_signed);
    }
};

struct convert_half {
    template <int N>
    __device__ void operator()(pack<uint16_t, N> &out, uint32_t, pack<float, N> source) const {
#pragma unroll
        for (int i = 0; i < N; i++)
            out.set(i, float_to_half(source.get(i)));
    }

    template <int N>
    __device__ void operator()(pack<float, N> &out, uint32_t, pack<uint16_t, N> source) const {
#pragma unroll
        for (int i = 0; i < N; i++)
            out.set(i, half_to_float(source.get(i)));
    }
};

template <typename T>
constexpr bool needs_double = std::is_same_v<T, int32_t> || std::is_same_v<T, double>;

template <typename From>
void launch_convert_from(const cvp_map_plan &plan, cvp_type from, cvp_type to) {
    with_storage(to, [&](auto target) {
        using To = decltype(target);
        /* Two different depths have one storage only if they differ in sign. */
        if constexpr (!std::is_same_v<From, To> || sizeof(To) < 4)
            launch_map<To, each_value<From>>(plan, convert{has_sign(from), has_sign(to)});
    });
}

template <typename From>
void launch_scale_from(const cvp_map_plan &plan, cvp_type from, cvp_type to, double alpha, double beta) {
    with_storage(to, [&](auto target) {
        using To = decltype(target);
        using Real = std::conditional_t<needs_double<From> || needs_double<To>, double, float>;
        const scale<Real> functor = {static_cast<Real>(alpha), static_cast<Real>(beta), has_sign(from), has_sign(to)};
        launch_map<To, each_value<From>>(plan, functor);
    });
}

} // namespace

void cvp_launch_convert(const cvp_map_plan *plan, cvp_type from, cvp_type to) {
    with_storage(from, [&](auto source) { launch_convert_from<decltype(source)>(*plan, from, to); });
}

void cvp_launch_scale(const cvp_map_plan *plan, cvp_type from, cvp_type to, double alpha, double beta) {
    with_storage(from, [&](auto source) { launch_scale_from<decltype(source)>(*plan, from, to, alpha, beta); });
}

void cvp_launch_convert_fp16(const cvp_map_plan *plan, cvp_type from) {
    if (from == CVP_F32)
        launch_map<uint16_t, each_value<float>>(*plan, convert_half{});
    else
        launch_map<float, each_value<uint16_t>>(*plan, convert_half{});
}
