#include "tests/testing.h"

#include "harness/base/random.h"
#include "harness/engine/cases/shrink.h"

typedef struct fault {
    int64_t least_rows, attempts, most_attempts;
    bool needs_roi, depends_on_data;
} fault;

static attempt try_case(void *context, const test_case *c) {
    fault *f = context;
    test_case parsed;
    assert_int_equal(case_parse(case_format(c).text, &parsed).code, CVP_OK);
    if (++f->attempts > f->most_attempts)
        return ATTEMPT_GIVE_UP;
    const bool shows = case_integer(c, "rows") >= f->least_rows && (!f->needs_roi || c->layout == LAYOUT_ROI) &&
                       (!f->depends_on_data || random_below(case_data_key(c), 0, 4) != 0);
    return shows ? ATTEMPT_FAILED : ATTEMPT_PASSED;
}

static test_case shrunk(fault f) {
    test_case c;
    assert_int_equal(case_parse("sum/type=s16/cn=3/rows=5000/cols=777/mask=random/layout=roi/seed=9", &c).code, CVP_OK);
    return shrink_case(&c, try_case, &f);
}

TEST(only_what_the_fault_needs_is_left) {
    test_case c = shrunk((fault){.least_rows = 33, .most_attempts = 1000});
    assert_string_equal(case_format(&c).text, "sum/type=s16/cn=1/rows=33/cols=1");
    c = shrunk((fault){.needs_roi = true, .most_attempts = 1000});
    assert_string_equal(case_format(&c).text, "sum/type=s16/cn=1/rows=1/cols=1/layout=roi");
}

TEST(any_threshold_is_found_even_if_some_data_hide_the_fault) {
    for (uint64_t i = 0; i < 50; i++) {
        const int64_t least = 1 + random_below(7, i, 5000);
        test_case c = shrunk((fault){.least_rows = least, .most_attempts = 1000});
        assert_int_equal(case_integer(&c, "rows"), least);
        c = shrunk((fault){.least_rows = least, .most_attempts = 1000, .depends_on_data = true});
        assert_in_range(case_integer(&c, "rows"), least, least + 8);
    }
}

TEST(giving_up_keeps_a_failing_case) {
    const test_case c = shrunk((fault){.least_rows = 33, .most_attempts = 0});
    assert_string_equal(case_format(&c).text, "sum/type=s16/cn=3/rows=5000/cols=777/mask=random/layout=roi/seed=9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_the_fault_needs_is_left),
        cmocka_unit_test(any_threshold_is_found_even_if_some_data_hide_the_fault),
        cmocka_unit_test(giving_up_keeps_a_failing_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
