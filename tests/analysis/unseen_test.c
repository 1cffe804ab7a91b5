/* The shapes of an audit. */
#include "core/dispatch/choice.h"
#include "harness/engine/cases/select.h"
#include "harness/tuning/unseen.h"
#include "tests/testing.h"

static int64_t count_of(const case_list *list, const char *routine) {
    int64_t count = 0;
    for (int64_t i = 0; i < list->count; i++)
        count += strcmp(list->cases[i].suite->name, routine) == 0;
    return count;
}

static int64_t count_with(const case_list *list, const char *part) {
    int64_t count = 0;
    for (int64_t i = 0; i < list->count; i++)
        count += strstr(case_format(&list->cases[i]).text, part) != NULL;
    return count;
}

TEST(every_routine_with_variants_gets_shapes_that_the_sweep_lacks) {
    case_list drawn, swept;
    assert_ok(draw_unseen((unseen_request){.suites = gpu_suites()}, &drawn));
    assert_ok(select_cases(&(selection){.kind = GRID_SWEEP}, &swept));
    for (const suite *const *s = all_suites; *s; s++)
        if (cvp_has_gpu_variants((*s)->name) != (count_of(&drawn, (*s)->name) >= 10))
            fail_msg("%s has %d shapes", (*s)->name, (int)count_of(&drawn, (*s)->name));
    assert_true(count_of(&drawn, "knn") > 100 && count_of(&drawn, "upload") == 0);
    for (const test_case *c = drawn.cases; c < drawn.cases + drawn.count; c++) {
        assert_ok(case_refuse(c));
        for (int64_t i = 0; i < swept.count; i++)
            assert_false(case_equals(c, &swept.cases[i]));
    }
    free(drawn.cases);
    free(swept.cases);
}

TEST(choices_that_select_a_kernel_take_unswept_values) {
    case_list drawn;
    assert_ok(draw_unseen((unseen_request){.words = &(const char *){"sum"}, .word_count = 1}, &drawn));
    assert_int_equal(drawn.count, 200);
    assert_true(count_with(&drawn, "type=s16") > 10 && count_with(&drawn, "cn=3") > 10);
    free(drawn.cases);
}

TEST(a_fixed_key_leaves_the_routines_that_have_it_and_can_take_it) {
    case_list drawn;
    unseen_request request = {.suites = gpu_suites(), .words = &(const char *){"nt=77"}, .word_count = 1};
    assert_ok(draw_unseen(request, &drawn));
    assert_true(count_of(&drawn, "radius") > 0 && count_with(&drawn, "/nt=77") == drawn.count);
    free(drawn.cases);
    request.words = &(const char *){"type=f64"};
    assert_ok(draw_unseen(request, &drawn));
    assert_true(count_of(&drawn, "sum") > 0 && count_of(&drawn, "knn") == 0);
    free(drawn.cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_routine_with_variants_gets_shapes_that_the_sweep_lacks),
                                       cmocka_unit_test(choices_that_select_a_kernel_take_unswept_values),
                                       cmocka_unit_test(a_fixed_key_leaves_the_routines_that_have_it_and_can_take_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
