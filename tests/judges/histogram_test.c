/* The histogram's judge against counts worked out by hand. */
#include "harness/routines/histogram/judge.h"

#include "tests/testing.h"

/* Of five values in two bins, which hold 3 and 1. */
static finding judged(int64_t first, int64_t second) {
    uint8_t values[] = {0, 1, 4, 5, 10};
    int64_t counts[] = {first, second};
    cvp_hist_even_args args = CVP_HIST_EVEN_DEFAULTS;
    args.src = cvp_mat_view(values, 1, CVP_COUNT(values), 1, CVP_U8, CVP_HOST);
    args.histogram = cvp_mat_view(counts, 1, CVP_COUNT(counts), 1, CVP_S64, CVP_HOST);
    args.lower = 0, args.upper = 10;
    finding f = {0};
    judge_histogram(&args, &f);
    return f;
}

TEST(the_upper_level_is_not_counted) {
    assert_false(judged(3, 1).wrong);
    const finding f = judged(3, 2);
    assert_contains(f.detail, "bin 1");
}

TEST(the_error_has_no_sign) {
    assert_true(judged(5, 1).error == 2);
    assert_true(judged(1, 1).error == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_upper_level_is_not_counted),
                                       cmocka_unit_test(the_error_has_no_sign)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
