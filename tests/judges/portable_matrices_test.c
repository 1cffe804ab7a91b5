/* Each freedom of `portable` in reductions and conversions, beside a wrong value that it must still refuse. */
#include <float.h>
#include <math.h>

#include "core/base/types.h"
#include "harness/judges/exact.h"
#include "harness/routines/matrix/judge.h"
#include "harness/routines/reduce/judge_extremes.h"
#include "harness/routines/reduce/judge_sums.h"
#include "tests/testing.h"

/* A bit for each profile that accepts. */
enum { WRONG = 0, FREE = 1 << PROFILE_PORTABLE, RIGHT = FREE | 1 << PROFILE_STRICT };

static cvp_mat row_of(void *data, int64_t cols, cvp_type type) {
    return cvp_mat_view(data, 1, cols, 1, type, CVP_HOST);
}

static int32_t standing(const finding by_profile[2]) {
    return !by_profile[PROFILE_STRICT].wrong << PROFILE_STRICT | !by_profile[PROFILE_PORTABLE].wrong
                                                                     << PROFILE_PORTABLE;
}

static int32_t summed(cvp_mat src, sum_term term, double sum) {
    finding f[2] = {0};
    for (profile rules = 0; rules < 2; rules++)
        judge_sums(&src, NULL, term, &sum, rules, &f[rules]);
    return standing(f);
}

TEST(f32_may_be_summed_in_f32) {
    const cvp_mat src = row_of((float[]){0x1p24F, 1, 1}, 3, CVP_F32);
    assert_int_equal(summed(src, TERM_VALUE, 0x1p24 + 2), RIGHT);
    assert_int_equal(summed(src, TERM_VALUE, 0x1p24), FREE);
    assert_int_equal(summed(src, TERM_VALUE, 0x1p24 - 2), WRONG);
    assert_int_equal(summed(row_of((float[]){0x1p24F - 3, 1, 1}, 3, CVP_F32), TERM_VALUE, 0x1p24 - 2), WRONG);
    assert_int_equal(summed(row_of((double[]){0x1p24, 1, 1}, 3, CVP_F64), TERM_VALUE, 0x1p24), WRONG);
    assert_int_equal(summed(row_of((float[]){0x1p64F}, 1, CVP_F32), TERM_SQUARE, INFINITY), FREE);
    assert_int_equal(summed(row_of((float[]){0x1p63F}, 1, CVP_F32), TERM_SQUARE, INFINITY), WRONG);
}

TEST(a_long_f32_sum_keeps_three_digits) {
    static float values[1 << 18];
    for (int32_t i = 0; i < CVP_COUNT(values); i++)
        values[i] = 0.1F;
    const cvp_mat src = row_of(values, CVP_COUNT(values), CVP_F32);
    assert_int_equal(summed(src, TERM_VALUE, 0x1p18 * 0.1 * 1.0009), FREE);
    assert_int_equal(summed(src, TERM_VALUE, 0x1p18 * 0.1 * 1.001), WRONG);
}

TEST(integers_may_be_summed_in_f64_and_nothing_less) {
    assert_int_equal(summed(row_of((int32_t[]){1 << 24, 1, 1}, 3, CVP_S32), TERM_VALUE, 0x1p24), WRONG);
    static uint16_t values[1 << 22];
    memset(values, 0xff, sizeof values);
    const double total = 0x1p22 * 65535 * 65535;
    assert_int_equal(summed(row_of(values, 1 << 22, CVP_U16), TERM_SQUARE, total - 2), FREE);
    assert_int_equal(summed(row_of(values, 1 << 22, CVP_U16), TERM_SQUARE, total - 65535.0 * 65535), WRONG);
    assert_int_equal(summed(row_of(values, 1 << 21, CVP_U16), TERM_SQUARE, total / 2 - 1), WRONG);
}

/* The maximum is always 9, in column 0. A column of -2 leaves the locations out. */
static int32_t minimum(cvp_mat src, cvp_mat mask, double value, int64_t column) {
    const int64_t locations[] = {column, 0, 0, 0};
    finding f[2] = {0};
    for (profile rules = 0; rules < 2; rules++)
        judge_extremes(&src, &mask, (double[]){value, 9}, column == -2 ? NULL : locations, rules, &f[rules]);
    return standing(f);
}

TEST(any_extreme_may_be_located_and_nan_may_win) {
    const cvp_mat src = row_of((float[]){9, 1, 2, 1, 1, NAN}, 6, CVP_F32), all = {0};
    const cvp_mat front = row_of((uint8_t[]){1, 1, 1, 1, 0, 0}, 6, CVP_U8);
    assert_int_equal(minimum(src, front, 1, 1), RIGHT);
    assert_int_equal(minimum(src, front, 1, 3), FREE);
    const int64_t wrong_columns[] = {-1, 2, 4, 5, 6};
    for (int32_t i = 0; i < CVP_COUNT(wrong_columns); i++)
        assert_int_equal(minimum(src, front, 1, wrong_columns[i]), WRONG);
    assert_int_equal(minimum(src, front, 2, 2), WRONG);
    assert_int_equal(minimum(src, all, NAN, 5), FREE);
    assert_int_equal(minimum(src, all, NAN, -2), FREE);
    assert_int_equal(minimum(src, all, NAN, 1), WRONG);
    assert_int_equal(minimum(src, all, 2, -2), WRONG);
    assert_int_equal(minimum(src, front, NAN, 5), WRONG);
    assert_int_equal(minimum(src, front, NAN, -2), WRONG);
}

