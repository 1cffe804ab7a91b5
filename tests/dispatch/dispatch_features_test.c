/* A tuned table is only right if the harness and the library describe a problem alike. */
#include "tests/testing.h"

#include "gpu/dispatch/features.h"
#include "harness/engine/calls/stage.h"
#include "harness/engine/cases/features.h"
#include "harness/engine/cases/suite.h"

static void assert_alike(cvp_features a, cvp_features b) {
    assert_string_equal(a.routine, b.routine);
    assert_int_equal(a.count, b.count);
    for (const cvp_feature *x = a.items; x < a.items + a.count; x++) {
        const cvp_feature *y = b.items;
        while (y < b.items + b.count - 1 && strcmp(x->key, y->key) != 0)
            y++;
        assert_string_equal(x->key, y->key);
        assert_string_equal(x->text ? x->text : "", y->text ? y->text : "");
        assert_true(x->number == y->number);
    }
}

static problem problem_of(const char *id) {
    problem p = {0};
    assert_ok(case_parse(id, &p.c));
    assert_ok(p.c.suite->generate(&p));
    assert_ok(p.c.suite->add_outputs(&p));
    return p;
}

static cvp_status validate(const char *routine, const void *args, cvp_match_call *call) {
    if (strcmp(routine, "match") == 0)
        return cvp_validate_match(args, CVP_HOST, call);
    if (strcmp(routine, "knn") == 0)
        return cvp_validate_knn(args, CVP_HOST, call);
    return strcmp(routine, "radius") == 0 ? cvp_validate_radius(args, CVP_HOST, call)
                                          : cvp_validate_distances(args, CVP_HOST, call);
}

TEST(matchers_are_described_alike) {
    static const char *const ids[] = {"match/type=s16/norm=l1/len=7/nq=3/nt=9", "knn/len=5/nq=3/nt=9/k=12/images=3",
                                      "radius/type=u8/norm=hamming/nq=3/nt=9/capacity=4", "distances/nq=3/nt=9"};
    for (int32_t i = 0; i < CVP_COUNT(ids); i++) {
        problem p = problem_of(ids[i]);
        cvp_mat *views = NULL;
        assert_ok(host_views_open(&p, &views));
        void *args = p.c.suite->bind(&p, views);
        cvp_match_call call;
        assert_ok(validate(p.c.suite->name, args, &call));
        assert_alike(case_features(&p.c), cvp_match_features(p.c.suite->name, &call));
        assert_alike(case_features(&p.c), loaded_features(&p));
        free(args);
        host_views_free(&p, views);
        problem_free(&p);
    }
}

static void expect(const char *id, cvp_features library) {
    problem p = problem_of(id);
    assert_alike(case_features(&p.c), library);
    assert_alike(loaded_features(&p), library);
    problem_free(&p);
}

TEST(images_are_described_alike) {
    const cvp_mat colour = shape_of(5, 7, 3, CVP_S16), grey = shape_of(5, 7, 1, CVP_U8);
    expect("set_to/type=s16/cn=3/rows=5/cols=7", cvp_matrix_features("set_to", &colour, CVP_TYPE_UNSET));
    expect("convert_to/type=s16/to=f32/cn=3/rows=5/cols=7", cvp_matrix_features("convert_to", &colour, CVP_F32));
    expect("convert_to/rows=5/cols=7", cvp_matrix_features("convert_to", &grey, CVP_U8));
    expect("count_non_zero/rows=5/cols=7", cvp_matrix_features("count_non_zero", &grey, CVP_TYPE_UNSET));
    expect("min_max_loc/rows=5/cols=7", cvp_matrix_features("min_max_loc", &grey, CVP_TYPE_UNSET));
    expect("integral/rows=5/cols=7", cvp_integral_features(&grey));
    expect("surf/rows=40/cols=50", cvp_scene_features("surf", 40, 50));
    expect("surf_match/rows=40/cols=50", cvp_scene_features("surf_match", 40, 50));
    expect("surf_hessian/rows=40/cols=50", cvp_scene_features("surf_hessian", 40, 50));
    expect("surf_orient/rows=40/cols=50", cvp_scene_features("surf_orient", 40, 50));
    expect("surf_describe/rows=40/cols=50", cvp_scene_features("surf_describe", 40, 50));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(matchers_are_described_alike),
                                       cmocka_unit_test(images_are_described_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
