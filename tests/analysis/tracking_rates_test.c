#include "tests/analysis/simulation.h"
#include "tests/testing.h"

static void assert_rate(const char *name, double rate, double least, double most) {
    if (!(rate >= least && rate <= most))
        fail_msg("%s: a rate of %.4f is outside %g to %g", name, rate, least, most);
}

/* Small, to be quick. tracking_benchmark measures the rates precisely. */
TEST(trend_finds_young_steps_and_rarely_cries_wolf) {
    for (int32_t i = 0; i < scenario_count; i++) {
        const trend_rates r = replay_trend(&(simulation){&scenarios[i], 1, .cases = 700, .nights = 60, .changed = 250});
        assert_rate(scenarios[i].name, r.false_alarms, 0, 0.0099);
        assert_rate(scenarios[i].name, r.found, 0.95, 1);
    }
}

TEST(compare_allows_for_2000_cases) {
    const scenario noise = {"3%", .least_noise = 0.03, .most_noise = 0.03};
    const compare_rates unchanged = try_compare(&(simulation){&noise, 1, .cases = 2000, .nights = 2}, 1, 100);
    assert_rate(noise.name, unchanged.false_alarms, 0, 0.03);
    assert_rate(noise.name, unchanged.same, 0.98, 1);
    const compare_rates slowed =
        try_compare(&(simulation){&noise, 2, 2000, 2, .changed = 20, .is_scattered = true}, 1.3, 50);
    assert_rate(noise.name, slowed.found, 0.95, 1);
}

TEST(a_history_sharpens_compare) {
    const scenario noise = {"0.2 to 1%", .least_noise = 0.002, .most_noise = 0.01};
    const compare_rates with =
        try_compare(&(simulation){&noise, 3, 500, .nights = 12, .changed = 5, .is_scattered = true}, 1.1, 20);
    assert_rate(noise.name, with.found, 0.95, 1);
    assert_rate(noise.name, with.false_alarms, 0, 0.1);
    const compare_rates without =
        try_compare(&(simulation){&noise, 3, 500, .nights = 2, .changed = 5, .is_scattered = true}, 1.1, 20);
    assert_rate(noise.name, without.found, 0, 0);
}

/* 15 cases are a routine, and 60 a family. */
TEST(compare_catches_shifts_of_a_tenth) {
    static const int32_t slowed[] = {615, 60, 15};
    const scenario noise = {"3%, with 1% common to all", .least_noise = 0.0283, .most_noise = 0.0283,
                            .common_noise = 0.01};
    for (int32_t i = 0; i < CVP_COUNT(slowed); i++) {
        const compare_rates r = try_compare(&(simulation){&noise, 4, 615, 2, .changed = slowed[i]}, 1.1, 100);
        assert_rate(noise.name, r.caught, 0.95, 1);
    }
    const scenario plain = {"3%", .least_noise = 0.03, .most_noise = 0.03};
    assert_rate(plain.name, try_compare(&(simulation){&plain, 5, 615, .nights = 2}, 1, 1000).false_alarms, 0, 0.0099);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(trend_finds_young_steps_and_rarely_cries_wolf),
                                       cmocka_unit_test(compare_allows_for_2000_cases),
                                       cmocka_unit_test(compare_catches_shifts_of_a_tenth),
                                       cmocka_unit_test(a_history_sharpens_compare)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
