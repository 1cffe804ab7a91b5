/* What the drawn cases of a level promise, and how a domain is learnt. */
#include "tests/testing.h"

#include <math.h>

#include "harness/base/random.h"
#include "harness/engine/cases/cover.h"
#include "harness/engine/cases/learn.h"
#include "harness/engine/cases/vary.h"

static const suite *routine_named(const char *name) {
    const suite *routine = NULL;
    assert_ok(suite_named(name, &routine));
    return routine;
}

TEST(every_drawn_case_has_an_id_that_repeats_it) {
    for (const suite *const *s = all_suites; *s; s++) {
        const case_list drawn = cover_routine(*s, GRID_QUICK, NULL);
        assert_true(drawn.count >= TILE_REMAINDERS);
        for (const test_case *c = drawn.cases; c < drawn.cases + drawn.count; c++) {
            test_case again;
            assert_ok(case_parse(case_format(c).text, &again));
            assert_true(case_equals(c, &again));
        }
        free(drawn.cases);
    }
}

TEST(common_calls_are_drawn_at_the_size_of_a_frame) {
    static domain call;
    const suite *routine = routine_named("distances");
    const case_list drawn = cover_routine(routine, GRID_QUICK, NULL);
    for (const char *const *text = routine->common_calls; *text; text++) {
        assert_ok(domain_parse(routine, *text, &call));
        int32_t count = 0;
        for (const test_case *c = drawn.cases; c < drawn.cases + drawn.count; c++)
            count += domain_holds(&call, c) && case_values(c) >= 480 * 640;
        assert_true(count >= 3);
    }
    free(drawn.cases);
}

TEST(a_level_is_the_same_each_time) {
    const case_list first = cover_routine(routine_named("remap"), GRID_QUICK, NULL);
    const case_list second = cover_routine(routine_named("remap"), GRID_QUICK, NULL);
    assert_int_equal(first.count, second.count);
    for (int64_t i = 0; i < first.count; i++)
        assert_true(case_equals(&first.cases[i], &second.cases[i]));
    free(first.cases);
    free(second.cases);
}

/* The number of different combinations of the keys, among cases of `least` to `most` pixels that are not thin. */
static int32_t combinations(case_list list, const char *const *keys, double least, double most) {
    bool met[1 << 15] = {false};
    int32_t count = 0;
    for (const test_case *c = list.cases; c < list.cases + list.count; c++) {
        const double rows = case_real(c, "rows"), cols = case_real(c, "cols");
        int64_t number = 0;
        bool counts = rows * cols >= least && rows * cols <= most && (least == 0 || fmin(rows, cols) > 100);
        for (const char *const *key = keys; *key && counts; key++) {
            counts = case_has(c, *key);
            number = counts ? number * 32 + case_integer(c, *key) : 0;
        }
        count += counts && !met[number];
        met[number] |= counts;
    }
    return count;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(paths_meet_in_pairs_at_each_size_and_in_triples_at_full) {
    static const double pixels[][2] = {{0, 129 * 257 - 1}, {129 * 257, 640 * 480 - 1}, {640 * 480, HUGE_VAL}};
    const case_list quick = cover_routine(routine_named("convert_to"), GRID_QUICK, NULL);
    const case_list full = cover_routine(routine_named("convert_to"), GRID_FULL, NULL);
    for (int32_t i = 0; i < CVP_COUNT(pixels); i++) {
        const double most = i == 1 ? 512 * 1280 : pixels[i][1];
        assert_int_equal(combinations(quick, KEYS("type", "cn"), pixels[i][0], most), 7 * 4);
        assert_int_equal(combinations(quick, KEYS("type", "to"), pixels[i][0], most), 7 * 7);
        assert_int_equal(combinations(full, KEYS("type", "to", "cn"), pixels[i][0], most), 7 * 7 * 4);
    }
    const int32_t fills = choice_count(case_param(quick.cases, "fill"));
    assert_int_equal(combinations(quick, KEYS("type", "fill"), 0, HUGE_VAL), 7 * fills);
    free(quick.cases);
    free(full.cases);
}

TEST(every_remainder_and_every_type_at_great_length_is_drawn) {
    const case_list drawn = cover_routine(routine_named("transpose"), GRID_QUICK, NULL);
    bool has_cols[TILE_REMAINDERS] = {false}, has_rows[TILE_REMAINDERS / 2] = {false};
    uint32_t long_types = 0, wide_types = 0;
    for (const test_case *c = drawn.cases; c < drawn.cases + drawn.count; c++) {
        has_cols[case_integer(c, "cols") % CVP_COUNT(has_cols)] = true;
        has_rows[case_integer(c, "rows") % CVP_COUNT(has_rows)] = true;
        long_types |= (uint32_t)(case_integer(c, "rows") > 65535 * 32) << case_integer(c, "type");
        wide_types |= (uint32_t)(case_integer(c, "cols") > 65535 * 32) << case_integer(c, "type");
    }
    assert_null(memchr(has_cols, false, sizeof has_cols));
    assert_null(memchr(has_rows, false, sizeof has_rows));
    assert_int_equal(long_types, 0x7f);
    assert_int_equal(wide_types, 0x7f);
    free(drawn.cases);
}

static bool lies_in(void *within, const test_case *c) {
    return domain_holds(within, c);
}

static void expect_learnt(const char *routine, const char *text) {
    static support found[MOST_DOMAINS];
    static domain secret;
    assert_ok(domain_parse(routine_named(routine), text, &secret));
    drawer *d = drawer_open(secret.suite, NULL);
    if (learn_supports(d, (oracle){lies_in, &secret}, (case_list){0}, true, found) == 0)
        fail_msg("nothing of %s was found", text);
    assert_string_equal(domain_text(&found[0].domain).text, text);
    free(d);
}

TEST(a_domain_is_learnt_from_declines_alone) {
    expect_learnt("knn", "type=u8,norm=hamming,len=61,k=2");
    expect_learnt("knn", "type=f32,norm=l2,len=256,k=1");
    expect_learnt("knn", "type=u8,norm=l2,len=32,64,128,k=1..16");
    expect_learnt("box_filter", "type=f32,cn=3,size=3..9:2,border=reflect101,layout=contiguous");
    expect_learnt("pow", "type=f32,power=0.5");
    expect_learnt("transpose", "type=u16,cn=1,rows=1080,cols=1920");
    expect_learnt("count_non_zero", "type=u8,rows=480,cols=640");
}

TEST(the_edges_of_any_range_are_found) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        const int64_t step = INT64_C(1) << random_below(seed, 0, 4);
        short_text text = {""};
        append_text(text.text, sizeof text.text, step > 1 ? "type=f32,len=%d..%d:%d" : "type=f32,len=%d..%d",
                    (int)(step * (1 + random_below(seed, 1, 4))), (int)(step * (130 + random_below(seed, 2, 200))),
                    (int)step);
        expect_learnt("distances", text.text);
    }
}

