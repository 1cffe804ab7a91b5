#include "harness/routines/match/judges/pair_distance.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "core/base/types.h"
#include "harness/judges/bounded.h"
#include "harness/judges/tolerance.h"

enum { CHUNK = 256, F32_SMALLEST_EXPONENT = -149 };

static double differing_bits(const uint8_t *a, const uint8_t *b, int64_t bytes) {
    int32_t total = 0;
    for (int64_t i = 0; i < bytes; i++) {
        const uint8_t bits = a[i] ^ b[i];
        const uint8_t twos = (uint8_t)((bits & 0x55) + (bits >> 1 & 0x55));
        const uint8_t fours = (uint8_t)((twos & 0x33) + (twos >> 2 & 0x33));
        total += (uint8_t)((fours & 0x0f) + (fours >> 4));
    }
    return total;
}

/* Exact for integers while it stays below 2^53, which only s32 l2 can pass. */
static double sum_of_terms(const match_inputs *inputs, const uint8_t *a, const uint8_t *b) {
    const cvp_traits *traits = cvp_traits_of(inputs->query.type);
    double sum = 0;
    for (int64_t first = 0; first < inputs->query.cols; first += CHUNK) {
        const int64_t count = cvp_min(CHUNK, inputs->query.cols - first);
        double x[CHUNK], y[CHUNK];
        traits->load(a + first * traits->size, count, x);
        traits->load(b + first * traits->size, count, y);
        if (inputs->norm == CVP_NORM_L2) {
#pragma omp simd reduction(+ : sum)
            for (int64_t i = 0; i < count; i++)
                sum += (x[i] - y[i]) * (x[i] - y[i]);
        } else {
#pragma omp simd reduction(+ : sum)
            for (int64_t i = 0; i < count; i++)
                sum += fabs(x[i] - y[i]);
        }
    }
    return sum;
}

static inline double float_at(cvp_type type, const void *row, int64_t i) {
    if (type == CVP_F32)
        return (double)((const float *)row)[i];
    double value;
    cvp_traits_of(CVP_F16)->load((const uint16_t *)row + i, 1, &value);
    return value;
}

/* If every term is a multiple of the sum's last f32 place, so is every partial sum, and none needs more bits. */
static bool sums_exactly_in_f32(const match_inputs *inputs, const void *a, const void *b, double sum) {
    if (sum == 0 || isinf(sum))
        return true;
    if (sum > (double)FLT_MAX)
        return false;
    const int32_t last_place = (int32_t)cvp_max(ilogb(sum) - (FLT_MANT_DIG - 1), F32_SMALLEST_EXPONENT);
    const int32_t difference_place = inputs->norm == CVP_NORM_L2 ? (last_place + (last_place > 0)) / 2 : last_place;
    const double scale = ldexp(1, -difference_place);
    for (int64_t i = 0; i < inputs->query.cols; i++) {
        const double units = (float_at(inputs->query.type, a, i) - float_at(inputs->query.type, b, i)) * scale;
        if (units != (double)(int32_t)units)
            return false;
    }
    return true;
}

static float distance_of(cvp_norm norm, double score) {
    return (float)(norm == CVP_NORM_L2 ? sqrt(score) : score);
}

static pair_distance exact_pair(cvp_norm norm, double score) {
    const float distance = distance_of(norm, score);
    return (pair_distance){.score = score,
                           .exact = true,
                           .nearest = distance,
                           .lowest = distance,
                           .highest = distance,
                           .rank_low = score,
                           .rank_high = score};
}

static pair_distance bounded_pair(cvp_norm norm, double score, double bound) {
    const double low = score > bound ? score - bound : 0, high = score + bound;
    return (pair_distance){.score = score,
                           .may_overflow = high > (double)FLT_MAX,
                           .nearest = distance_of(norm, score),
                           .lowest = distance_of(norm, low),
                           .highest = distance_of(norm, high),
                           .rank_low = low,
                           .rank_high = high};
}

static double f32_bound(const match_inputs *inputs, double score) {
    const int64_t length = inputs->query.cols;
    return gamma_of(length + 2, F32_ROUNDOFF) * score + (double)length * 0x1p-149;
}

