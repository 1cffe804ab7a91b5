#include "harness/routines/matrix/judge.h"

#include <float.h>
#include <math.h>

#include "core/base/hot.h"
#include "core/base/types.h"
#include "harness/judges/bounded.h"
#include "harness/judges/exact.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"

typedef struct conversion {
    const cvp_mat *src, *dst;
    profile rules;
    bool scaled;
    cvp_type precision; /* of the arithmetic */
    double alpha, beta;
    double a, b; /* alpha and beta in that precision */
} conversion;

/* One of the two usual answers. Both are within the bound, so an output that equals either needs no further look. */
CVP_HOT static void evaluate(const conversion *c, bool fused, const double *restrict x, int64_t count,
                             double *restrict y) {
    const double a = c->a, b = c->b;
    if (!c->scaled)
        for (int64_t i = 0; i < count; i++)
            y[i] = x[i];
    else if (c->precision == CVP_F32 && fused) /* the product of two f32 is exact in f64 */
        for (int64_t i = 0; i < count; i++)
            y[i] = (double)(float)(a * x[i] + b);
    else if (c->precision == CVP_F32)
        for (int64_t i = 0; i < count; i++)
            y[i] = (double)((float)(a * x[i]) + (float)b);
    else if (fused)
        for (int64_t i = 0; i < count; i++)
            y[i] = fma(a, x[i], b);
    else
        for (int64_t i = 0; i < count; i++)
            y[i] = a * x[i] + b;
    if (c->dst->type != c->precision || !c->scaled)
        round_values(c->dst->type, y, count);
}

static long double rounding_error(const conversion *c, long double magnitude) {
    return c->precision == CVP_F32 ? magnitude * 0x1p-24L + (long double)FLT_TRUE_MIN
                                   : magnitude * 0x1p-53L + (long double)DBL_TRUE_MIN;
}

static bounded_value bound_for(const conversion *c, double x) {
    if (!c->scaled)
        return (bounded_value){(long double)x, 0};
    const long double term = (long double)c->alpha * (long double)x, truth = term + (long double)c->beta;
    const double product = round_value(c->precision, c->a * x), sum = round_value(c->precision, product + c->b);
    long double bound = fabsl((long double)(c->alpha - c->a) * (long double)x) + (long double)fabs(c->beta - c->b);
    if (fma(c->a, x, -product) != 0)
        bound += rounding_error(c, fabsl((long double)c->a * (long double)x));
    /* Into its own precision, the addition's rounding is the last one, which bounded_admits applies. */
    const bool sum_is_exact = sum - product == c->b && sum - c->b == product;
    if (c->dst->type != c->precision && (bound != 0 || !sum_is_exact))
        bound += rounding_error(c, fabsl(truth) + bound);
    if (bound != 0)
        bound += LDBL_EPSILON * (fabsl(term) + fabsl(truth)); /* the error of `truth` itself */
    return (bounded_value){truth, bound};
}

static conversion in_precision(conversion c, cvp_type precision) {
    c.precision = precision;
    c.a = round_value(precision, c.alpha);
    c.b = round_value(precision, c.beta);
    return c;
}

static double usual_answer(const conversion *c, bool fused, double x) {
    double answer;
    evaluate(c, fused, &x, 1, &answer);
    return answer;
}

/* Notes the error of a value that it accepts. */
static bool accepts(const conversion *c, double x, double got, finding *f) {
    const double usual[] = {usual_answer(c, false, x), usual_answer(c, true, x)};
    const bounded_value wanted = bound_for(c, x);
    return (wanted.bound > 0 && bounded_accepts(wanted, c->dst->type, got, f)) || same_values(&got, &usual[0], 1) ||
           same_values(&got, &usual[1], 1);
}

/* Rounding to f32 may cost a number digits, but not its size. */
static bool fits_f32(double value) {
    return value == 0 || (fabs(value) >= (double)FLT_MIN && fabs(value) <= (double)FLT_MAX);
}

/* NaN may become any integer. A result that is not f64 may be scaled in f32, with or without rounding x first. */
static bool accepts_as_portable(const conversion *c, double x, double got, finding *f) {
    if (isnan(c->alpha * x + c->beta) && !cvp_traits_of(c->dst->type)->is_float)
        return true;
    if (!c->scaled || c->dst->type == CVP_F64 || !fits_f32(c->alpha) || !fits_f32(c->beta))
        return false;
    const conversion narrow = in_precision(*c, CVP_F32);
    return accepts(&narrow, x, got, f) ||
           (fabs(x) <= (double)FLT_MAX && accepts(&narrow, round_value(CVP_F32, x), got, f));
}

static void judge_value(const conversion *c, cvp_piece piece, int64_t index, double x, double got, finding *f) {
    if (accepts(c, x, got, f) || (c->rules == PROFILE_PORTABLE && accepts_as_portable(c, x, got, f)))
        return;
    const double wanted = usual_answer(c, true, x);
    const double bound = (double)bound_for(c, x).bound;
    if (tolerates(c->dst->type, got, wanted, bound, fabs(c->alpha * x) + fabs(c->beta), f))
        return;
    finding_object(f, fabs(got - wanted), bound, "%s is %.17g, and %.17g must give %.17g",
                   place_of("dst", c->dst, piece, index).text, got, x, wanted);
}

static void judge_part(const void *context, int64_t begin, int64_t end, finding *f) {
    const conversion *c = context;
    double x[CVP_PIECE_VALUES], got[CVP_PIECE_VALUES], usual[CVP_PIECE_VALUES];
    bool fused = false;
    for (int64_t index = begin; index < end && !f->wrong; index++) {
        const cvp_piece piece = cvp_piece_at(c->dst, index);
        const int64_t count = read_piece(c->src, piece, x);
        read_piece(c->dst, piece, got);
        evaluate(c, fused, x, count, usual);
        if (same_values(got, usual, count))
            continue;
        fused = !fused; /* a backend keeps to one form, so the next piece starts with this one */
        evaluate(c, fused, x, count, usual);
        for (int64_t i = 0; i < count && !f->wrong; i++)
            if (!same_values(&got[i], &usual[i], 1))
                judge_value(c, piece, i, x[i], got[i], f);
    }
}

void judge_conversion(const cvp_mat *src, const cvp_mat *dst, double alpha, double beta, profile rules, finding *f) {
    const cvp_type precision = needs_f64(src->type) || needs_f64(dst->type) ? CVP_F64 : CVP_F32;
    const conversion c = in_precision(
        (conversion){
            .src = src, .dst = dst, .rules = rules, .scaled = alpha != 1 || beta != 0, .alpha = alpha, .beta = beta},
        precision);
    if (!c.scaled && src->type == dst->type)
        judge_copy(&(exact_trial){.name = "dst", .got = *dst}, src, f);
    else
        judge_pieces(judge_part, &c, dst, f);
}
