// Element-wise arithmetic by NPP.
#include <nppi_arithmetic_and_logical_operations.h>
#include <nppi_statistics_functions.h>

#include "cvparity/arithmetic.h"
#include "cvparity/matrix.h"
#include "methods.hpp"
#include "npp.hpp"

namespace {

// The image that is changed comes as `src`, and `args` is the other.
template <auto function>
cvp_status lower_to(const npp_operands &o, const char *name) {
    const auto &other = args_of<cvp_mat>(o);
    return npp_status(function(untyped{other.data}, int32_t(other.pitch), o.src, o.src_step, o.size, o.context), name);
}

template <int32_t channels, auto function, auto in_place>
cvp_status shift(const npp_operands &o, const char *name) {
    const auto &a = args_of<cvp_lshift_args>(o);
    const auto call = [&](auto count) {
        return o.dst.pointer ? function(o.src, o.src_step, count, o.dst, o.dst_step, o.size, o.context)
                             : in_place(count, o.src, o.src_step, o.size, o.context);
    };
    const Npp32u counts[] = {Npp32u(a.count[0]), Npp32u(a.count[1]), Npp32u(a.count[2]), Npp32u(a.count[3])};
    if constexpr (channels == 1)
        return npp_status(call(counts[0]), name);
    else
        return npp_status(call(counts), name);
}

// clang-format off
#define MINIMUM(type) NPP_ROW(nppiMinEvery_##type##_C1IR, type, 1, lower_to<nppiMinEvery_##type##_C1IR_Ctx>)
const npp_table MINIMA = {MINIMUM(8u), MINIMUM(16u), MINIMUM(16s), MINIMUM(32f)};

#define SHIFT(type, n) NPP_ROW(nppiLShiftC_##type##_C##n##R, type, n, \
                               shift<n, nppiLShiftC_##type##_C##n##R_Ctx, nppiLShiftC_##type##_C##n##IR_Ctx>)
const npp_table SHIFTS = {NPP_CHANNELS(SHIFT, 8u), NPP_CHANNELS(SHIFT, 16u), NPP_CHANNELS(SHIFT, 32s)};
// clang-format on

} // namespace

cvp_status npp_min(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_min_args *>(args);
    const bool swapped = a.dst.data == a.other.data;
    const cvp_mat first = swapped ? a.other : a.src, second = flattened(swapped ? a.src : a.other);
    const npp_images images = {flattened(a.dst), {}, {}};
    TRY(npp_check_images({images.src, second}));
    TRY(npp_call(as_preparing(j), MINIMA, images, &second));
    if (first.data != a.dst.data) { // NPP's only minimum is in place
        cvp_copy_to_args copy = {};
        copy.src = first, copy.dst = a.dst;
        TRY(runtime_copy_to(j, &copy));
    }
    return npp_call(j, MINIMA, images, &second);
}

cvp_status npp_lshift(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_lshift_args *>(args);
    TRY(npp_check_images({a.src}));
    return npp_call(j, SHIFTS, {a.src, a.dst.data == a.src.data ? cvp_mat{} : a.dst, {}}, args);
}
