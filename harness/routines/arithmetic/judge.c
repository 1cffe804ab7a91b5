#include "harness/routines/arithmetic/judge.h"

#include <float.h>
#include <math.h>

#include "core/base/types.h"
#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"

enum { MOST_INPUTS = 4 };

typedef struct rule {
    const cvp_mat *inputs[MOST_INPUTS], *dst;
    const void *call;
    profile rules;
    /* An answer that is right once it is rounded to the type. `x` has a value of each input. */
    double (*usual)(const struct rule *r, const double *x, int32_t channel);
    /* Optional: whether another answer is right too. `bound` is for the message. */
    bool (*accepts)(const struct rule *r, const double *x, double got, double *bound, finding *f);
} rule;

/* An input of one channel serves all of a pixel's. */
static void gather(const rule *r, double inputs[][CVP_PIECE_VALUES], int32_t input_count, int64_t pixel,
                   int32_t channel, double *x) {
    for (int32_t i = 0; i < input_count; i++)
        x[i] = inputs[i][r->inputs[i]->channels == 1 ? pixel : pixel * r->dst->channels + channel];
}

static void judge_value(const rule *r, const double *x, double got, double usual, cvp_piece piece, int64_t index,
                        finding *f) {
    double bound = 0;
    const bool is_free = r->rules == PROFILE_PORTABLE && !cvp_traits_of(r->dst->type)->is_float &&
                         isnan(r->usual(r, x, (int32_t)(index % r->dst->channels)));
    if (is_free || (r->accepts && r->accepts(r, x, got, &bound, f)))
        return;
    if (!tolerates(r->dst->type, got, usual, bound, fabs(usual), f))
        finding_object(f, fabs(got - usual), bound, "%s is %.17g, and must be %.17g, where src is %.17g",
                       place_of("dst", r->dst, piece, index).text, got, usual, x[0]);
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const rule *r = context;
    const int32_t channels = r->dst->channels;
    double inputs[MOST_INPUTS][CVP_PIECE_VALUES], got[CVP_PIECE_VALUES], usual[CVP_PIECE_VALUES], x[MOST_INPUTS] = {0};
    int32_t input_count = 0;
    while (input_count < MOST_INPUTS && r->inputs[input_count])
        input_count++;
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        const cvp_piece piece = cvp_piece_at(r->dst, index);
        const int64_t count = read_piece(r->dst, piece, got);
        for (int32_t i = 0; i < input_count; i++)
            read_piece(r->inputs[i], piece, inputs[i]);
        for (int64_t pixel = 0; pixel < piece.pixels; pixel++) {
            for (int32_t channel = 0; channel < channels; channel++) {
                gather(r, inputs, input_count, pixel, channel, x);
                usual[pixel * channels + channel] = r->usual(r, x, channel);
            }
        }
        round_values(r->dst->type, usual, count);
        if (same_values(got, usual, count))
            continue;
        for (int64_t i = 0; i < count && !f->wrong; i++) {
            gather(r, inputs, input_count, i / channels, (int32_t)(i % channels), x);
            if (!same_values(&got[i], &usual[i], 1))
                judge_value(r, x, got[i], usual[i], piece, i, f);
        }
    }
}

static bool is_within(const rule *r, bounded_value wanted, double got, double *bound, finding *f) {
    *bound = (double)wanted.bound;
    return wanted.bound > 0 && bounded_accepts(wanted, r->dst->type, got, f);
}

static double least(const rule *r, const double *x, int32_t channel) {
    (void)r, (void)channel;
    if (isnan(x[0]) || isnan(x[1]))
        return isnan(x[0]) ? x[1] : x[0];
    return x[0] == x[1] ? x[!signbit(x[0])] : x[x[1] < x[0]];
}

/* `portable` frees the rule for NaN, and the order of the two zeros. */
static bool is_either(const rule *r, const double *x, double got, double *bound, finding *f) {
    (void)f;
    *bound = 0;
    return r->rules == PROFILE_PORTABLE && !(x[0] < x[1] || x[1] < x[0]) &&
           (same_values(&got, &x[0], 1) || same_values(&got, &x[1], 1));
}

void judge_min(const cvp_min_args *call, profile rules, finding *f) {
    const rule r = {{&call->src, &call->other}, &call->dst, call, rules, least, is_either};
    judge_pieces(judge_part, &r, r.dst, f);
}

static bool is_in_f64(const rule *r) {
    return needs_f64(r->dst->type);
}

static double exponent_of(const rule *r) {
    const double power = ((const cvp_pow_args *)r->call)->power;
    return is_in_f64(r) ? power : (double)(float)power;
}

