// Fills, copies and conversions by NPP.
#include <algorithm>
#include <cmath>
#include <limits>

#include <nppi_data_exchange_and_initialization.h>

#include "cvparity/matrix.h"
#include "methods.hpp"
#include "npp.hpp"

namespace {

template <typename T>
T converted(double value) {
    using limits = std::numeric_limits<T>;
    if constexpr (limits::is_integer)
        return std::isnan(value) ? T{0} : T(std::rint(std::clamp<double>(value, limits::min(), limits::max())));
    else
        return T(value);
}

// The image to fill comes as `src`.
template <typename T, int32_t channels, bool masked, auto function>
cvp_status set(const npp_operands &o, const char *name) {
    const double *given = static_cast<const cvp_set_to_args *>(o.args)->value;
    T pixel[channels];
    std::transform(given, given + channels, pixel, converted<T>);
    std::conditional_t<channels == 1, T, const T *> value;
    if constexpr (channels == 1)
        value = pixel[0];
    else
        value = pixel;
    if constexpr (masked)
        return npp_status(function(value, o.src, o.src_step, o.size, o.mask, o.mask_step, o.context), name);
    else
        return npp_status(function(value, o.src, o.src_step, o.size, o.context), name);
}

// `options` are a rounding mode and a scale factor, for the functions that take them.
template <auto function, auto... options>
cvp_status map(const npp_operands &o, const char *name) {
    return npp_status(function(o.src, o.src_step, o.dst, o.dst_step, o.size, options..., o.context), name);
}

template <auto function>
cvp_status map_masked(const npp_operands &o, const char *name) {
    return npp_status(function(o.src, o.src_step, o.dst, o.dst_step, o.size, o.mask, o.mask_step, o.context), name);
}

// clang-format off
#define SET_ROW(f, type, n, masked) {#f, TYPE_##type, {}, n, masked, set<Npp##type, n, masked, f##_Ctx>, nullptr}
#define SET(type, n) SET_ROW(nppiSet_##type##_C##n##R, type, n, false)
#define SET_MASKED(type, n) SET_ROW(nppiSet_##type##_C##n##MR, type, n, true)
#define SETS(type) SET(type, 1), SET(type, 2), SET(type, 3), SET(type, 4)
#define MASKED_SETS(type) SET_MASKED(type, 1), SET_MASKED(type, 3), SET_MASKED(type, 4)
const npp_table FILLS = {
    SETS(8u), SETS(8s), SETS(16u), SETS(16s), SETS(32s), SETS(32f),
    MASKED_SETS(8u), MASKED_SETS(16u), MASKED_SETS(16s), MASKED_SETS(32s), MASKED_SETS(32f),
};

#define MAP_ROW(f, from, to, ...) {#f, TYPE_##from, TYPE_##to, 1, false, map<__VA_ARGS__>, nullptr}
#define PLAIN(f, from, to) MAP_ROW(f, from, to, f##_Ctx)
#define WITH(f, from, to, ...) MAP_ROW(f, from, to, f##_Ctx, __VA_ARGS__)
#define COPY(type) PLAIN(nppiCopy_##type##_C1R, type, type)
#define CONVERT(from, to) PLAIN(nppiConvert_##from##to##_C1R, from, to)
#define SATURATE(from, to) PLAIN(nppiConvert_##from##to##_C1Rs, from, to)
#define ROUND(from, to) WITH(nppiConvert_##from##to##_C1R, from, to, NPP_RND_NEAR)
#define UNSCALED(from, to) WITH(nppiConvert_##from##to##_C1RSfs, from, to, NPP_RND_NEAR, 0)
const npp_table MAPS = {
    COPY(8u),          UNSCALED(8u, 8s),  CONVERT(8u, 16u),   CONVERT(8u, 16s),   CONVERT(8u, 32s),   CONVERT(8u, 32f),
    SATURATE(8s, 8u),  COPY(8s),          SATURATE(8s, 16u),  CONVERT(8s, 16s),   CONVERT(8s, 32s),   CONVERT(8s, 32f),
    CONVERT(16u, 8u),  UNSCALED(16u, 8s), COPY(16u),          UNSCALED(16u, 16s), CONVERT(16u, 32s),  CONVERT(16u, 32f),
    CONVERT(16s, 8u),  UNSCALED(16s, 8s), SATURATE(16s, 16u), COPY(16s),          CONVERT(16s, 32s),  CONVERT(16s, 32f),
    CONVERT(32s, 8u),  CONVERT(32s, 8s),  UNSCALED(32s, 16u), UNSCALED(32s, 16s), COPY(32s),          CONVERT(32s, 32f),
    ROUND(32f, 8u),    ROUND(32f, 8s),    ROUND(32f, 16u),    ROUND(32f, 16s),    UNSCALED(32f, 32s), COPY(32f),
    ROUND(32f, 16f),   CONVERT(16f, 32f),
};

#define MASKED_ROW(f, type, n) {#f, TYPE_##type, {}, n, true, map_masked<f##_Ctx>, nullptr}
#define COPY_MASKED(type, n) MASKED_ROW(nppiCopy_##type##_C##n##MR, type, n)
#define COPIES(type) COPY_MASKED(type, 1), COPY_MASKED(type, 3), COPY_MASKED(type, 4)
const npp_table MASKED_COPIES = {COPIES(8u), COPIES(16u), COPIES(16s), COPIES(32s), COPIES(32f)};
// clang-format on

cvp_status map_values(const job &j, const cvp_mat &src, const cvp_mat &dst) {
    return npp_call(j, MAPS, {flattened(src), flattened(dst), {}}, nullptr);
}

} // namespace

cvp_status npp_set_to(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_set_to_args *>(args);
    if (!is_empty(a.mask) && a.mask.data == a.dst.data)
        return fail(CVP_UNSUPPORTED, "NPP", "does not fill its own mask");
    return npp_call(j, FILLS, {a.dst, {}, a.mask}, args);
}

cvp_status npp_copy_to(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_copy_to_args *>(args);
    if (is_empty(a.mask))
        return map_values(j, a.src, a.dst);
    if (a.mask.channels > 1)
        return npp_call(j, MASKED_COPIES, {flattened(a.src), flattened(a.dst), flattened(a.mask)}, args);
    return npp_call(j, MASKED_COPIES, {a.src, a.dst, a.mask}, args);
}

cvp_status npp_convert_to(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_convert_to_args *>(args);
    if (a.alpha != 1 || a.beta != 0)
        return fail(CVP_UNSUPPORTED, "NPP", "its conversions take no alpha or beta");
    return map_values(j, a.src, a.dst);
}

cvp_status npp_convert_fp16(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_convert_fp16_args *>(args);
    return map_values(j, a.src, a.dst);
}