TEST(all_nans_or_none_may_count_as_zero) {
    const cvp_mat src = row_of((float[]){0, NAN, NAN, 1}, 4, CVP_F32);
    const int32_t standings[] = {WRONG, FREE, WRONG, RIGHT, WRONG};
    for (int32_t count = 0; count < CVP_COUNT(standings); count++) {
        finding f[2] = {0};
        for (profile rules = 0; rules < 2; rules++)
            judge_non_zero_count(&src, count, rules, &f[rules]);
        assert_int_equal(standing(f), standings[count]);
    }
}

TEST(nan_may_become_any_integer_and_scaling_may_be_in_f32) {
    const struct {
        cvp_type from, to;
        double alpha, beta, x, answer;
        int32_t standing;
    } examples[] = {
        {CVP_F32, CVP_S32, 1, 0, NAN, INT32_MIN, FREE},
        {CVP_F32, CVP_S16, 0, 1, INFINITY, -7, FREE},
        {CVP_F32, CVP_S32, 1, 0, INFINITY, INT32_MIN, WRONG},
        {CVP_F64, CVP_F32, 1, 0, NAN, 0, WRONG},
        {CVP_S32, CVP_S32, 1, 2, 0x1p24 + 1, 0x1p24 + 2, FREE},
        {CVP_S32, CVP_S32, 1, 2, 0x1p24 + 1, 0x1p24 + 6, WRONG},
        {CVP_S32, CVP_S32, 1, 2, 1000, 1003, WRONG},
        {CVP_F64, CVP_U8, 2, 0, 1.25 + 0x1p-40, 2, FREE},
        {CVP_F64, CVP_U8, 2, 0, 1.25 + 0x1p-20, 2, WRONG},
        {CVP_F64, CVP_U8, 1, 0, 2.5 + 0x1p-40, 2, WRONG},
        {CVP_F64, CVP_F32, 0x1p-10, 0, 0x1p130, INFINITY, WRONG},
        {CVP_F64, CVP_U8, 0x1p-200, 0, 0x1p201, 0, WRONG},
        {CVP_U8, CVP_F64, 0.1, 0, 1, 0.1F, WRONG},
    };
    for (int32_t i = 0; i < CVP_COUNT(examples); i++) {
        uint64_t source = 0, result = 0;
        cvp_traits_of(examples[i].from)->store(&examples[i].x, 1, &source);
        cvp_traits_of(examples[i].to)->store(&examples[i].answer, 1, &result);
        const cvp_mat src = row_of(&source, 1, examples[i].from), dst = row_of(&result, 1, examples[i].to);
        finding f[2] = {0};
        for (profile rules = 0; rules < 2; rules++)
            judge_conversion(&src, &dst, examples[i].alpha, examples[i].beta, rules, &f[rules]);
        if (standing(f) != examples[i].standing)
            fail_msg("example %d stands at %d", i, standing(f));
    }
}

/* Two pixels that held 5, of which the first is set to (NaN, 7). */
static int32_t filled(int16_t *got) {
    const exact_trial trial = {"dst", cvp_mat_view(got, 1, 2, 2, CVP_S16, CVP_HOST),
                               row_of((uint8_t[]){1, 0}, 2, CVP_U8),
                               cvp_mat_view((int16_t[]){5, 5, 5, 5}, 1, 2, 2, CVP_S16, CVP_HOST)};
    finding f[2] = {0};
    for (profile rules = 0; rules < 2; rules++)
        judge_constant(&trial, (double[]){NAN, 7, 0, 0}, rules, &f[rules]);
    return standing(f);
}

TEST(a_nan_constant_frees_its_own_channel_where_selected) {
    assert_int_equal(filled((int16_t[]){0, 7, 5, 5}), RIGHT);
    assert_int_equal(filled((int16_t[]){INT16_MIN, 7, 5, 5}), FREE);
    assert_int_equal(filled((int16_t[]){INT16_MIN, 8, 5, 5}), WRONG);
    assert_int_equal(filled((int16_t[]){0, 7, 0, 5}), WRONG);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f32_may_be_summed_in_f32),
        cmocka_unit_test(a_long_f32_sum_keeps_three_digits),
        cmocka_unit_test(integers_may_be_summed_in_f64_and_nothing_less),
        cmocka_unit_test(any_extreme_may_be_located_and_nan_may_win),
        cmocka_unit_test(all_nans_or_none_may_count_as_zero),
        cmocka_unit_test(nan_may_become_any_integer_and_scaling_may_be_in_f32),
        cmocka_unit_test(a_nan_constant_frees_its_own_channel_where_selected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
