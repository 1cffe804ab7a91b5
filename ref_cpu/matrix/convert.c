/* The reference conversions: widen to double, which is exact, scale, and round once into the new type. */
#include <string.h>

#include "core/base/hot.h"
#include "core/base/pieces.h"
#include "core/base/types.h"
#include "core/contracts/matrix.h"

static bool needs_f64(cvp_type type) {
    return type == CVP_S32 || type == CVP_F64;
}

CVP_HOT static void scale(const cvp_convert_to_args *call, double *values, int64_t count) {
    const double alpha = call->alpha, beta = call->beta;
    if (needs_f64(call->src.type) || needs_f64(call->dst.type)) {
        for (int64_t i = 0; i < count; i++)
            values[i] = alpha * values[i] + beta;
    } else {
        for (int64_t i = 0; i < count; i++)
            values[i] = (double)((float)alpha * (float)values[i] + (float)beta);
    }
}

static void convert_piece(const cvp_convert_to_args *call, cvp_piece piece) {
    const cvp_traits *from = cvp_traits_of(call->src.type), *to = cvp_traits_of(call->dst.type);
    const int64_t count = piece.pixels * call->src.channels;
    const bool scaled = call->alpha != 1 || call->beta != 0;
    if (!scaled && from == to) { /* a copy keeps even a NaN's bits */
        memmove(cvp_piece_of(&call->dst, piece), cvp_piece_of(&call->src, piece), (size_t)(count * from->size));
        return;
    }
    double values[CVP_PIECE_VALUES];
    from->load(cvp_piece_of(&call->src, piece), count, values);
    if (scaled)
        scale(call, values, count);
    to->store(values, count, cvp_piece_of(&call->dst, piece));
}

static cvp_status convert(const cvp_convert_to_args *call) {
    const int64_t pieces = cvp_piece_count(&call->src);
#pragma omp parallel for if (pieces > CVP_PARALLEL_PIECES)
    for (int64_t i = 0; i < pieces; i++)
        convert_piece(call, cvp_piece_at(&call->src, i));
    return cvp_ok();
}

cvp_status cvp_ref_convert_to(const cvp_convert_to_args *args) {
    cvp_convert_to_args call;
    CVP_TRY(cvp_validate_convert_to(args, CVP_HOST, &call));
    return convert(&call);
}

cvp_status cvp_ref_convert_fp16(const cvp_convert_fp16_args *args) {
    cvp_convert_fp16_args call;
    CVP_TRY(cvp_validate_convert_fp16(args, CVP_HOST, &call));
    return convert(&(cvp_convert_to_args){.src = call.src, .dst = call.dst, .alpha = 1});
}
