#include "tests/testing.h"

#include "harness/base/random.h"
#include "harness/engine/cases/select.h"

static test_case parsed(const char *id) {
    test_case c;
    assert_ok(case_parse(id, &c));
    return c;
}

TEST(ids_are_put_in_canonical_form) {
    const test_case c = parsed("knn/seed=7/k=02/layout=roi/fill=uniform/nt=9/mask=random");
    assert_string_equal(case_format(&c).text,
                        "knn/type=f32/norm=l2/len=128/nq=1024/nt=9/k=2/mask=random/layout=roi/seed=7");
    const test_case real = parsed("radius/limit=1.00e-1");
    assert_contains(case_format(&real).text, "/limit=0.1");
}

TEST(every_listed_id_parses_back_to_itself) {
    for (grid_kind kind = GRID_QUICK; kind <= GRID_SWEEP; kind++) {
        case_list list;
        assert_ok(select_cases(&(selection){.written_only = true, .kind = kind}, &list));
        assert_true(list.count > 0);
        for (int64_t i = 0; i < list.count; i++) {
            const test_case again = parsed(case_format(&list.cases[i]).text);
            assert_memory_equal(again.values, list.cases[i].values, sizeof again.values);
            assert_int_equal(again.layout, list.cases[i].layout);
        }
        free(list.cases);
    }
}

TEST(wrong_ids_name_their_fault) {
    test_case c;
    assert_refused(case_parse("knm/k=2", &c), "no routine 'knm'");
    assert_refused(case_parse("knn/kk=2", &c), "no parameter 'kk'");
    assert_refused(case_parse("knn/k=2x", &c), "k: '2x' is not a whole number from 1 to 1024");
    assert_refused(case_parse("knn/k=2/k=3", &c), "k= is given twice");
    assert_refused(case_parse("knn/k", &c), "key=value");
    assert_refused(case_parse("radius/limit=nan", &c), "limit");
    assert_refused(case_parse("knn/type=f32/norm=hamming", &c), "hamming");
}

TEST(data_depend_on_the_seed_and_not_on_the_layout) {
    const test_case plain = parsed("knn/k=3"), roi = parsed("knn/k=3/layout=roi"), seeded = parsed("knn/k=3/seed=1");
    assert_true(case_data_key(&plain) == case_data_key(&roi));
    assert_true(case_data_key(&plain) != case_data_key(&seeded));
    /* SplitMix64's published first output for seed 0. */
    assert_true(random_bits(0, 0) == UINT64_C(0xe220a8397b1dcdaf));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_are_put_in_canonical_form), cmocka_unit_test(every_listed_id_parses_back_to_itself),
        cmocka_unit_test(wrong_ids_name_their_fault), cmocka_unit_test(data_depend_on_the_seed_and_not_on_the_layout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
