#include "tests/testing.h"

#include "harness/base/random.h"
#include "harness/base/tunables.h"

TEST(the_last_tunable_changes_fastest) {
    tunables all = {0};
    assert_ok(tunables_add(&all, "TILE=32,64"));
    assert_ok(tunables_add(&all, "WAY=a,-1.5"));
    assert_string_equal(tunables_variant(&all, 1).text, "TILE=32+WAY=-1.5");
    assert_int_equal(tunables_find(&all, NULL), 0);
    const char *const strangers[] = {
        "", "auto", "TILE=32", "TILE=32+", "TILE=3+WAY=a", "WAY=a+TILE=32", "TILE=32+WAY=a+"};
    for (int32_t i = 0; i < CVP_COUNT(strangers); i++)
        assert_int_equal(tunables_find(&all, strangers[i]), -1);
}

TEST(each_combination_is_found_by_its_name) {
    for (uint64_t key = 0; key < 50; key++) {
        tunables all = {0};
        for (int32_t i = 0; i <= random_below(key, 0, 4); i++) {
            short_text definition = {""};
            append_text(definition.text, sizeof definition.text, "T%d=1", i);
            for (int32_t v = 0; v < random_below(key, 1 + (uint64_t)i, 5); v++)
                append_text(definition.text, sizeof definition.text, ",1%d", v);
            assert_ok(tunables_add(&all, definition.text));
        }
        for (int32_t i = 0; i < tunables_combinations(&all); i++)
            assert_int_equal(tunables_find(&all, tunables_variant(&all, i).text), i);
    }
}

TEST(too_many_combinations_are_refused) {
    tunables all = {0};
    assert_ok(tunables_add(&all, "A=0,1,2,3,4,5,6,7,8,9"));
    assert_ok(tunables_add(&all, "B=0,1,2,3,4,5,6,7,8,9"));
    assert_ok(tunables_add(&all, "C=0,1,2,3,4,5,6,7,8,9"));
    assert_contains(tunables_add(&all, "D=0,1").message, "over 1000 combinations");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_last_tunable_changes_fastest),
                                       cmocka_unit_test(each_combination_is_found_by_its_name),
                                       cmocka_unit_test(too_many_combinations_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
