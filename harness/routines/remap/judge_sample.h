/* One sample of the source at a known position, for the judges of remap, warp and resize.
 * It does not read a call's maps. */
#ifndef HARNESS_ROUTINES_REMAP_JUDGE_SAMPLE_H
#define HARNESS_ROUTINES_REMAP_JUDGE_SAMPLE_H

#include <float.h>
#include <math.h>

#include "harness/base/profile.h"
#include "harness/judges/bounded.h"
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

/* A tap that is not finite is left out of the truth. */
static inline void add_tap(wanted_value *wanted, bool *taps_are_whole, cvp_type type, double tap, double weight) {
    const double size = fabs(tap);
    if (type == CVP_F32) {
        if (!isfinite(tap)) {
            wanted->may_be_non_finite = true, wanted->may_be_finite &= weight == 0;
            return;
        }
        *taps_are_whole &= size < 0x1p24 && tap == (int32_t)tap;
    }
    wanted->truth += weight * tap;
    wanted->largest = size > wanted->largest ? size : wanted->largest;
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
    bool taps_are_whole = true;
    for (int32_t i = 0; i < rows->taps; i++)
        for (int32_t j = 0; j < cols->taps; j++)
            add_tap(&wanted, &taps_are_whole, call->src.type, tap_at(call, rows->index[i], cols->index[j], channel),
                    rows->weight[i] * cols->weight[j]);
    const int32_t weight_bits = rows->weight_bits + cols->weight_bits;
    if (!is_strict || !is_exact(weight_bits, wanted.largest, taps_are_whole)) {
        wanted.bound = trial->share_of_largest * wanted.largest + 32 * (double)FLT_TRUE_MIN;
        wanted.may_be_non_finite |= 2 * wanted.largest > (double)FLT_MAX;
    }
    return wanted;
}

static inline bool admits_weighted(cvp_type type, wanted_value wanted, double got, finding *f) {
    if (!isfinite(got))
        return wanted.may_be_non_finite || same_values(&got, &wanted.truth, 1);
    if (!wanted.may_be_finite)
        return false;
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

static inline bool admits(const remap_trial *trial, wanted_value wanted, double got, finding *f) {
    if (trial->call.interpolation == CVP_INTERPOLATION_NEAREST && isfinite(got))
        return got == wanted.truth && !signbit(got) == !signbit(wanted.truth);
    return admits_weighted(trial->call.dst.type, wanted, got, f);
}

/* `index` is the value's within the piece. */
static inline void object_to_sample(const cvp_mat *dst, cvp_piece piece, int64_t index, double got, wanted_value wanted,
                                    double x, double y, finding *f) {
    const double truth = wanted.may_be_finite ? wanted.truth : (double)NAN;
    finding_object(f, fabs(got - truth), wanted.bound, "%s: is %.9g, and the source at x = %.9g, y = %.9g is %.9g",
                   place_of("dst", dst, piece, index).text, got, x, y, truth);
}

/* The first channel that is wrong for this position, or -1. */
static inline int32_t wrong_channel(const remap_trial *trial, double x, double y, const double *got,
                                    wanted_value *wanted, finding *f) {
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

static inline double share_of_largest(const cvp_remap_args *call, profile rules) {
    const bool is_cubic = call->interpolation == CVP_INTERPOLATION_CUBIC;
    const double share = (is_cubic ? CUBIC_ROUNDINGS : LINEAR_ROUNDINGS) * F32_ROUNDOFF;
    if (rules == PROFILE_STRICT)
        return share;
    /* 16 weights that are each rounded to 15 places, and one of them then changed to make their sum 1. */
    return is_cubic && call->dst.type == CVP_U8 ? 0x1p-11 : PORTABLE_FACTOR * share;
}

static inline remap_trial remap_trial_of(const cvp_remap_args *call, profile rules) {
    remap_trial trial = {*call, rules, share_of_largest(call, rules)};
    round_values(call->src.type, trial.call.border_value, CVP_COUNT(trial.call.border_value));
    return trial;
}

#endif
