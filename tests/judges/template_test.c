/* The reference template matching against scores worked out by hand, and its judge against near misses. */
#include <math.h>

#include "harness/routines/template/judge.h"
#include "tests/testing.h"

enum { WINDOWS = 4 };

static uint8_t image[] = {3, 4, 4, 0, 0}, part[] = {3, 4};

static cvp_match_template_args call_for(cvp_template_method method, float *scores) {
    cvp_match_template_args args = CVP_MATCH_TEMPLATE_DEFAULTS;
    args.method = method;
    args.src = cvp_mat_view(image, 1, CVP_COUNT(image), 1, CVP_U8, CVP_HOST);
    args.templ = cvp_mat_view(part, 1, CVP_COUNT(part), 1, CVP_U8, CVP_HOST);
    args.dst = cvp_mat_view(scores, 1, WINDOWS, 1, CVP_F32, CVP_HOST);
    return args;
}

static bool accepts(const cvp_match_template_args *args, profile rules) {
    finding f = {0};
    judge_template_scores(args, rules, 1, &f);
    return !f.wrong;
}

TEST(reference_and_judge_agree_with_scores_by_hand) {
    static const float by_hand[][WINDOWS] = {{0, 1, 17, 25},   {0, 0.03535534F, 0.85F, 1},
                                             {25, 28, 12, 0},  {1, 0.98994949F, 0.6F, 0},
                                             {0.5F, 0, -2, 0}, {1, 0, -1, 0}};
    for (int32_t i = 0; i < CVP_COUNT(by_hand); i++) {
        float scores[WINDOWS];
        const cvp_match_template_args args = call_for((cvp_template_method)(CVP_TEMPLATE_SQDIFF + i), scores);
        assert_int_equal(cvp_ref_match_template(&args).code, CVP_OK);
        for (int32_t x = 0; x < WINDOWS; x++)
            assert_true(fabsf(scores[x] - by_hand[i][x]) < 1e-7F);
        assert_true(accepts(&args, PROFILE_STRICT));
    }
}

TEST(only_portable_frees_the_last_bit_of_a_whole_sum) {
    float scores[] = {25, nextafterf(28, 29), 12, 0};
    const cvp_match_template_args args = call_for(CVP_TEMPLATE_CCORR, scores);
    assert_false(accepts(&args, PROFILE_STRICT));
    assert_true(accepts(&args, PROFILE_PORTABLE));
    scores[1] = 28.001F;
    assert_false(accepts(&args, PROFILE_PORTABLE));
}

TEST(normalised_scores_keep_their_bound_range_and_flat_value) {
    float scores[] = {0.99991F, 0, -1, 0};
    const cvp_match_template_args args = call_for(CVP_TEMPLATE_CCOEFF_NORMED, scores);
    assert_true(accepts(&args, PROFILE_STRICT));
    static const float wrong[][WINDOWS] = {
        {0.99989F, 0, -1, 0}, {1, 0, -1.00001F, 0}, {1, 1e-9F, -1, 0}, {1, 0, -1, NAN}};
    for (int32_t i = 0; i < CVP_COUNT(wrong); i++) {
        memcpy(scores, wrong[i], sizeof scores);
        assert_false(accepts(&args, PROFILE_STRICT));
    }
}

TEST(a_template_that_does_not_fit_is_refused) {
    float scores[WINDOWS];
    cvp_match_template_args args = call_for(CVP_TEMPLATE_CCORR, scores);
    args.src.cols = 1;
    assert_non_null(strstr(cvp_ref_match_template(&args).message, "must fit in src"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_and_judge_agree_with_scores_by_hand),
        cmocka_unit_test(only_portable_frees_the_last_bit_of_a_whole_sum),
        cmocka_unit_test(normalised_scores_keep_their_bound_range_and_flat_value),
        cmocka_unit_test(a_template_that_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
