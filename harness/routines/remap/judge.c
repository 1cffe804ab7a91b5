#include "harness/routines/remap/judge.h"

#include <float.h>
#include <math.h>

#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"
#include "harness/routines/remap/judge_axis.h"

enum { LINEAR_ROUNDINGS = 9, CUBIC_ROUNDINGS = 44, PORTABLE_FACTOR = 4 };

typedef struct remap_trial {
    cvp_remap_args call; /* with `value` in the source's type */
    profile rules;
    double share_of_largest; /* the bound, over the largest magnitude among the taps */
} remap_trial;

typedef struct wanted_value {
    double truth, bound;
    bool may_be_non_finite, may_be_finite;
    double largest; /* among the taps */
} wanted_value;

static inline double tap_at(const cvp_remap_args *call, int64_t row, int64_t col, int32_t channel) {
    return (row | col) < 0 ? call->border_value[channel]
                           : read_value(&call->src, row, col * call->src.channels + channel);
}

/* Whether f32 holds every weight, product and partial sum. The 2 covers a difference of taps, and the cubic's gain; the
 * 8 covers the coefficients of its weights. */
static inline bool is_exact(int32_t weight_bits, double largest, bool taps_are_whole) {
    if (weight_bits == 0)
        return true;
    return weight_bits < MANY_WEIGHT_BITS && taps_are_whole &&
           2 * fmax(largest, 8) <= (double)(1 << (FLT_MANT_DIG - weight_bits));
}

static inline wanted_value single_value(double truth) {
    return (wanted_value){.truth = truth, .may_be_finite = true, .largest = fabs(truth)};
}

static inline wanted_value work_out(const remap_trial *trial, const remap_axis *rows, const remap_axis *cols,
                                    int32_t channel) {
    const cvp_remap_args *call = &trial->call;
    const bool is_strict = trial->rules == PROFILE_STRICT;
    if (rows->taps == 0 || cols->taps == 0)
        return single_value(call->border_value[channel]);
    if (rows->taps == 1)
        return single_value(tap_at(call, rows->index[0], cols->index[0], channel));
    wanted_value wanted = single_value(0);
    double largest = 0;
    bool taps_are_whole = true;
    for (int32_t i = 0; i < rows->taps; i++)
        for (int32_t j = 0; j < cols->taps; j++) {
            const double tap = tap_at(call, rows->index[i], cols->index[j], channel), size = fabs(tap);
            const double weight = rows->weight[i] * cols->weight[j];
            if (call->src.type == CVP_F32) {
                if (!isfinite(tap)) {
                    wanted.may_be_non_finite = true, wanted.may_be_finite &= weight == 0;
                    continue;
                }
                taps_are_whole &= size < 0x1p24 && tap == (int32_t)tap;
            }
            wanted.truth += weight * tap;
            largest = size > largest ? size : largest;
        }
    wanted.largest = largest;
    const int32_t weight_bits = rows->weight_bits + cols->weight_bits;
    if (!is_strict || !is_exact(weight_bits, largest, taps_are_whole)) {
        wanted.bound = trial->share_of_largest * largest + 32 * (double)FLT_TRUE_MIN;
        wanted.may_be_non_finite |= 2 * largest > (double)FLT_MAX;
    }
    return wanted;
}

static inline bool admits(const remap_trial *trial, wanted_value wanted, double got, finding *f) {
    const cvp_type type = trial->call.dst.type;
    if (!isfinite(got))
        return wanted.may_be_non_finite || same_values(&got, &wanted.truth, 1);
    if (!wanted.may_be_finite)
        return false;
    if (trial->call.interpolation == CVP_INTERPOLATION_NEAREST)
        return got == wanted.truth && !signbit(got) == !signbit(wanted.truth);
    /* Nearly every value is settled without the slow rounding of both ends. */
    const double error = fabs(got - wanted.truth);
    if (type == CVP_F32 && error <= wanted.bound) {
        finding_note(f, error, wanted.bound);
        return true;
    }
    if (type != CVP_F32 && error < 0.5)
        return true;
    return bounded_accepts(bounded_within(wanted.truth, wanted.bound), type, got, f) ||
           tolerates(type, got, wanted.truth, wanted.bound, wanted.largest, f);
}

