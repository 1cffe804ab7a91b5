#include "harness/routines/template/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/hot.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/judges/bounded.h"
#include "harness/judges/parts.h"
#include "harness/judges/tolerance.h"
#include "harness/judges/values.h"

#define MOST_TERMS 0x1p28 /* of all windows that are drawn at random */
#define NORMED_BOUND 1e-4
enum { SEAM = 32, SEAM_WEIGHT = 4 };

typedef struct window {
    double *values; /* channel after channel; less their means for the coefficients */
    double energy;
    double range[4], mean[4]; /* for the coefficients */
    bool whole;
} window;

typedef struct trial {
    const cvp_match_template_args *call;
    profile rules;
    uint64_t key;
    double chance;
    int64_t pixels, terms;
    bool differences, centred, normed;
    window templ;
} trial;

CVP_HOT static void centre(double *values, int64_t count, double *range, double *mean) {
    double lowest = values[0], highest = values[0], sum = 0;
#pragma omp simd reduction(min : lowest) reduction(max : highest)
    for (int64_t i = 0; i < count; i++) {
        lowest = values[i] < lowest ? values[i] : lowest;
        highest = values[i] > highest ? values[i] : highest;
    }
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++)
        sum += values[i] - lowest;
    const double above = sum / (double)count;
    for (int64_t i = 0; i < count; i++)
        values[i] = values[i] - lowest - above;
    *range = highest - lowest;
    *mean = lowest + above;
}

CVP_HOT static void read_window(const trial *t, const cvp_mat *mat, int64_t y, int64_t x, window *w) {
    const int64_t cols = t->call->templ.cols, channels = mat->channels;
    double *to = w->values, energy = 0;
    for (int32_t channel = 0; channel < channels; channel++)
        for (int64_t row = 0; row < t->call->templ.rows; row++, to += cols) {
            const void *from = cvp_row(mat, y + row);
            for (int64_t i = 0, at = x * channels + channel; i < cols; i++, at += channels)
                to[i] = mat->type == CVP_U8 ? ((const uint8_t *)from)[at] : (double)((const float *)from)[at];
        }
    w->whole = !t->normed;
    for (int64_t i = 0; w->whole && mat->type != CVP_U8 && i < t->terms; i++)
        w->whole = fabs(w->values[i]) <= 0x1p24 && w->values[i] == (int32_t)w->values[i];
    for (int32_t channel = 0; t->centred && channel < channels; channel++)
        centre(w->values + channel * t->pixels, t->pixels, &w->range[channel], &w->mean[channel]);
#pragma omp simd reduction(+ : energy)
    for (int64_t i = 0; i < t->terms; i++)
        energy += w->values[i] * w->values[i];
    w->energy = energy;
}

CVP_HOT static double sum_terms(const trial *t, const window *w, double *magnitude) {
    const double *a = w->values, *b = t->templ.values;
    const bool differences = t->differences;
    double sum = 0, magnitudes = 0;
#pragma omp simd reduction(+ : sum, magnitudes)
    for (int64_t i = 0; i < t->terms; i++) {
        const double term = differences ? (a[i] - b[i]) * (a[i] - b[i]) : a[i] * b[i];
        sum += term;
        magnitudes += fabs(term);
    }
    *magnitude = magnitudes;
    return sum;
}

static double plain_bound(const trial *t, const window *w, double sum, double magnitude) {
    const double pixels = (double)t->pixels, terms = (double)t->terms;
    double spread = t->centred ? 0 : magnitude, uncentred = t->centred ? 0 : magnitude;
    for (int32_t c = 0; t->centred && c < t->call->src.channels; c++) {
        spread += pixels * w->range[c] * t->templ.range[c];
        uncentred += pixels * (fabs(w->mean[c]) + w->range[c]) * (fabs(t->templ.mean[c]) + t->templ.range[c]);
    }
    const bool whole = w->whole && t->templ.whole, exact_means = (t->pixels & (t->pixels - 1)) == 0;
    const bool exact = whole && (t->centred ? exact_means && spread * pixels * pixels < 0x1p53 : spread < 0x1p53);
    const double strict =
        (exact ? 0 : (terms + 8) * 0x1p-50 * spread) + (exact && t->call->src.type == CVP_U8 ? 0 : 0x1p-26 * fabs(sum));
    if (t->rules == PROFILE_STRICT)
        return strict;
    return strict + fmin((terms + 8) * F32_ROUNDOFF, 0x1p-10) * uncentred + terms * 0x1p-149;
}

