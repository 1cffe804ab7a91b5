#include "ref_cpu/reduce/partial.h"

#include <math.h>

#include "core/base/hot.h"
#include "core/base/types.h"

/* Sums run in this many lanes: a multiple of every channel count, and of the vector width. */
enum { LANES = 24 };

/* A piece's integer terms (below 2^32 each) add up exactly in a double. */
CVP_HOT static void add_terms(cvp_partial *partial, const cvp_reduce_call *call, double *terms, int64_t count) {
    if (call->kind == CVP_REDUCE_ABS_SUM)
        for (int64_t i = 0; i < count; i++)
            terms[i] = fabs(terms[i]);
    if (call->kind == CVP_REDUCE_SQR_SUM)
        for (int64_t i = 0; i < count; i++)
            terms[i] *= terms[i];
    if (call->kind == CVP_REDUCE_COUNT_NON_ZERO)
        for (int64_t i = 0; i < count; i++)
            terms[i] = terms[i] != 0 ? 1 : 0;

    double lanes[LANES] = {0};
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int32_t lane = 0; lane < LANES; lane++)
            lanes[lane] += terms[i + lane];
    for (int32_t lane = 0; i + lane < count; lane++)
        lanes[lane] += terms[i + lane];

    const cvp_type type = call->src.type;
    const bool in_f64 = call->kind != CVP_REDUCE_COUNT_NON_ZERO &&
                        (cvp_traits_of(type)->is_float || (type == CVP_S32 && call->kind == CVP_REDUCE_SQR_SUM));
    for (int32_t channel = 0; channel < call->src.channels; channel++) {
        double sum = 0;
        for (int32_t lane = channel; lane < LANES; lane += call->src.channels)
            sum += lanes[lane];
        if (in_f64)
            partial->real[channel] += sum;
        else
            partial->whole[channel] += (int64_t)sum;
    }
}

/* Comparisons with NaN are false, so it is passed over; they are strict, so the first of equals stays. */
static void challenge(cvp_partial *partial, cvp_extreme low, cvp_extreme high) {
    if (low.found && (!partial->least.found || low.value < partial->least.value))
        partial->least = low;
    if (high.found && (!partial->greatest.found || high.value > partial->greatest.value))
        partial->greatest = high;
}

CVP_HOT static void add_extremes(cvp_partial *partial, const double *values, cvp_piece piece) {
    /* Most pieces hold nothing new, which a vector loop can tell. */
    const double least = partial->least.value, greatest = partial->greatest.value;
    int64_t news = !partial->least.found;
    for (int64_t i = 0; i < piece.pixels; i++)
        news += (values[i] < least) | (values[i] > greatest);
    for (int64_t i = 0; news && i < piece.pixels; i++) {
        const cvp_extreme here = {!isnan(values[i]), values[i], piece.col + i, piece.row};
        challenge(partial, here, here);
    }
}

void cvp_partial_add_piece(cvp_partial *partial, const cvp_reduce_call *call, cvp_piece piece) {
    const bool seeks_extremes = call->kind == CVP_REDUCE_MIN_MAX || call->kind == CVP_REDUCE_MIN_MAX_LOC;
    const int32_t channels = call->src.channels;
    double values[CVP_PIECE_VALUES];
    cvp_traits_of(call->src.type)->load(cvp_piece_of(&call->src, piece), piece.pixels * channels, values);

    const uint8_t *selected = cvp_piece_of(&call->mask, piece);
    const double neutral = seeks_extremes ? (double)NAN : 0;
    for (int64_t pixel = 0; selected && pixel < piece.pixels; pixel++)
        for (int64_t i = pixel * channels; i < (pixel + 1) * channels; i++)
            values[i] = (const double[]){neutral, values[i]}[selected[pixel] != 0]; /* a branch would mispredict */

    if (seeks_extremes)
        add_extremes(partial, values, piece);
    else
        add_terms(partial, call, values, piece.pixels * channels);
}

void cvp_partial_merge(cvp_partial *partial, const cvp_partial *later) {
    for (int32_t channel = 0; channel < 4; channel++) {
        partial->whole[channel] += later->whole[channel];
        partial->real[channel] += later->real[channel];
    }
    challenge(partial, later->least, later->greatest);
}