/* The first channel that is wrong for this position, or -1. */
static int32_t wrong_channel(const remap_trial *trial, double x, double y, const double *got, wanted_value *wanted,
                             finding *f) {
    const cvp_remap_args *call = &trial->call;
    remap_axis rows, cols;
    find_remap_axis(x, call->src.cols, call->interpolation, call->border, &cols);
    find_remap_axis(y, call->src.rows, call->interpolation, call->border, &rows);
    for (int32_t channel = 0; channel < call->src.channels; channel++) {
        *wanted = work_out(trial, &rows, &cols, channel);
        if (!admits(trial, *wanted, got[channel], f))
            return channel;
    }
    return -1;
}

/* Where other libraries may fairly sample instead. */
static double portable_position(double position, cvp_interpolation interpolation) {
    return interpolation == CVP_INTERPOLATION_NEAREST ? floor(position + 0.5) : nearbyint(position * 32) / 32;
}

static bool is_right_nearby(const remap_trial *trial, double x, double y, const double *got, finding *f) {
    const cvp_interpolation interpolation = trial->call.interpolation;
    wanted_value unused;
    return trial->rules == PROFILE_PORTABLE && wrong_channel(trial, portable_position(x, interpolation),
                                                             portable_position(y, interpolation), got, &unused, f) < 0;
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const remap_trial *trial = context;
    const cvp_mat *dst = &trial->call.dst;
    double values[CVP_PIECE_VALUES];
    for (int64_t index = begin; index < end; index++) {
        const cvp_piece piece = cvp_piece_at(dst, index);
        const float *map_x = cvp_piece_of(&trial->call.map_x, piece), *map_y = cvp_piece_of(&trial->call.map_y, piece);
        read_piece(dst, piece, values);
        for (int64_t i = 0; i < piece.pixels; i++) {
            const double x = (double)map_x[i], y = (double)map_y[i], *got = &values[i * dst->channels];
            wanted_value wanted = {0};
            const int32_t channel = wrong_channel(trial, x, y, got, &wanted, f);
            if (channel < 0 || is_right_nearby(trial, x, y, got, f))
                continue;
            const double truth = wanted.may_be_finite ? wanted.truth : (double)NAN;
            finding_object(f, fabs(got[channel] - truth), wanted.bound,
                           "%s: is %.9g, and the source at x = %.9g, y = %.9g is %.9g",
                           place_of("dst", dst, piece, i * dst->channels + channel).text, got[channel], x, y, truth);
            return;
        }
    }
}

static double share_of_largest(const cvp_remap_args *call, profile rules) {
    const bool is_cubic = call->interpolation == CVP_INTERPOLATION_CUBIC;
    const double share = (is_cubic ? CUBIC_ROUNDINGS : LINEAR_ROUNDINGS) * F32_ROUNDOFF;
    if (rules == PROFILE_STRICT)
        return share;
    /* 16 weights that are each rounded to 15 places, and one of them then changed to make their sum 1. */
    return is_cubic && call->dst.type == CVP_U8 ? 0x1p-11 : PORTABLE_FACTOR * share;
}

void judge_remap(const cvp_remap_args *call, profile rules, finding *f) {
    remap_trial trial = {*call, rules, share_of_largest(call, rules)};
    round_values(call->src.type, trial.call.border_value, CVP_COUNT(trial.call.border_value));
    const double taps = call->interpolation == CVP_INTERPOLATION_CUBIC ? 16 : 4;
    judge_in_parts(judge_part, &trial, cvp_piece_count(&call->dst), taps * (double)cvp_span_bytes(&call->dst), f);
}