/* With some more bits than the routine's precision. */
static long double true_power(const rule *r, double base) {
    const double power = exponent_of(r);
    if (power == 2)
        return (long double)base * (long double)base;
    return is_in_f64(r) ? powl((long double)base, (long double)power) : (long double)pow(base, power);
}

static double power_of(const rule *r, const double *x, int32_t channel) {
    (void)channel;
    return (double)true_power(r, x[0]);
}

/* CUDA documents 4 ulp for powf and 2 for pow, counted from the correctly rounded result. */
static bool is_near_power(const rule *r, const double *x, double got, double *bound, finding *f) {
    const long double truth = true_power(r, x[0]);
    const cvp_type precision = is_in_f64(r) ? CVP_F64 : CVP_F32;
    const bool is_special =
        x[0] == 0 || x[0] == 1 || !isfinite(x[0]) || exponent_of(r) == 0 || !isfinite(exponent_of(r));
    const bool is_exact_square = exponent_of(r) == 2 && (long double)round_value(precision, (double)truth) == truth;
    if (is_special || !isfinite(truth) || (is_exact_square && r->rules == PROFILE_STRICT))
        return false;
    if (cvp_traits_of(r->dst->type)->is_float && !signbit(got) != !signbit(truth))
        return false;
    const int32_t digits = is_in_f64(r) ? DBL_MANT_DIG : FLT_MANT_DIG,
                  lowest = is_in_f64(r) ? DBL_MIN_EXP : FLT_MIN_EXP;
    const long double ulp = ldexpl(1, (int32_t)cvp_max(ilogbl(truth) + INT64_C(1), lowest) - digits);
    /* A float's last rounding adds the half ulp; an integer's comes on top of it. */
    const long double ulps = (is_in_f64(r) ? 2 : 4) + (r->dst->type == precision ? 0 : 0.5L);
    return is_within(r, (bounded_value){truth, ulps * ulp}, got, bound, f);
}

void judge_pow(const cvp_pow_args *call, profile rules, finding *f) {
    const rule r = {{&call->src}, &call->dst, call, rules, power_of, is_near_power};
    judge_pieces(judge_part, &r, r.dst, f);
}

/* A product, less whole multiples of the type's range. All of it is exact in f64. */
static double shifted(const rule *r, const double *x, int32_t channel) {
    const cvp_traits *type = cvp_traits_of(r->dst->type);
    const double range = type->highest - type->lowest + 1;
    const double product = x[0] * (double)(INT64_C(1) << ((const cvp_lshift_args *)r->call)->count[channel]);
    const double wrapped = product - range * floor(product / range);
    return wrapped > type->highest ? wrapped - range : wrapped;
}

void judge_lshift(const cvp_lshift_args *call, finding *f) {
    const rule r = {{&call->src}, &call->dst, call, PROFILE_STRICT, shifted, NULL};
    judge_pieces(judge_part, &r, r.dst, f);
}

static double blended(const rule *r, const double *x, int32_t channel) {
    (void)r, (void)channel;
    const float first = (float)(x[2] * x[0]), second = (float)(x[3] * x[1]);
    return (double)((first + second) / ((float)x[2] + (float)x[3] + 1e-5F));
}

/* The derivation is in docs/routines/arithmetic.md. */
static bool is_near_blend(const rule *r, const double *x, double got, double *bound, finding *f) {
    const double u = F32_ROUNDOFF * (1 + 0x1p-20), tiny = (double)FLT_TRUE_MIN;
    const double terms = fabs(x[2] * x[0]) + fabs(x[3] * x[1]), divisor = x[2] + x[3] + 1e-5;
    const double top_error = terms > 0 ? 2 * u * terms + 2 * tiny : 0;
    const double divisor_error = 2 * u * (fabs(x[2]) + fabs(x[3]) + 1e-5) + u * 1e-5;
    const double truth = (x[2] * x[0] + x[3] * x[1]) / divisor;
    if (!isfinite(truth))
        return false;
    if (fabs(divisor) <= divisor_error)
        return true; /* the divisor may round to anything near 0 */
    const double error = (top_error + fabs(truth) * divisor_error) / (fabs(divisor) - divisor_error);
    const double last_rounding = r->dst->type == CVP_F32 ? 0 : u * (fabs(truth) + error);
    return is_within(r, bounded_within(truth, error + last_rounding), got, bound, f);
}

void judge_blend_linear(const cvp_blend_linear_args *call, profile rules, finding *f) {
    const rule r = {{&call->src, &call->other, &call->src_weight, &call->other_weight},
                    &call->dst,
                    call,
                    rules,
                    blended,
                    is_near_blend};
    judge_pieces(judge_part, &r, r.dst, f);
}
