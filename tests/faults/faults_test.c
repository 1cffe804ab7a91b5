#include "tests/testing.h"

#include "faults/table.h"
#include "harness/engine/cases/suite.h"

TEST(names_are_unique_and_say_the_routine) {
    for (int32_t i = 0; fault_at(i); i++) {
        const fault *f = fault_at(i);
        const char *prefix = f->on_device ? "device" : f->subject->routine;
        if (strncmp(f->name, prefix, strlen(prefix)) != 0 || f->name[strlen(prefix)] != '-')
            fail_msg("%s does not begin with %s-", f->name, prefix);
        for (int32_t earlier = 0; earlier < i; earlier++)
            assert_string_not_equal(fault_at(earlier)->name, f->name);
    }
}

static bool runs_anywhere(const fault *f) {
    return !f->on_device && !f->needs_huge;
}

TEST(every_routine_has_two_faults_that_run_anywhere) {
    for (const suite *const *s = all_suites; *s; s++) {
        int32_t count = 0;
        for (int32_t i = 0; fault_at(i); i++)
            count += runs_anywhere(fault_at(i)) && strcmp(fault_at(i)->subject->routine, (*s)->name) == 0;
        if (count < 2)
            fail_msg("%s has %d planted faults; see docs/selftest.md", (*s)->name, count);
    }
}

TEST(every_class_has_a_fault_that_runs_anywhere) {
    uint32_t classes = 0;
    for (int32_t i = 0; fault_at(i); i++)
        classes |= (uint32_t)runs_anywhere(fault_at(i)) << fault_at(i)->kind;
    assert_int_equal(classes, (1U << FAULT_CLASS_COUNT) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_unique_and_say_the_routine),
        cmocka_unit_test(every_routine_has_two_faults_that_run_anywhere),
        cmocka_unit_test(every_class_has_a_fault_that_runs_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
