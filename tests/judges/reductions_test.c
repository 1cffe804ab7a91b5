/* The judges of sums, extremes and counts, fed right and wrong answers. */
#include <float.h>
#include <math.h>

#include "harness/routines/common/image_fills.h"
#include "harness/routines/reduce/judge_extremes.h"
#include "harness/routines/reduce/judge_sums.h"
#include "tests/testing.h"

enum { MANY = 100003 }; /* enough to be judged in parts */

static const cvp_mat no_mask;

static cvp_mat row_of(void *data, int64_t cols, cvp_type type) {
    return cvp_mat_view(data, 1, cols, 1, type, CVP_HOST);
}

static bool accepts_sum(cvp_mat src, sum_term term, double sum) {
    finding f = {0};
    judge_sums(&src, &no_mask, term, &sum, PROFILE_STRICT, &f);
    return !f.wrong;
}

TEST(integer_sums_are_exact) {
    static uint16_t values[MANY];
    memset(values, 0xff, sizeof values);
    const cvp_mat src = row_of(values, MANY, CVP_U16);
    const double sum = 65535.0 * MANY;
    assert_true(accepts_sum(src, TERM_VALUE, sum));
    assert_true(accepts_sum(src, TERM_SQUARE, 65535 * sum));
    const double wrong[] = {sum + 1, sum - 65535, fmod(sum, 0x1p32), (float)sum, NAN, 0};
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++)
        assert_false(accepts_sum(src, TERM_VALUE, wrong[i]));
    assert_true(accepts_sum(row_of((int32_t[]){INT32_MIN, 1}, 2, CVP_S32), TERM_MAGNITUDE, 0x1p31 + 1));
    assert_false(accepts_sum(row_of((int32_t[]){INT32_MIN, 1}, 2, CVP_S32), TERM_MAGNITUDE, 1 - 0x1p31));
}

TEST(float_sums_take_any_order_in_f64_and_nothing_less) {
    static float values[MANY];
    const cvp_mat src = row_of(values, MANY, CVP_F32);
    const image_fill fills[] = {IMAGE_UNIFORM, IMAGE_WHOLE, IMAGE_WIDE};
    for (int32_t i = 0; i < CVP_COUNT(fills); i++) {
        fill_image(&src, fills[i], 1);
        double forwards = 0, backwards = 0;
        float narrow = 0;
        for (int32_t j = 0; j < MANY; j++) {
            forwards += values[j];
            backwards += values[MANY - 1 - j];
            narrow += values[j];
        }
        assert_true(accepts_sum(src, TERM_VALUE, forwards) && accepts_sum(src, TERM_VALUE, backwards));
        assert_false(accepts_sum(src, TERM_VALUE, narrow));
        assert_int_equal(accepts_sum(src, TERM_VALUE, nextafter(forwards, 0)), fills[i] == IMAGE_WIDE);
    }
}

TEST(special_values_decide_a_sum) {
    struct {
        double values[2], right, wrong;
    } examples[] = {{{1, NAN}, NAN, 1},
                    {{1, INFINITY}, INFINITY, NAN},
                    {{1, -INFINITY}, -INFINITY, INFINITY},
                    {{INFINITY, -INFINITY}, NAN, INFINITY},
                    {{DBL_MAX, DBL_MAX}, INFINITY, DBL_MAX},
                    {{1, 2}, 3, INFINITY},
                    {{DBL_TRUE_MIN, 0}, DBL_TRUE_MIN, 0}};
    for (int32_t i = 0; i < CVP_COUNT(examples); i++) {
        const cvp_mat src = row_of(examples[i].values, 2, CVP_F64);
        if (!accepts_sum(src, TERM_VALUE, examples[i].right) || accepts_sum(src, TERM_VALUE, examples[i].wrong))
            fail_msg("example %d", i);
    }
}

TEST(a_sum_keeps_to_its_channel_and_mask) {
    const cvp_mat src = cvp_mat_view((float[]){1, 2, NAN, 4, 5, 6}, 1, 3, 2, CVP_F32, CVP_HOST);
    const cvp_mat mask = row_of((uint8_t[]){2, 0, 1}, 3, CVP_U8);
    finding f = {0};
    judge_sums(&src, &mask, TERM_VALUE, (double[]){6, 8}, PROFILE_STRICT, &f);
    assert_false(f.wrong);
    judge_sums(&src, &mask, TERM_VALUE, (double[]){6, 12}, PROFILE_STRICT, &f);
    assert_contains(f.detail, "channel 1");
}

static bool accepts_extremes(cvp_mat src, cvp_mat mask, double least, double most, int64_t least_x, int64_t most_x) {
    finding f = {0};
    judge_extremes(&src, &mask, (double[]){least, most},
                   (int64_t[]){least_x, least_x < 0 ? -1 : 0, most_x, most_x < 0 ? -1 : 0}, PROFILE_STRICT, &f);
    return !f.wrong;
}

TEST(the_first_extreme_wins_across_parts) {
    static int8_t values[MANY];
    values[700] = values[90000] = -5;
    values[MANY - 1] = 9;
    const cvp_mat src = row_of(values, MANY, CVP_S8);
    assert_true(accepts_extremes(src, no_mask, -5, 9, 700, MANY - 1));
    assert_false(accepts_extremes(src, no_mask, -5, 9, 90000, MANY - 1));
    assert_false(accepts_extremes(src, no_mask, -5, 0, 700, 0));
}

TEST(extremes_pass_over_nan_and_what_is_masked_out) {
    const cvp_mat src = row_of((float[]){NAN, INFINITY, INFINITY, 1}, 4, CVP_F32);
    const cvp_mat infinities = row_of((uint8_t[]){1, 1, 1, 0}, 4, CVP_U8);
    const cvp_mat only_nan = row_of((uint8_t[]){1, 0, 0, 0}, 4, CVP_U8);
    assert_true(accepts_extremes(src, infinities, INFINITY, INFINITY, 1, 1));
    assert_false(accepts_extremes(src, infinities, FLT_MAX, INFINITY, 1, 1));
    assert_false(accepts_extremes(src, infinities, INFINITY, INFINITY, -1, 1));
    assert_false(accepts_extremes(src, infinities, 1, INFINITY, 3, 1));
    assert_true(accepts_extremes(src, only_nan, 0, 0, -1, -1));
    assert_false(accepts_extremes(src, only_nan, NAN, NAN, 0, 0));
}

TEST(nan_and_subnormals_count_and_minus_zero_does_not) {
    const cvp_mat src = row_of((float[]){-0.0F, 0, NAN, FLT_TRUE_MIN, 1}, 5, CVP_F32);
    for (int64_t count = 0; count <= 5; count++) {
        finding f = {0};
        judge_non_zero_count(&src, count, PROFILE_STRICT, &f);
        assert_int_equal(f.wrong, count != 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_sums_are_exact),
        cmocka_unit_test(float_sums_take_any_order_in_f64_and_nothing_less),
        cmocka_unit_test(special_values_decide_a_sum),
        cmocka_unit_test(a_sum_keeps_to_its_channel_and_mask),
        cmocka_unit_test(the_first_extreme_wins_across_parts),
        cmocka_unit_test(extremes_pass_over_nan_and_what_is_masked_out),
        cmocka_unit_test(nan_and_subnormals_count_and_minus_zero_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
