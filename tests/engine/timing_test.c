/* The sampling rules, on made-up samples: no clock is involved. */
#include "tests/testing.h"

#include "harness/base/random.h"
#include "harness/engine/calls/ceiling.h"
#include "harness/engine/calls/outcome.h"
#include "harness/engine/calls/timing.h"

typedef struct script {
    int taken, slow_every;
    double noise;
} script;

static cvp_status take(void *context, cvp_sample *sample) {
    script *s = context;
    const bool slow = s->slow_every && s->taken % s->slow_every == 0;
    *sample = (cvp_sample){.ns = (slow ? 2000 : 1000) * (1 + s->noise * (random_unit(1, s->taken++) - 0.5)),
                           .mhz = slow ? 900 : 1800};
    return cvp_ok();
}

static timing measured(script s) {
    timing t;
    assert_ok(measure(&(sampler){take, &s, 1800, 1e6}, &t));
    assert_int_equal(t.count + (t.kept_throttled ? 0 : t.throttled), s.taken);
    return t;
}

TEST(noise_decides_how_many_samples_are_taken) {
    assert_int_equal(measured((script){0}).count, 15);
    const timing noisy = measured((script){.noise = 0.1});
    assert_in_range(noisy.count, 16, MAX_SAMPLES - 1);
    assert_true(noisy.ns.high <= 1.01 * noisy.ns.value && noisy.ns.low >= 0.99 * noisy.ns.value);
    assert_int_equal(measured((script){.noise = 1.5}).count, MAX_SAMPLES);
}

TEST(short_calls_get_five_samples_even_with_no_time) {
    timing t;
    assert_ok(measure(&(sampler){take, &(script){0}, 1800, 0}, &t));
    assert_int_equal(t.count, 5);
}

TEST(throttled_samples_are_dropped_unless_no_others_come) {
    const timing some = measured((script){.slow_every = 2});
    assert_true(some.ns.high == 1000 && some.throttled == 15 && !some.kept_throttled && some.mhz == 1800);
    const timing all = measured((script){.slow_every = 1});
    assert_true(all.ns.value == 2000 && all.kept_throttled);
}

TEST(the_interval_holds_the_true_median_95_times_in_100) {
    for (int count = 9; count <= 90; count += 9) {
        int held = 0;
        for (uint64_t round = 0; round < 2000; round++) {
            double values[90];
            for (int i = 0; i < count; i++)
                values[i] = random_unit(random_bits(count, round), i);
            const median m = median_of(values, count);
            held += m.low <= 0.5 && 0.5 <= m.high;
        }
        assert_in_range(held, 1880, 1999);
    }
}

TEST(the_floor_is_the_slower_of_memory_and_arithmetic) {
    const double ceilings[CVP_CEILING_COUNT] = {2e9, 4e9, 1e9, [CVP_CEILING_F32] = 1e9};
    const time_floor memory = floor_of((work){300, 100, 10, .unit = CVP_CEILING_F32}, ceilings);
    assert_float_equal(memory.ns, 150, 1e-3);
    assert_string_equal(memory.limit, "memory");
    assert_string_equal(floor_of((work){300, 100, 151, .unit = CVP_CEILING_F32}, ceilings).limit, "f32");
}

static outcome held(double ns, work needed, bool is_warm) {
    const double ceilings[CVP_CEILING_COUNT] = {1e9, 1e9, 1e9, [CVP_CEILING_F32] = 1e9}, cache_bytes = 1000;
    outcome result = {.timing = {.ns = {.value = ns}, .count = 5}};
    hold_to_floor(needed, ceilings, cache_bytes, is_warm, &result);
    return result;
}

TEST(a_time_under_half_the_floor_fails_unless_the_cache_explains_it) {
    const work reading = {.bytes_read = 1200, .certain = ALL_BYTES_CERTAIN};
    assert_int_equal(held(601, reading, false).verdict, VERDICT_PASS);
    const outcome hasty = held(599, reading, false);
    assert_true(hasty.verdict == VERDICT_FAIL && hasty.timing.count == 0);
    assert_contains(hasty.finding.detail, "the time, 0.60 us, is under half the card's floor of 1.20 us for the bytes");
    assert_int_equal(held(101, reading, true).verdict, VERDICT_PASS);
    assert_int_equal(held(99, reading, true).verdict, VERDICT_FAIL);
    const work writing = {.bytes_read = 1e6, .bytes_written = 1200, .operations = 1e6, .certain = WRITES_CERTAIN};
    assert_int_equal(held(101, writing, false).verdict, VERDICT_PASS);
    assert_int_equal(held(99, writing, false).verdict, VERDICT_FAIL);
}

/* In nanoseconds a pixel of 1000 x 1000, on a card that moves a byte in each. */
static verdict verdict_at(const char *id, double ns) {
    test_case c;
    assert_ok(case_parse(id, &c));
    return held(ns * 1e6, c.suite->estimate(&c), false).verdict;
}

#define MILLION "/type=u8/rows=1000/cols=1000"

TEST(no_floor_fails_a_call_that_may_rightly_do_less) {
    const char *const free_of_it[] = {"min_max" MILLION,
                                      "min_max_loc" MILLION,
                                      "sum/type=f32/rows=1000/cols=1000/fill=nan",
                                      "sum" MILLION "/mask=blocks",
                                      "hist_even" MILLION "/bins=1",
                                      "hist_even" MILLION "/lower=300/upper=400",
                                      "copy_to" MILLION "/mask=rows",
                                      "flip" MILLION "/in_place=1",
                                      "knn/nq=1000/nt=100000",
                                      "radius/nq=1000/nt=100000",
                                      "surf_maxima/rows=1000/cols=1000",
                                      "surf_refine/capacity=1000000"};
    for (int32_t i = 0; i < CVP_COUNT(free_of_it); i++)
        if (verdict_at(free_of_it[i], 1e-6) != VERDICT_PASS)
            fail_msg("%s is held to a floor", free_of_it[i]);
    assert_int_equal(verdict_at("filter2d" MILLION "/size=15", 0.6), VERDICT_PASS);
    assert_int_equal(verdict_at("filter2d" MILLION "/size=15", 0.4), VERDICT_FAIL);
    const char *const bound[] = {"sum" MILLION,     "count_non_zero" MILLION, "hist_even" MILLION,
                                 "copy_to" MILLION, "transpose" MILLION,      "distances/nq=1000/nt=1000"};
    for (int32_t i = 0; i < CVP_COUNT(bound); i++)
        if (verdict_at(bound[i], 0.4) != VERDICT_FAIL)
            fail_msg("%s has no floor", bound[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_decides_how_many_samples_are_taken),
        cmocka_unit_test(short_calls_get_five_samples_even_with_no_time),
        cmocka_unit_test(throttled_samples_are_dropped_unless_no_others_come),
        cmocka_unit_test(the_interval_holds_the_true_median_95_times_in_100),
        cmocka_unit_test(the_floor_is_the_slower_of_memory_and_arithmetic),
        cmocka_unit_test(no_floor_fails_a_call_that_may_rightly_do_less),
        cmocka_unit_test(a_time_under_half_the_floor_fails_unless_the_cache_explains_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