static bounded_value wanted_score(const trial *t, const window *w, double *scale) {
    double magnitude = 0;
    const double sum = sum_terms(t, w, &magnitude), root = sqrt(w->energy) * sqrt(t->templ.energy);
    const double plain_scale = t->differences ? w->energy + t->templ.energy : magnitude;
    *scale = t->normed ? 1 : plain_scale;
    if (!isfinite(root))
        return bounded_within(t->normed || t->centred ? (double)NAN : sum, 0);
    if (!t->normed)
        return bounded_within(sum, plain_bound(t, w, sum, magnitude));
    if (root == 0)
        return bounded_within(t->differences || (t->centred && t->templ.energy == 0), 0);
    return bounded_within(fmin(sum / root, 1), NORMED_BOUND);
}

static bool judge_score(const trial *t, int64_t y, int64_t x, window *w, finding *f) {
    read_window(t, &t->call->src, y, x, w);
    double scale = 0;
    const bounded_value wanted = wanted_score(t, w, &scale);
    const double got = (double)((const float *)cvp_row(&t->call->dst, y))[x], truth = (double)wanted.truth;
    const bool strict = t->rules == PROFILE_STRICT;
    const bool in_range = !t->normed || !strict || (got <= 1 && got >= (t->differences ? 0 : -1));
    if (isfinite(truth) ? in_range && bounded_accepts(wanted, CVP_F32, got, f)
                        : !strict || same_values(&got, &truth, 1))
        return true;
    if (in_range && tolerates(CVP_F32, got, truth, (double)wanted.bound, scale, f))
        return true;
    return finding_object(f, fabs(got - truth), (double)wanted.bound,
                          "dst: row %" PRId64 ", column %" PRId64 ": is %.9g, and should be %.12g%s", y, x, got, truth,
                          in_range || isnan(got) ? "" : ", within the method's range");
}

static bool is_on_seam(int64_t index, int64_t count) {
    return index % SEAM == 0 || index % SEAM == SEAM - 1 || index == count - 1;
}

/* The corners, diagonals that cross every row and column, and a draw that favours edges and likely seams of tiles. */
static bool is_sampled(const trial *t, int64_t y, int64_t x) {
    const int64_t rows = t->call->dst.rows, cols = t->call->dst.cols;
    if (t->chance >= 1 || ((y == 0 || y == rows - 1) && (x == 0 || x == cols - 1)) ||
        (x - y) % cvp_min(rows, cols) == 0)
        return true;
    const double weight = is_on_seam(y, rows) || is_on_seam(x, cols) ? SEAM_WEIGHT : 1;
    return random_unit(t->key, (uint64_t)(y * cols + x)) < t->chance * weight;
}

static void judge_rows(const void *context, int64_t begin, int64_t end, finding *f) {
    const trial *t = context;
    window w = {.values = allocate(t->terms, sizeof(double))};
    bool right = true;
    for (int64_t y = begin; right && y < end; y++)
        for (int64_t x = 0; right && x < t->call->dst.cols; x++)
            right = !is_sampled(t, y, x) || judge_score(t, y, x, &w, f);
    free(w.values);
}

void judge_template_scores(const cvp_match_template_args *call, profile rules, uint64_t key, finding *f) {
    if (cvp_is_empty(&call->dst))
        return;
    const cvp_template_method method = call->method;
    trial t = {.call = call,
               .rules = rules,
               .key = key,
               .pixels = call->templ.rows * call->templ.cols,
               .differences = method == CVP_TEMPLATE_SQDIFF || method == CVP_TEMPLATE_SQDIFF_NORMED,
               .centred = method == CVP_TEMPLATE_CCOEFF || method == CVP_TEMPLATE_CCOEFF_NORMED,
               .normed =
                   method != CVP_TEMPLATE_SQDIFF && method != CVP_TEMPLATE_CCORR && method != CVP_TEMPLATE_CCOEFF};
    t.terms = t.pixels * call->templ.channels;
    const double all_terms = (double)t.terms * (double)call->dst.rows * (double)call->dst.cols;
    t.chance = MOST_TERMS / all_terms;
    t.templ.values = allocate(t.terms, sizeof(double));
    read_window(&t, &call->templ, 0, 0, &t.templ);
    judge_in_parts(judge_rows, &t, call->dst.rows, all_terms, f);
    free(t.templ.values);
}
