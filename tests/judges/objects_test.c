/* The judge of lists in any order. Planted faults test the strict one. */
#include "harness/routines/cascade/judge.h"
#include "tests/testing.h"

static const cvp_cascade_object ALL[] = {{0, 0, 4, 4, 2}, {9, 0, 6, 6, 3}, {0, 9, 6, 6, 5}};

static void expect(const cvp_cascade_object *rows, int64_t capacity, int32_t count, bool largest_only,
                   const char *objection) {
    finding f = {0};
    judge_objects_in_any_order(&(object_list){rows, capacity, count}, &(object_list){ALL, 3, 3}, "the reference",
                               largest_only, &f);
    assert_int_equal(f.wrong, *objection != 0);
    assert_contains(f.detail, objection);
}

TEST(only_the_order_is_free) {
    expect((cvp_cascade_object[]){ALL[2], ALL[0], ALL[1], {0}}, 4, 3, false, "");
    expect((cvp_cascade_object[]){ALL[2], ALL[0]}, 2, 3, false, "");
    expect((cvp_cascade_object[]){ALL[2], ALL[0]}, 2, 2, false, "count: is 2");
    expect((cvp_cascade_object[]){ALL[2], ALL[2], ALL[1]}, 3, 3, false, "repeated");
    expect((cvp_cascade_object[]){{0, 0, 4, 4, 3}}, 1, 3, false, "not the reference's");
    expect((cvp_cascade_object[]){ALL[2], ALL[0], ALL[1], ALL[1]}, 4, 3, false, "row 3 is unused");
}

TEST(any_of_the_largest_will_do) {
    expect(&ALL[1], 1, 1, true, "");
    expect(&ALL[2], 1, 1, true, "");
    expect(&ALL[0], 1, 1, true, "is larger");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_order_is_free),
                                       cmocka_unit_test(any_of_the_largest_will_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
