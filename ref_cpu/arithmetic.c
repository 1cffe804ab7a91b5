/* The reference's element-wise arithmetic: widen a piece to double, which is exact, compute, and round once. */
#include <math.h>

#include "core/base/hot.h"
#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/arithmetic.h"

/* Replaces the piece's values, which are those of `src`, by the results. */
typedef void (*operation)(const void *args, cvp_piece piece, double *values, int64_t count);

static int64_t load(const cvp_mat *view, cvp_piece piece, double *values) {
    cvp_traits_of(view->type)->load(cvp_piece_of(view, piece), piece.pixels * view->channels, values);
    return piece.pixels * view->channels;
}

static cvp_status apply(operation operate, const void *args, const cvp_mat *src, const cvp_mat *dst) {
    const int64_t pieces = cvp_piece_count(src);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++) {
        double values[CVP_PIECE_VALUES];
        const cvp_piece piece = cvp_piece_at(src, i);
        const int64_t count = load(src, piece, values);
        operate(args, piece, values, count);
        cvp_traits_of(dst->type)->store(values, count, cvp_piece_of(dst, piece));
    }
    return cvp_ok();
}

CVP_HOT static void take_least(const void *args, cvp_piece piece, double *values, int64_t count) {
    double others[CVP_PIECE_VALUES];
    load(&((const cvp_min_args *)args)->other, piece, others);
    for (int64_t i = 0; i < count; i++) {
        const double a = values[i], b = others[i];
        values[i] = isnan(a) || b < a || (b == a && signbit(b)) ? b : a;
    }
}

static void raise_to_power(const void *args, cvp_piece piece, double *values, int64_t count) {
    (void)piece;
    const cvp_pow_args *call = args;
    const bool in_f64 = call->src.type == CVP_S32 || call->src.type == CVP_F64;
    for (int64_t i = 0; i < count; i++) {
        const double base = isnan(values[i]) ? (double)NAN : values[i]; /* a signalling one to the 0 would not be 1 */
        values[i] = in_f64 ? pow(base, call->power) : (double)powf((float)base, (float)call->power);
    }
}

static void shift_left(const void *args, cvp_piece piece, double *values, int64_t count) {
    (void)piece;
    const cvp_lshift_args *call = args;
    const uint32_t kept = UINT32_MAX >> (32 - 8 * cvp_type_size(call->src.type));
    for (int32_t channel = 0; channel < call->src.channels; channel++)
        for (int64_t i = channel; i < count; i += call->src.channels)
            values[i] = (int32_t)((uint32_t)(int32_t)values[i] << call->count[channel] & kept);
}

static void blend(const void *args, cvp_piece piece, double *values, int64_t count) {
    const cvp_blend_linear_args *call = args;
    double others[CVP_PIECE_VALUES];
    load(&call->other, piece, others);
    const float *w1 = cvp_piece_of(&call->src_weight, piece), *w2 = cvp_piece_of(&call->other_weight, piece);
    for (int64_t i = 0; i < count; w1++, w2++)
        for (int32_t channel = 0; channel < call->src.channels; channel++, i++)
            values[i] = (double)((*w1 * (float)values[i] + *w2 * (float)others[i]) / (*w1 + *w2 + 1e-5F));
}

cvp_status cvp_ref_min(const cvp_min_args *args) {
    cvp_min_args call;
    CVP_TRY(cvp_validate_min(args, CVP_HOST, &call));
    return apply(take_least, &call, &call.src, &call.dst);
}

cvp_status cvp_ref_pow(const cvp_pow_args *args) {
    cvp_pow_args call;
    CVP_TRY(cvp_validate_pow(args, CVP_HOST, &call));
    return apply(raise_to_power, &call, &call.src, &call.dst);
}

cvp_status cvp_ref_lshift(const cvp_lshift_args *args) {
    cvp_lshift_args call;
    CVP_TRY(cvp_validate_lshift(args, CVP_HOST, &call));
    return apply(shift_left, &call, &call.src, &call.dst);
}

cvp_status cvp_ref_blend_linear(const cvp_blend_linear_args *args) {
    cvp_blend_linear_args call;
    CVP_TRY(cvp_validate_blend_linear(args, CVP_HOST, &call));
    return apply(blend, &call, &call.src, &call.dst);
}
