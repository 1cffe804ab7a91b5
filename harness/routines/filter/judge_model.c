#include "harness/routines/filter/judge_model.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/hot.h"
#include "core/base/view.h"
#include "harness/judges/bounded.h"

#define LEAST_F32 0x1p-149

/* The error of so many roundings in turn, and a little for the judge's own in f64. */
static double share_of(int32_t roundings) {
    return gamma_of(roundings, F32_ROUNDOFF) * (1 + 0x1p-20);
}

/* The largest power of two that divides every finite value; infinite if all of those are 0. */
CVP_HOT static double quantum_of(const float *values, int64_t count) {
    float least = HUGE_VALF;
#pragma omp simd reduction(min : least)
    for (int64_t i = 0; i < count; i++) {
        const float magnitude = fabsf(values[i]);
        uint32_t bits;
        memcpy(&bits, &magnitude, sizeof bits);
        bits = bits & 0x7fffff ? bits & (bits - 1) : 0;
        float rest;
        memcpy(&rest, &bits, sizeof rest);
        const float last_bit = magnitude - rest;
        least = last_bit > 0 && last_bit < least ? last_bit : least;
    }
    return (double)least;
}

static double source_quantum(const filter_trial *t, const double constant[4]) {
    if (t->src.type != CVP_F32)
        return 1;
    const float values[4] = {(float)constant[0], (float)constant[1], (float)constant[2], (float)constant[3]};
    const bool is_used = t->border_x == CVP_BORDER_CONSTANT || t->border_y == CVP_BORDER_CONSTANT;
    double least = quantum_of(values, is_used ? t->src.channels : 0);
#pragma omp parallel for reduction(min : least) if (cvp_span_bytes(&t->src) > 1 << 22)
    for (int64_t row = 0; row < t->src.rows; row++)
        least = fmin(least, quantum_of(cvp_row(&t->src, row), t->src.cols * t->src.channels));
    return least;
}

/* No taps stand for ones. Returns their quantum. */
static double set_pass(filter_pass *pass, const float *taps, int32_t width, int32_t height) {
    pass->width = width, pass->height = height;
    for (int32_t i = 0; i < width * height; i++) {
        pass->taps[i] = taps ? (double)taps[i] : 1;
        pass->magnitudes[i] = fabs(pass->taps[i]);
    }
    return taps ? quantum_of(taps, (int64_t)width * height) : 1;
}

/* A box sums, then scales: by a rounded reciprocal, unless the count is a power of two. Integers are summed exactly,
 * and rounded exactly where the mean is an integer too. */
static void model_box(const filter_trial *t, filter_model *m) {
    const int32_t count = t->width * t->height, scaling = count & (count - 1) ? 2 : 0;
    const bool is_strict = t->rules == PROFILE_STRICT;
    m->count = count;
    m->rounded_share = share_of(is_strict && t->src.type != CVP_F32 ? 1 + scaling : count - 1 + scaling) / count;
    m->exact_share = is_strict || !scaling ? share_of(scaling) / count : m->rounded_share;
    if (is_strict && t->got.type != CVP_F32)
        m->exact_share = m->rounded_share = 0;
}

void model_filter(const filter_trial *t, const double constant[4], filter_model *m) {
    const bool is_box = !t->kernel.data, is_dense = !is_box && !t->kernel_y.data;
    const double source = source_quantum(t, constant);
    const double first = source * set_pass(&m->passes[0], t->kernel.data, t->width, is_dense ? t->height : 1);
    const double second = first * set_pass(&m->passes[1], t->kernel_y.data, 1, is_dense ? 1 : t->height);
    const int32_t terms = is_dense ? t->width * t->height : t->width + t->height;
    double gain = 0;
    for (int32_t y = 0; y < m->passes[1].height; y++)
        gain += isfinite(m->passes[1].taps[y]) ? m->passes[1].magnitudes[y] : 0;
    m->count = 1, m->exact_share = 0, m->rounded_share = share_of(terms);
    m->underflow = terms * fmax(gain, 1) * LEAST_F32;
    if (is_box)
        model_box(t, m);
    m->overflows_from = (double)FLT_MAX * (1 - share_of(t->width * t->height + 1));
    m->exact_below = fmin(first, second) / m->count >= LEAST_F32 ? fmin(second / F32_ROUNDOFF, m->overflows_from) : 0;
}