/* Floats may be ordered by the reported distance, in which different sums can meet. */
static pair_distance ranked_as_reported(pair_distance pair) {
    pair.rank_low = (double)pair.lowest;
    pair.rank_high = (double)(pair.may_overflow ? INFINITY : pair.highest);
    return pair;
}

static pair_distance summed_in_f32(const match_inputs *inputs, double score, bool exactly) {
    return ranked_as_reported(exactly ? exact_pair(inputs->norm, score)
                                      : bounded_pair(inputs->norm, score, f32_bound(inputs, score)));
}

/* The scale is the two rows' sums against a row of zeros, which is what a product of matrices errs by. */
static pair_distance tolerated_pair(const match_inputs *inputs, double score, const void *a, const void *b) {
    static const int32_t zeros[CVP_MATCH_MAX_LENGTH];
    const uint8_t *origin = (const uint8_t *)zeros;
    const double scale = sum_of_terms(inputs, a, origin) + sum_of_terms(inputs, b, origin);
    const double bound = f32_bound(inputs, score);
    pair_distance pair = ranked_as_reported(bounded_pair(inputs->norm, score, bound + tolerance_share() * scale));
    pair.scale = scale;
    pair.own_bound = bound;
    pair.is_rooted = inputs->norm == CVP_NORM_L2;
    return pair;
}

static void note_inexactness(const pair_distance *pair, float reported, finding *f) {
    const double sum = pair->is_rooted ? (double)reported * (double)reported : (double)reported;
    const double last_rounding = gamma_of(2, F32_ROUNDOFF) * sum;
    const double excess = fabs(sum - pair->score) - pair->own_bound - last_rounding;
    f->inexact.worst = fmax(f->inexact.worst, excess / pair->scale);
}

pair_distance measure_pair(const match_inputs *inputs, int64_t query, const void *train_row) {
    const void *query_row = cvp_row(&inputs->query, query);
    if (inputs->norm == CVP_NORM_HAMMING)
        return exact_pair(inputs->norm, differing_bits(query_row, train_row, cvp_row_bytes(&inputs->query)));
    const double score = sum_of_terms(inputs, query_row, train_row);
    if (tolerance_share() > 0 && isfinite(score))
        return tolerated_pair(inputs, score, query_row, train_row);
    if (inputs->query.type == CVP_F32 || inputs->query.type == CVP_F16)
        return summed_in_f32(inputs, score, isnan(score) || sums_exactly_in_f32(inputs, query_row, train_row, score));
    if (inputs->profile == PROFILE_PORTABLE) /* f32 holds every whole number up to 2^24 */
        return summed_in_f32(inputs, score, score <= 0x1p24);
    if (score < 0x1p53)
        return exact_pair(inputs->norm, score);
    /* The matcher's f64 sum and this one have `length` roundings each, and the interval's ends one more. */
    return bounded_pair(inputs->norm, score, gamma_of(2 * inputs->query.cols + 1, F64_ROUNDOFF) * score);
}

bool judge_pair_distance(const pair_distance *pair, float reported, int64_t query, int64_t slot, finding *f) {
    if (isnan(pair->score) ? isnan(reported) : reported == INFINITY && pair->may_overflow)
        return true;
    const bool inside = reported >= pair->lowest && reported <= pair->highest && !signbit(reported);
    if (inside && pair->lowest == pair->highest)
        return true;
    const double nearest = (double)pair->nearest, error = fabs((double)reported - nearest);
    const double end = (double)(reported > pair->nearest ? pair->highest : pair->lowest);
    const double bound = isfinite(nearest) ? fabs(end - nearest) : 0;
    if (!inside)
        return finding_object(f, isnan(error) ? HUGE_VAL : error, bound,
                              "query %" PRId64 ", slot %" PRId64 ": distance is %.9g, expected %.9g, bound %.3g", query,
                              slot, (double)reported, nearest, bound);
    if (pair->scale > 0)
        note_inexactness(pair, reported, f);
    if (isfinite(error))
        finding_note(f, error, bound);
    return true;
}
