#include "harness/routines/reduce/judge_sums.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/hot.h"
#include "core/base/types.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"

/* LANES is a multiple of every channel count, so that a lane holds one channel. */
enum { LANES = 12, PARTS = 64, PADDED_VALUES = CVP_PIECE_VALUES + LANES };

__extension__ typedef __int128 wide_integer;

/* Of one channel. */
typedef struct tally {
    wide_integer whole;         /* the sum, for exact integer work */
    long double sum, magnitude; /* otherwise: of the finite terms */
    double special;             /* the sum of the terms that are not finite */
    double grain;               /* the highest power of two that divides every finite value */
    double terms;               /* that are not 0; adding 0 rounds nothing */
} tally;

/* The arithmetic that a backend may sum in. */
typedef struct accumulator {
    long double roundoff, least, greatest;
    long double most_error; /* as a share of the terms' magnitudes */
} accumulator;

static const accumulator IN_F64 = {0x1p-53L, (long double)DBL_TRUE_MIN, (long double)DBL_MAX, 1};

/* Over millions of terms the worst order of f32 additions loses every digit, and that is a wrong value. */
static const accumulator IN_F32 = {0x1p-24L, (long double)FLT_TRUE_MIN, (long double)FLT_MAX, 0x1p-10L};

typedef struct lanes {
    double sum[LANES], lost[LANES], magnitude[LANES], grain[LANES], terms[LANES];
} lanes;

/* The value of the lowest set bit; infinity for 0. Written on bits, so that it is vectorised. */
static inline double grain_of(double value) {
    const double magnitude = fabs(value);
    int64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const int64_t has_fraction = -(int64_t)((bits & ((INT64_C(1) << 52) - 1)) != 0);
    const int64_t rest_bits = (bits & (bits - 1) & has_fraction) | (-(int64_t)(bits == 0) & (INT64_C(0x7ff) << 52));
    double rest;
    memcpy(&rest, &rest_bits, sizeof rest);
    return fabs(magnitude - rest);
}

CVP_HOT static void make_terms(sum_term term, const double *restrict values, int64_t count, double *restrict terms) {
    if (term == TERM_SQUARE)
        for (int64_t i = 0; i < count; i++)
            terms[i] = values[i] * values[i];
    else if (term == TERM_MAGNITUDE)
        for (int64_t i = 0; i < count; i++)
            terms[i] = fabs(values[i]);
    else
        memcpy(terms, values, (size_t)count * sizeof *terms);
}

/* A piece's terms are few and at most 2^32, so doubles hold their sums exactly. */
CVP_HOT static void add_integers(const double *terms, int64_t count, int32_t channels, tally *tallies) {
    double sum[LANES] = {0};
    for (int64_t at = 0; at < count; at += LANES)
#pragma omp simd
        for (int32_t lane = 0; lane < LANES; lane++)
            sum[lane] += terms[at + lane];
    for (int32_t lane = 0; lane < LANES; lane++)
        tallies[lane % channels].whole += (int64_t)sum[lane];
}

/* Knuth's two-sum keeps what each addition loses, so that the judge's own error is no part of the bound. */
CVP_HOT static lanes add_lanes(const double *values, const double *terms, int64_t count) {
    lanes l = {0};
    for (int32_t lane = 0; lane < LANES; lane++)
        l.grain[lane] = HUGE_VAL;
    for (int64_t at = 0; at < count; at += LANES)
#pragma omp simd
        for (int32_t lane = 0; lane < LANES; lane++) {
            const double term = terms[at + lane], sum = l.sum[lane] + term, taken = sum - l.sum[lane];
            const double grain = grain_of(values[at + lane]);
            l.lost[lane] += (l.sum[lane] - (sum - taken)) + (term - taken);
            l.sum[lane] = sum;
            l.magnitude[lane] += fabs(term);
            l.grain[lane] = grain < l.grain[lane] ? grain : l.grain[lane];
            l.terms[lane] += (double)(values[at + lane] != 0);
        }
    return l;
}

/* For a lane that met NaN, infinity or overflow. */
static void add_lane_slowly(sum_term kind, const double *values, int64_t count, tally *t) {
    for (int64_t i = 0; i < count; i += LANES) {
        const long double value = (long double)values[i];
        const long double term = kind == TERM_SQUARE ? value * value : kind == TERM_MAGNITUDE ? fabsl(value) : value;
        if (isfinite(values[i])) {
            t->sum += term;
            t->magnitude += fabsl(term);
        } else {
            t->special += (double)term;
        }
    }
}

