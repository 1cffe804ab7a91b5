#include "tests/testing.h"

#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/select.h"
#include "harness/engine/cases/vary.h"
#include "harness/engine/trials/trial.h"

enum { RUN_ONE_IN = 61, MOST_WORK_RUN = 200000 };

static case_list quick_cases(void) {
    case_list list;
    assert_ok(select_cases(&(selection){.written_only = true, .kind = GRID_QUICK}, &list));
    return list;
}

TEST(neighbours_are_seeded_valid_and_near) {
    const case_list list = quick_cases();
    int64_t only_reseeded = 0;
    for (int64_t i = 0; i < list.count; i++) {
        const test_case *c = &list.cases[i];
        const test_case other = case_vary_by(c, VARY_LARGER, (uint64_t)i),
                        again = case_vary_by(c, VARY_LARGER, (uint64_t)i);
        test_case parsed;
        assert_ok(case_parse(case_format(&other).text, &parsed));
        assert_true(case_equals(&other, &parsed) && case_equals(&other, &again));
        assert_true(case_data_key(&other) != case_data_key(c));
        assert_true(case_work(&other) <= 4 * case_work(c) + 16384 && case_work(c) <= 4 * case_work(&other) + 16384);
        parsed.seed = c->seed;
        only_reseeded += case_data_key(&parsed) == case_data_key(c);
    }
    assert_true(only_reseeded * 100 < list.count);
    free(list.cases);
}

TEST(each_kind_changes_what_it_says) {
    test_case c;
    assert_ok(case_parse("knn/len=20/nq=30/nt=40/k=5/layout=roi", &c));
    for (uint64_t key = 0; key < 50; key++) {
        const test_case larger = case_vary_by(&c, VARY_LARGER, key), smaller = case_vary_by(&c, VARY_SMALLER, key);
        assert_true(case_work(&smaller) < case_work(&c) && case_work(&c) < case_work(&larger));
        test_case data = case_vary_by(&c, VARY_DATA, key), settings = case_vary_by(&c, VARY_SETTINGS, key);
        assert_int_not_equal(data.seed, 0);
        data.seed = settings.seed = 0;
        assert_true(case_equals(&data, &c) && !case_equals(&settings, &c));
        assert_true(case_real(&settings, "nq") == 30 && case_real(&settings, "type") == case_real(&c, "type"));
    }
}

TEST(a_sample_of_neighbours_passes_on_the_reference) {
    const case_list list = quick_cases();
    const run_plan plan = {.backend_count = 1};
    const contestant ref = {.backend = *cvp_ref_backend(), .platform = open_host_platform()};
    for (int64_t i = 0; i < list.count; i += RUN_ONE_IN) {
        const test_case other = case_vary_by(&list.cases[i], VARY_LARGER, (uint64_t)i);
        if (case_work(&other) > MOST_WORK_RUN)
            continue;
        trial t;
        outcome result = {.variant = AUTO_VARIANT};
        trial_open(&t, &plan, &ref, &other);
        trial_run(&t, &result);
        trial_close(&t);
        if (result.verdict != VERDICT_PASS)
            fail_msg("%s: %s", case_format(&other).text, result.finding.detail);
    }
    ref.platform->close(ref.platform);
    free(list.cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_are_seeded_valid_and_near),
        cmocka_unit_test(each_kind_changes_what_it_says),
        cmocka_unit_test(a_sample_of_neighbours_passes_on_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
