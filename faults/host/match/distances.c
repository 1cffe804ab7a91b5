/* Faults of distances. */
#include <math.h>

#include "faults/host/match/search.h"
#include "faults/host/sets.h"

static const subject distances = MASKED_SUBJECT(distances, query, distance);

static bool is_integer_l2(const planted *p) {
    return !input_is_f32(p) && !is_f16(p) && !input_is_s32(p) && match_call_of(p).norm == CVP_NORM_L2;
}

/* The square of x / sqrt(x) in f32, whose root is then reported exactly. */
static double reciprocal_root_score(row_pair pair) {
    const float sum = (float)exact_score(pair);
    const double root = sum > 0 ? (double)(sum * (1 / sqrtf(sum))) : 0;
    return root * root;
}

static cvp_status approximates_root(planted *p) {
    return run_search(p, (flawed_search){.score = reciprocal_root_score});
}

static double f32_sum_score(row_pair pair) {
    float sum = 0;
    for (int64_t i = 0; i < pair.length; i++)
        sum += (float)((pair.query[i] - pair.train[i]) * (pair.query[i] - pair.train[i]));
    return (double)sum;
}

static bool is_u8_l2(const planted *p) {
    return input_is_u8(p) && is_integer_l2(p);
}

static cvp_status sums_in_f32(planted *p) {
    return run_search(p, (flawed_search){.score = f32_sum_score});
}

static double without_subnormal_halves(double value) {
    return fabs(value) < 0x1p-14 ? 0 : value;
}

/* clang-format off */
const fault distances_faults[] = {
    {"distances-fast-root", &distances, TOOLCHAIN, "takes the root of an integer sum through its reciprocal",
     .when = is_integer_l2, .instead = approximates_root},
    {"distances-f32-sum", &distances, PRECISION, "sums squares of u8 in f32, which is exact only below 2^24",
     .when = is_u8_l2, .instead = sums_in_f32},
    {"distances-flush", &distances, TOOLCHAIN, "flushes subnormal distances to zero", .output_map = flushed_to_zero},
    {"distances-f16-flush", &distances, TOOLCHAIN, "widens subnormal f16 to zero",
     .when = is_f16, .input_map = without_subnormal_halves},
    {"distances-nan", &distances, SPECIAL_VALUES, "reports NaN as 0", .output_map = nan_as_zero},
    {"distances-masked", &distances, MASK_EMPTY, "reports a masked pair at the largest f32",
     .when = has_mask, .output_map = clamped_to_finite},
    {"distances-tail", &distances, SHAPE_EDGE, "skips a column after a multiple of 16", .unwritten = vector_tail},
    {"distances-grid-limit", &distances, SIZE_LIMIT, "stops after 65,535 queries", .unwritten = rows_past_grid},
    {"distances-first-scratch", &distances, STALE_STATE, "never enlarges the scratch memory for its queries",
     .before = keeps_first_scratch_size},
    {0},
};
/* clang-format on */
