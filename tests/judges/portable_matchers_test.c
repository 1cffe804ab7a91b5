/* Each freedom of `portable` in matching: strict refuses it, portable accepts it, and still refuses a wrong value. */
#include "tests/judges/match_fixture.h"

static void set_list(const fixture *x, const int32_t *rows, const float *distances) {
    memcpy(x->out.index.data, rows, (size_t)x->out.index.cols * sizeof *rows);
    memcpy(x->out.distance.data, distances, (size_t)x->out.index.cols * sizeof *distances);
}

static void assert_free(fixture *x, const char *strict_reason) {
    x->p.profile = PROFILE_PORTABLE;
    assert_passes(x);
    x->p.profile = PROFILE_STRICT;
    assert_objects(x, strict_reason);
}

static void assert_wrong(fixture *x, const char *portable_reason) {
    x->p.profile = PROFILE_PORTABLE;
    assert_objects(x, portable_reason);
    x->p.profile = PROFILE_STRICT;
}

static void ties_may_come_in_any_order(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 4, (float[]){2, -2, 2, nextafterf(2, 3)});
    set_list(&x, (int32_t[]){2, 1}, (float[]){2, 2});
    assert_free(&x, "must come before");
    set_list(&x, (int32_t[]){2, 3}, (float[]){2, nextafterf(2, 3)});
    assert_wrong(&x, "the better row 0");
    set_list(&x, (int32_t[]){2, 2}, (float[]){2, 2});
    assert_wrong(&x, "is repeated");
    close_case(&x);
}

static void an_infinite_pair_ties_with_an_unfilled_slot(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "", 2, (float[]){INFINITY, 1e38F});
    set_list(&x, (int32_t[]){1, -1}, (float[]){1e38F, INFINITY});
    assert_free(&x, "is unfilled");
    set_list(&x, (int32_t[]){-1, -1}, (float[]){INFINITY, INFINITY});
    assert_wrong(&x, "is unfilled, but row 1");
    close_case(&x);
}

static void a_nan_pair_may_take_any_slot(void **state) {
    (void)state;
    fixture x = on_a_line("knn", "/k=3", 4, (float[]){1, NAN, 2, 3});
    set_list(&x, (int32_t[]){1, 0, 2}, (float[]){NAN, 1, 2});
    assert_free(&x, "is no candidate");
    set_list(&x, (int32_t[]){0, 1, 2}, (float[]){1, NAN, 2});
    assert_free(&x, "is no candidate");
    set_list(&x, (int32_t[]){1, 0, 3}, (float[]){NAN, 1, 3});
    assert_wrong(&x, "the better row 2");
    set_list(&x, (int32_t[]){2, 1, 0}, (float[]){2, NAN, 1});
    assert_wrong(&x, "must come before");
    set_list(&x, (int32_t[]){1, 0, 2}, (float[]){0, 1, 2});
    assert_wrong(&x, "distance is 0");
    set_list(&x, (int32_t[]){0, 2, 3}, (float[]){1, 2, NAN});
    assert_wrong(&x, "distance is nan");
    close_case(&x);
}

static void any_matches_may_survive_an_overflow(void **state) {
    (void)state;
    fixture x = on_a_line("radius", "/capacity=2/limit=4", 4, (float[]){1, 2, 3, 5});
    set_list(&x, (int32_t[]){1, 2}, (float[]){2, 3});
    assert_free(&x, "the better row 0");
    set_list(&x, (int32_t[]){1, 3}, (float[]){2, 5});
    assert_wrong(&x, "is not below the limit");
    set_list(&x, (int32_t[]){1, -1}, (float[]){2, INFINITY});
    assert_wrong(&x, "1 of 2 slots are filled");
    *int_row(x.out.count, 0) = 2;
    assert_wrong(&x, "count is 2, expected 3 to 3");
    *int_row(x.out.count, 0) = 4;
    assert_wrong(&x, "count is 4, expected 3 to 3");
    close_case(&x);
}

static void a_radius_may_include_its_limit(void **state) {
    (void)state;
    fixture x = on_a_line("radius", "/capacity=2/limit=2", 3, (float[]){1, 2, nextafterf(2, 3)});
    set_list(&x, (int32_t[]){0, 1}, (float[]){1, 2});
    *int_row(x.out.count, 0) = 2;
    assert_free(&x, "is not below the limit");
    set_list(&x, (int32_t[]){0, 2}, (float[]){1, nextafterf(2, 3)});
    *int_row(x.out.count, 0) = 2;
    assert_wrong(&x, "is not below the limit");
    set_list(&x, (int32_t[]){1, -1}, (float[]){2, INFINITY});
    assert_wrong(&x, "the better row 0");
    close_case(&x);
}

static void integers_may_be_summed_in_f32(void **state) {
    (void)state;
    fixture x = open_id("distances/type=s32/norm=l1/len=3/nq=1/nt=2");
    memset(input(&x, "query").data, 0, 3 * sizeof(int32_t));
    memcpy(input(&x, "train").data, (int32_t[]){1 << 24, 1, 1, (1 << 24) - 3, 1, 1}, 6 * sizeof(int32_t));
    solve(&x);
    float *distances = float_row(x.out.distance, 0);
    distances[0] = 0x1p24F; /* each 1 is rounded away */
    assert_free(&x, "slot 0: distance is");
    distances[0] = 0x1p24F + 10;
    assert_wrong(&x, "slot 0: distance is");
    distances[1] = 0x1p24F; /* off by one, where f32 is still exact */
    assert_wrong(&x, "slot 1: distance is");
    close_case(&x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_may_come_in_any_order),     cmocka_unit_test(an_infinite_pair_ties_with_an_unfilled_slot),
        cmocka_unit_test(a_nan_pair_may_take_any_slot),   cmocka_unit_test(any_matches_may_survive_an_overflow),
        cmocka_unit_test(a_radius_may_include_its_limit), cmocka_unit_test(integers_may_be_summed_in_f32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