TEST(fitted_cases_lie_in_the_domain) {
    static domain within;
    assert_ok(domain_parse(routine_named("filter2d"), "type=u8,s16,rows=8..800:8,size=5,border=wrap", &within));
    const case_list drawn = cover_routine(within.suite, GRID_QUICK, &within);
    assert_true(drawn.count >= TILE_REMAINDERS);
    for (int64_t i = 0; i < drawn.count; i++)
        assert_true(domain_holds(&within, &drawn.cases[i]));
    free(drawn.cases);
}

TEST(narrowing_keeps_just_the_shared_values) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        value_set sets[2] = {0};
        for (uint64_t i = 0; i < 6; i++) {
            const uint64_t key = random_bits(seed, i);
            const double first = (double)random_below(key, 0, 60), step = (double)random_below(key, 1, 5);
            value_set_add(&sets[i % 2], (value_span){first, first + step * (double)random_below(key, 2, 9), step});
        }
        value_set shared = sets[0];
        const bool has_any = value_set_narrow(&shared, &sets[1]);
        for (int32_t value = 0; value < 100; value++)
            assert_int_equal(has_any && value_set_holds(&shared, value),
                             value_set_holds(&sets[0], value) && value_set_holds(&sets[1], value));
    }
}

TEST(a_thin_case_is_not_rounded_down_to_an_empty_one) {
    static domain within;
    assert_ok(domain_parse(routine_named("flip"), "cols=0..4096:16", &within));
    test_case c;
    assert_ok(case_parse("flip/rows=70000/cols=3", &c));
    assert_true(domain_fit(&within, 0, &c));
    assert_true(case_real(&c, "cols") == 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_drawn_case_has_an_id_that_repeats_it),
                                       cmocka_unit_test(common_calls_are_drawn_at_the_size_of_a_frame),
                                       cmocka_unit_test(a_level_is_the_same_each_time),
                                       cmocka_unit_test(paths_meet_in_pairs_at_each_size_and_in_triples_at_full),
                                       cmocka_unit_test(every_remainder_and_every_type_at_great_length_is_drawn),
                                       cmocka_unit_test(a_domain_is_learnt_from_declines_alone),
                                       cmocka_unit_test(the_edges_of_any_range_are_found),
                                       cmocka_unit_test(narrowing_keeps_just_the_shared_values),
                                       cmocka_unit_test(a_thin_case_is_not_rounded_down_to_an_empty_one),
                                       cmocka_unit_test(fitted_cases_lie_in_the_domain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
