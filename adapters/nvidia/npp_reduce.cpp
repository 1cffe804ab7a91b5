// Reductions and the integral image by NPP.
#include <nppi_statistics_functions.h>

#include "methods.hpp"
#include "npp.hpp"
#include "scalars.hpp"

namespace {

static_assert(sizeof(found_extremes) <= RESULT_BYTES && sizeof(NppiPoint) == sizeof(int2));

const cvp_sum_args &sum_args(const npp_operands &o) {
    return *static_cast<const cvp_sum_args *>(o.args);
}

double *sums(const npp_operands &o) {
    return static_cast<double *>(sum_args(o).sum.data);
}

// NPP's statistics take the image, the mask if there is one, the size, and then `rest`.
template <auto function, bool masked, typename... Rest>
cvp_status reduce(const npp_operands &o, const char *name, Rest... rest) {
    if constexpr (masked)
        return npp_status(function(o.src, o.src_step, o.mask, o.mask_step, o.size, rest..., o.context), name);
    else
        return npp_status(function(o.src, o.src_step, o.size, rest..., o.context), name);
}

template <auto function, bool masked>
cvp_status sum(const npp_operands &o, const char *name) {
    return reduce<function, masked>(o, name, o.buffer, sums(o));
}

template <auto function, bool masked>
cvp_status norm(const npp_operands &o, const char *name) {
    return reduce<function, masked>(o, name, sums(o), o.buffer);
}

template <auto function, bool masked>
cvp_status squared_norm(const npp_operands &o, const char *name) {
    TRY((norm<function, masked>(o, name)));
    return put_integer_squares(o.context.hStream, sums(o), sum_args(o).src.channels);
}

template <auto function, bool>
cvp_status dot_itself(const npp_operands &o, const char *name) {
    return npp_status(function(o.src, o.src_step, o.src, o.src_step, o.size, sums(o), o.buffer, o.context), name);
}

// For both min_max and min_max_loc, `args` are the latter's.
template <auto function, bool masked, typename... Points>
cvp_status extremes_with(const npp_operands &o, const char *name, Points... points) {
    found_extremes *found = o.results;
    TRY((reduce<function, masked>(o, name, untyped{&found->values[0]}, untyped{&found->values[1]}, points...,
                                  o.buffer)));
    return put_extremes(o.context.hStream, found, located::by_point,
                        *static_cast<const cvp_min_max_loc_args *>(o.args));
}

template <auto function, bool masked>
cvp_status extremes(const npp_operands &o, const char *name) {
    return extremes_with<function, masked>(o, name);
}

template <auto function, bool masked>
cvp_status located_extremes(const npp_operands &o, const char *name) {
    found_extremes *found = o.results;
    return extremes_with<function, masked>(o, name, untyped{&found->points[0]}, untyped{&found->points[1]});
}

// Counts the zeros, since no range holds both signs and NaN.
template <auto function, bool masked>
cvp_status count(const npp_operands &o, const char *name) {
    const auto &a = *static_cast<const cvp_count_non_zero_args *>(o.args);
    TRY((reduce<function, masked>(o, name, o.results, Npp8u{0}, Npp8u{0}, o.buffer)));
    return put_non_zero_count(o.context.hStream, o.results, a.src.rows * a.src.cols, untyped{a.count.data});
}

cvp_status integrate(const npp_operands &o, const char *name) {
    return npp_status(nppiIntegral_8u32s_C1R_Ctx(o.src, o.src_step, o.dst, o.dst_step, o.size, 0, o.context), name);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): `form` names a template
#define ROW(form, f, sizer, type, tail, n, masked) \
    {"nppi" #f "_" #tail, TYPE_##type, {}, n, masked, form<nppi##f##_##tail##_Ctx, masked>, \
     nppi##sizer##GetBufferHostSize_##tail##_Ctx}
// NOLINTEND(bugprone-macro-parentheses)
#define UNMASKED(form, f, sizer, type, n) ROW(form, f, sizer, type, type##_C##n##R, n, false)
#define MASKED(form, f, sizer, type) ROW(form, f, sizer, type, type##_C1MR, 1, true)

#define SUM(type, n) UNMASKED(sum, Sum, Sum, type, n)
#define L1(type, n) UNMASKED(norm, Norm_L1, NormL1, type, n)
#define L1_MASKED(type) MASKED(norm, Norm_L1, NormL1, type)
#define L2(type, n) UNMASKED(squared_norm, Norm_L2, NormL2, type, n)
#define L2_MASKED(type) MASKED(squared_norm, Norm_L2, NormL2, type)
#define DOT(type, n) ROW(dot_itself, DotProd, DotProd, type, type##64f_C##n##R, n, false)
#define MIN_MAX(type) UNMASKED(extremes, MinMax, MinMax, type, 1)
#define LOCATE(type) UNMASKED(located_extremes, MinMaxIndx, MinMaxIndx, type, 1)
#define LOCATE_MASKED(type) MASKED(located_extremes, MinMaxIndx, MinMaxIndx, type)
#define COUNT(type) UNMASKED(count, CountInRange, CountInRange, type, 1)
#define C134(row, type) row(type, 1), row(type, 3), row(type, 4)

// An unsigned image's sum is its L1 norm, which unlike the sum takes a mask.
const npp_table SUMS = {C134(SUM, 8u), C134(SUM, 16u), C134(SUM, 16s), C134(SUM, 32f), L1_MASKED(8u), L1_MASKED(16u)};
const npp_table ABS_SUMS = {
    C134(L1, 8u), C134(L1, 16u), C134(L1, 16s), C134(L1, 32f),
    L1_MASKED(8u), L1_MASKED(8s), L1_MASKED(16u), L1_MASKED(32f),
};
// Only for 8 bits can the exact sum be had back from the norm.
const npp_table SQR_SUMS = {
    C134(L2, 8u), L2_MASKED(8u), L2_MASKED(8s),
    C134(DOT, 8s), C134(DOT, 16u), C134(DOT, 16s), C134(DOT, 32s), C134(DOT, 32f),
};
const npp_table EXTREMES = {
    MIN_MAX(8u), LOCATE(8s), MIN_MAX(16u), MIN_MAX(16s), MIN_MAX(32f),
    LOCATE_MASKED(8u), LOCATE_MASKED(8s), LOCATE_MASKED(16u), LOCATE_MASKED(32f),
};
const npp_table LOCATED_EXTREMES = {
    LOCATE(8u), LOCATE(8s), LOCATE(16u), LOCATE(32f),
    LOCATE_MASKED(8u), LOCATE_MASKED(8s), LOCATE_MASKED(16u), LOCATE_MASKED(32f),
};
const npp_table COUNTS = {COUNT(8u), COUNT(32f)};
const npp_table INTEGRALS = {{"nppiIntegral_8u32s_C1R", CVP_U8, {}, 1, false, integrate, nullptr}};
// clang-format on

template <typename Args>
cvp_status call_masked(const job &j, npp_table table, const void *args) {
    const auto &a = *static_cast<const Args *>(args);
    return npp_call(j, table, {a.src, {}, a.mask}, args);
}

} // namespace

cvp_status npp_sum(const job &j, const void *args) {
    return call_masked<cvp_sum_args>(j, SUMS, args);
}

cvp_status npp_abs_sum(const job &j, const void *args) {
    return call_masked<cvp_sum_args>(j, ABS_SUMS, args);
}

cvp_status npp_sqr_sum(const job &j, const void *args) {
    return call_masked<cvp_sum_args>(j, SQR_SUMS, args);
}

cvp_status npp_min_max(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_min_max_args *>(args);
    const cvp_min_max_loc_args unlocated = {sizeof unlocated, a.src, a.mask, a.values, {}};
    return call_masked<cvp_min_max_loc_args>(j, EXTREMES, &unlocated);
}

cvp_status npp_min_max_loc(const job &j, const void *args) {
    return call_masked<cvp_min_max_loc_args>(j, LOCATED_EXTREMES, args);
}

cvp_status npp_count_non_zero(const job &j, const void *args) {
    return npp_call(j, COUNTS, {static_cast<const cvp_count_non_zero_args *>(args)->src, {}, {}}, args);
}

cvp_status npp_integral(const job &j, const void *args) {
    const auto &a = *static_cast<const cvp_integral_args *>(args);
    return npp_call(j, INTEGRALS, {a.src, a.dst, {}}, args);
}
