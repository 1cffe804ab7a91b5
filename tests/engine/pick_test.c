#include "tests/testing.h"

#include "harness/engine/cases/select.h"
#include "harness/engine/cases/vary.h"

static case_list cases_of(grid_kind kind) {
    case_list list;
    assert_ok(select_cases(&(selection){.written_only = true, .kind = kind}, &list));
    return list;
}

static int64_t count_drills(case_list list, const suite *routine, drill kind) {
    int64_t count = 0;
    for (int64_t i = 0; i < list.count; i++)
        count += list.cases[i].suite == routine && list.cases[i].drill == kind;
    return count;
}

TEST(every_routine_gets_every_drill_and_more_at_full) {
    const case_list quick = cases_of(GRID_QUICK), full = cases_of(GRID_FULL), bench = cases_of(GRID_BENCH);
    for (const suite *const *s = all_suites; *s; s++) {
        for (drill kind = DRILL_NONE + 1; kind < DRILL_COUNT; kind++) {
            assert_in_range(count_drills(quick, *s, kind), 1, count_drills(full, *s, kind) - 1);
            assert_int_equal(count_drills(bench, *s, kind), 0);
        }
    }
    for (const test_case *c = quick.cases; c < quick.cases + quick.count; c++)
        if (c->drill != DRILL_NONE && case_work(c) > 1e6)
            fail_msg("%s is too large to drill; give its routine a small quick case", case_format(c).text);
    free(quick.cases);
    free(full.cases);
    free(bench.cases);
}

TEST(every_depth_of_a_reduction_is_refilled) {
    case_list quick;
    assert_ok(select_cases(&(selection){.written_only = true, .kind = GRID_QUICK}, &quick));
    uint32_t depths = 0;
    for (const test_case *c = quick.cases; c < quick.cases + quick.count; c++)
        if (c->drill == DRILL_REFILL && strcmp(c->suite->name, "count_non_zero") == 0)
            depths |= 1U << case_integer(c, "type");
    assert_int_equal(__builtin_popcount(depths), 7);
    free(quick.cases);
}

TEST(a_drill_changes_the_id_and_not_the_data) {
    test_case plain, drilled;
    assert_ok(case_parse("knn/seed=3", &plain));
    assert_ok(case_parse("knn/drill=threads/seed=3", &drilled));
    assert_contains(case_format(&drilled).text, "/seed=3/drill=threads");
    assert_false(case_equals(&plain, &drilled));
    assert_int_equal(case_data_key(&plain), case_data_key(&drilled));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_routine_gets_every_drill_and_more_at_full),
                                       cmocka_unit_test(every_depth_of_a_reduction_is_refilled),
                                       cmocka_unit_test(a_drill_changes_the_id_and_not_the_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
