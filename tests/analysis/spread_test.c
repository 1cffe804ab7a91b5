#include "harness/tracking/spread.h"

#include <math.h>

#include "harness/tracking/ratio.h"
#include "tests/testing.h"

enum { RUNS = 40 };

/* Successive differences are all 2 * size, so the deviation comes out as size * sqrt(2). */
static void zigzag(history_point *points, double size) {
    for (int32_t i = 0; i < RUNS; i++)
        points[i] = (history_point){i, 1e5 * exp(i % 2 ? size : -size)};
}

TEST(steps_and_outliers_leave_the_spread_alone) {
    history_point points[RUNS];
    zigzag(points, 0.01);
    for (int32_t i = 20; i < RUNS; i++)
        points[i].ns *= 1.3;
    points[5].ns *= 4;
    points[RUNS - 1].ns *= 2;
    assert_true(fabs(spread_of(points, RUNS).deviation - 0.01 * M_SQRT2) < 1e-9);
    assert_true(spread_of(points, FEWEST_SPREAD_RUNS - 1).freedom == 0);
}

TEST(equal_medians_get_the_floor_and_hopping_ones_do_not) {
    history_point points[RUNS];
    zigzag(points, 0);
    assert_true(spread_of(points, RUNS).deviation == 0.005);
    for (int32_t i = 2; i < RUNS; i += 5)
        points[i].ns *= 1.08;
    assert_true(spread_of(points, RUNS).deviation > 0.03);
}

TEST(pooling_moves_the_doubtful_and_keeps_the_noisy) {
    spread spreads[200];
    for (int32_t i = 0; i < CVP_COUNT(spreads); i++)
        spreads[i] = (spread){0.01, .freedom = 20};
    spreads[0] = (spread){0.006, .freedom = 3};
    spreads[1].deviation = 0.1;
    pool_spreads(spreads, CVP_COUNT(spreads));
    assert_true(spreads[0].deviation > 0.009 && spreads[0].freedom > 20);
    assert_true(spreads[1].deviation > 0.07);
}

/* The normal quantile of 0.005 / 1000 is 4.417, and Student's of 0.001 at 10 degrees of freedom is 4.144. */
TEST(critical_values_match_the_tables) {
    assert_true(fabs(critical_deviations(NULL, 0, 1000) - 4.417) < 0.001);
    assert_true(fabs(student_from_normal(3.090, 10) - 4.144) < 0.03);
    assert_true(fabs(normal_from_student(4.144, 10) - 3.090) < 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_and_outliers_leave_the_spread_alone),
                                       cmocka_unit_test(equal_medians_get_the_floor_and_hopping_ones_do_not),
                                       cmocka_unit_test(pooling_moves_the_doubtful_and_keeps_the_noisy),
                                       cmocka_unit_test(critical_values_match_the_tables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