static void add_floats(sum_term kind, const double *values, const double *terms, int64_t count, int32_t channels,
                       tally *tallies) {
    const lanes l = add_lanes(values, terms, count);
    for (int32_t lane = 0; lane < LANES; lane++) {
        tally *t = &tallies[lane % channels];
        t->grain = l.grain[lane] < t->grain ? l.grain[lane] : t->grain;
        t->terms += l.terms[lane];
        if (isfinite(l.magnitude[lane])) {
            t->sum += (long double)l.sum[lane] + (long double)l.lost[lane];
            t->magnitude += (long double)l.magnitude[lane];
        } else {
            add_lane_slowly(kind, values + lane, count - lane, t);
        }
    }
}

/* Under `portable` integers may be summed in f64, which the bound keeps exact up to 2^53. */
static bool is_integer_work(cvp_type type, sum_term term, profile rules) {
    return rules == PROFILE_STRICT && !cvp_traits_of(type)->is_float && !(type == CVP_S32 && term == TERM_SQUARE);
}

static void tally_pieces(const cvp_mat *src, const cvp_mat *mask, sum_term term, bool integers, int64_t begin,
                         int64_t end, tally *result) {
    double values[PADDED_VALUES], terms[PADDED_VALUES];
    tally tallies[4] = {{.grain = HUGE_VAL}, {.grain = HUGE_VAL}, {.grain = HUGE_VAL}, {.grain = HUGE_VAL}};
    for (int64_t index = begin; index < end; index++) {
        const int64_t read = read_selected(src, mask, 0, cvp_piece_at(src, index), values);
        const int64_t count = cvp_round_up(read, LANES);
        memset(values + read, 0, LANES * sizeof *values);
        make_terms(term, values, count, terms);
        if (integers)
            add_integers(terms, count, src->channels, tallies);
        else
            add_floats(term, values, terms, count, src->channels, tallies);
    }
    memcpy(result, tallies, sizeof tallies);
}

static void tally_merge(tally *t, const tally *other) {
    t->whole += other->whole;
    t->sum += other->sum;
    t->magnitude += other->magnitude;
    t->special += other->special;
    t->grain = fmin(t->grain, other->grain);
    t->terms += other->terms;
}

static long double bound_of(const tally *t, sum_term term, const accumulator *in) {
    const long double grain = (long double)t->grain, step = term == TERM_SQUARE ? grain * grain : grain;
    if (step >= in->least && t->magnitude * in->roundoff < step)
        return 0; /* every partial sum is a multiple of `step` that the accumulator holds */
    const long double terms = (long double)t->terms;
    return fminl(terms * in->roundoff, in->most_error) * t->magnitude + terms * in->least;
}

static bool admits(const tally *t, const accumulator *in, long double bound, double got) {
    /* Some order overflows if the terms of one sign do. */
    const bool rises = t->special > 0 || (t->magnitude + t->sum) / 2 + bound > in->greatest;
    const bool falls = t->special < 0 || (t->magnitude - t->sum) / 2 + bound > in->greatest;
    if (isnan(got))
        return isnan(t->special) || (rises && falls);
    if (isinf(got))
        return got > 0 ? rises && t->special >= 0 : falls && t->special <= 0;
    return t->special == 0 && fabsl((long double)got - t->sum) <= bound;
}

void judge_sums(const cvp_mat *src, const cvp_mat *mask, sum_term term, const double *got, profile rules, finding *f) {
    const int64_t pieces = cvp_piece_count(src), parts = pieces > CVP_PARALLEL_PIECES ? PARTS : 1;
    const bool integers = is_integer_work(src->type, term, rules);
    const accumulator *in = rules == PROFILE_PORTABLE && src->type == CVP_F32 ? &IN_F32 : &IN_F64;
    tally tallies[PARTS][4];
#pragma omp parallel for schedule(dynamic) if (parts > 1)
    for (int64_t part = 0; part < parts; part++)
        tally_pieces(src, mask, term, integers, pieces * part / parts, pieces * (part + 1) / parts, tallies[part]);

    for (int32_t channel = 0; channel < src->channels; channel++) {
        tally t = {.grain = HUGE_VAL};
        for (int64_t part = 0; part < parts; part++)
            tally_merge(&t, &tallies[part][channel]);
        const long double bound = integers ? 0 : bound_of(&t, term, in);
        const double wanted = integers ? (double)t.whole : t.special != 0 ? t.special : (double)t.sum;
        const double error = fabs(got[channel] - wanted);
        const bool is_right = integers ? got[channel] == wanted : admits(&t, in, bound, got[channel]);
        if (!is_right && tolerates(src->type, got[channel], wanted, (double)bound, (double)t.magnitude, f))
            continue;
        if (!is_right)
            finding_object(f, error, (double)bound, "sum: channel %d is %.17g, and must be %.17g", channel,
                           got[channel], wanted);
        else if (isfinite(error))
            finding_note(f, error, (double)bound);
    }
}
