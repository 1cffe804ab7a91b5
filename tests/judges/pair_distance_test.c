/* Intervals for pairs whose answer is known without the reference. */
#include <float.h>

#include "harness/routines/match/judges/pair_distance.h"
#include "tests/judges/match_fixture.h"

static pair_distance measure(cvp_type type, cvp_norm norm, int64_t length, void *query, const void *train) {
    const match_inputs inputs = {.norm = norm, .query = cvp_mat_view(query, 1, length, 1, type, CVP_HOST)};
    return measure_pair(&inputs, 0, train);
}

static pair_distance from_origin(cvp_norm norm, float a, float b) {
    return measure(CVP_F32, norm, 2, (float[]){0, 0}, (float[]){a, b});
}

static bool allows(pair_distance pair, float reported) {
    finding f = {0};
    const bool allowed = judge_pair_distance(&pair, reported, 0, 0, &f);
    assert_true(allowed != f.wrong);
    return allowed;
}

static void assert_only(pair_distance pair, float distance) {
    assert_true(pair.exact);
    assert_true(allows(pair, distance));
    assert_false(allows(pair, nextafterf(distance, -INFINITY)));
    assert_false(allows(pair, isinf(distance) ? NAN : nextafterf(distance, INFINITY)));
}

static void integers_are_exact_and_do_not_overflow(void **state) {
    (void)state;
    assert_only(measure(CVP_U8, CVP_NORM_L2, 2, (uint8_t[]){0, 255}, (uint8_t[]){3, 251}), 5);
    assert_only(measure(CVP_S8, CVP_NORM_L1, 2, (int8_t[]){-128, 127}, (int8_t[]){127, -128}), 510);
    assert_only(measure(CVP_U16, CVP_NORM_L2, 1, (uint16_t[]){0}, (uint16_t[]){65535}), 65535);
    int32_t ends[] = {INT32_MIN, INT32_MAX, INT32_MIN};
    const pair_distance wide = measure(CVP_S32, CVP_NORM_L1, 2, ends, ends + 1);
    assert_true(wide.score == 0x1p33 - 2);
    assert_only(wide, 0x1p33F);
}

static void hamming_counts_the_elements_own_width(void **state) {
    (void)state;
    assert_only(measure(CVP_S8, CVP_NORM_HAMMING, 2, (int8_t[]){-1, 5}, (int8_t[]){0, 6}), 10);
    assert_only(measure(CVP_S32, CVP_NORM_HAMMING, 1, (int32_t[]){-1}, (int32_t[]){1}), 31);
}

static void s32_l2_has_an_f64_bound_from_2_to_the_53(void **state) {
    (void)state;
    assert_only(measure(CVP_S32, CVP_NORM_L2, 1, (int32_t[]){0}, (int32_t[]){1 << 26}), 0x1p26F);
    const pair_distance pair = measure(CVP_S32, CVP_NORM_L2, 1, (int32_t[]){0}, (int32_t[]){1 << 30});
    assert_false(pair.exact);
    assert_true(pair.rank_low < 0x1p60 && pair.rank_high > 0x1p60 && pair.rank_high <= 0x1p60 + 1024);
    assert_false(allows(pair, nextafterf(0x1p30F, 0)));
}

static void floats_are_exact_while_the_sum_fits_24_bits(void **state) {
    (void)state;
    assert_only(from_origin(CVP_NORM_L1, 0x1p23F, 1), 0x1p23F + 1);
    assert_false(from_origin(CVP_NORM_L1, 0x1p24F, 1).exact);
    assert_only(from_origin(CVP_NORM_L2, 4095, 1), sqrtf(4095 * 4095 + 1));
    assert_false(from_origin(CVP_NORM_L2, 4096, 1).exact);
    assert_only(from_origin(CVP_NORM_L2, 0.375F, 0.5F), 0.625F);
    assert_only(from_origin(CVP_NORM_L1, 0x1p-149F, 0x1p-148F), 0x3p-149F);
    assert_only(from_origin(CVP_NORM_L2, 0x1p-74F, 0), 0x1p-74F);
    assert_false(from_origin(CVP_NORM_L2, 0x1p-75F, 0).exact);
}

static void a_copy_is_at_plus_zero(void **state) {
    (void)state;
    float row[] = {1000.1F, -FLT_MAX};
    const pair_distance pair = measure(CVP_F32, CVP_NORM_L2, 2, row, row);
    assert_only(pair, 0);
    assert_false(allows(pair, -0.0F));
}

/* gamma(4) x 2^24 is 4, and f32 has steps of 2 above 2^24 and of 1 below. */
static void the_bound_is_gamma_of_length_plus_two(void **state) {
    (void)state;
    const pair_distance pair = from_origin(CVP_NORM_L1, 0x1p24F, 0.25F);
    assert_true(allows(pair, 0x1p24F + 4) && allows(pair, 0x1p24F - 4));
    assert_false(allows(pair, 0x1p24F + 6) || allows(pair, 0x1p24F - 5));
}

static void only_sums_that_can_overflow_may_read_infinity(void **state) {
    (void)state;
    const pair_distance pair = from_origin(CVP_NORM_L2, 0x1p70F, 0);
    assert_true(allows(pair, INFINITY) && allows(pair, 0x1p70F));
    assert_false(allows(pair, FLT_MAX) || allows(pair, NAN));
    assert_false(allows(from_origin(CVP_NORM_L2, 0x1.23456p63F, 1), INFINITY));
    assert_only(from_origin(CVP_NORM_L1, -INFINITY, 1), INFINITY);
}

static void nan_matches_only_nan(void **state) {
    (void)state;
    const pair_distance pair = measure(CVP_F32, CVP_NORM_L1, 1, (float[]){INFINITY}, (float[]){INFINITY});
    assert_true(allows(pair, NAN));
    assert_false(allows(pair, INFINITY) || allows(pair, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_exact_and_do_not_overflow),
        cmocka_unit_test(hamming_counts_the_elements_own_width),
        cmocka_unit_test(s32_l2_has_an_f64_bound_from_2_to_the_53),
        cmocka_unit_test(floats_are_exact_while_the_sum_fits_24_bits),
        cmocka_unit_test(a_copy_is_at_plus_zero),
        cmocka_unit_test(the_bound_is_gamma_of_length_plus_two),
        cmocka_unit_test(only_sums_that_can_overflow_may_read_infinity),
        cmocka_unit_test(nan_matches_only_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
