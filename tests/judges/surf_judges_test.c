/* Each of SURF's judges, shown wrong answers. */
#include "cvparity/surf_stages.h"
#include "harness/base/random.h"
#include "harness/routines/surf/judges/matches.h"
#include "tests/judges/surf_fixture.h"

#define SMALL "/rows=131/cols=173"
#define WHOLE "surf/rows=256/cols=256"
#define KEYPOINTS "found.keypoints"
#define DESCRIPTORS "found.descriptors"

static cvp_keypoint *keypoint(const answers *x, int64_t row) {
    return row_of(x, KEYPOINTS, row);
}

static float *descriptor(const answers *x, int64_t row) {
    return row_of(x, DESCRIPTORS, row);
}

static int32_t *count_of(const answers *x) {
    return row_of(x, "found.count", 0);
}

static void swap_features(const answers *x, int64_t a, int64_t b) {
    swap_rows(x, KEYPOINTS, a, b);
    swap_rows(x, DESCRIPTORS, a, b);
}

static void drop_last(const answers *x, int32_t how_many) {
    for (; how_many > 0; how_many--) {
        const int32_t last = --*count_of(x);
        *keypoint(x, last) = (cvp_keypoint){0};
        memcpy(descriptor(x, last), descriptor(x, last + 1), 64 * sizeof(float));
    }
}

TEST(no_routine_passes_without_writing) {
    const char *const ids[] = {"integral" SMALL,    "surf_hessian" SMALL,  "surf_maxima" SMALL, "surf_refine" SMALL,
                               "surf_orient" SMALL, "surf_describe" SMALL, "surf" SMALL,        "surf_match" SMALL};
    for (int32_t i = 0; i < CVP_COUNT(ids); i++) {
        answers x = open_answers(ids[i]);
        expect_objections(&x, 0, ids[i]);
        for (int32_t filler = 0x5a; filler <= 0xff; filler += 0xa5) {
            for (int32_t k = 0; k < x.p.count; k++)
                if (x.p.operands[k].role == ROLE_OUTPUT)
                    memset(x.got[k].data, filler, (size_t)cvp_span_bytes(&x.got[k]));
            expect_objections(&x, EVERY_WAY, "");
        }
        close_answers(&x);
    }
}

TEST(the_integral_is_exact) {
    answers x = open_answers("integral" SMALL);
    ((uint32_t *)row_of(&x, "dst", 131))[173]++;
    expect_objections(&x, EVERY_WAY, "row 131, column 173");
    ((uint32_t *)row_of(&x, "dst", 7))[0] = 1;
    expect_objections(&x, EVERY_WAY, "row 7, column 0");
    close_answers(&x);
}

TEST(wrong_stacks) {
    answers x = open_answers("surf_hessian" SMALL);
    nudge((float *)row_of(&x, "responses", 4) + 4);
    expect_objections(&x, STRICT | ALONE, "responses");
    ((float *)row_of(&x, "traces", cvp_surf_stack_row(131, 2, 1, 0) + 30))[172] = 1;
    expect_objections(&x, EVERY_WAY, "traces");
    ((float *)row_of(&x, "responses", 126))[168] = NAN;
    expect_objections(&x, EVERY_WAY, "responses");
    close_answers(&x);
}

TEST(wrong_candidates) {
    answers x = open_answers("surf_maxima" SMALL "/mask=random");
    int32_t *count = row_of(&x, "count", 0);
    swap_rows(&x, "candidates", 1, 2);
    expect_objections(&x, STRICT | ALONE, "candidates");
    ((cvp_surf_candidate *)row_of(&x, "candidates", 3))->col++;
    expect_objections(&x, EVERY_WAY, "candidates");
    memset(row_of(&x, "candidates", --*count), 0, sizeof(cvp_surf_candidate));
    expect_objections(&x, EVERY_WAY, "the count");
    ((cvp_surf_candidate *)row_of(&x, "candidates", *count))->row = 1;
    expect_objections(&x, STRICT | ALONE, "unused");
    close_answers(&x);
}

TEST(wrong_stages) {
    answers x = open_answers("surf_refine" SMALL);
    swap_rows(&x, "keypoints", 0, 1);
    expect_objections(&x, STRICT | ALONE, "keypoints");
    close_answers(&x);

    x = open_answers("surf_orient" SMALL "/upright=1/given=invalid");
    swap_rows(&x, "keypoints", 0, 1);
    expect_objections(&x, STRICT | ALONE, "keypoints");
    for (int32_t row = 0; row < 5; row++)
        ((cvp_keypoint *)row_of(&x, "keypoints", row))->angle = 0;
    expect_objections(&x, EVERY_WAY, "keypoints");
    close_answers(&x);

    x = open_answers("surf_describe" SMALL "/given=invalid");
    memset(row_of(&x, "descriptors", 0), 0, 64 * sizeof(float));
    expect_objections(&x, EVERY_WAY, "cannot be described");
    *(float *)row_of(&x, "descriptors", 1) = NAN;
    expect_objections(&x, EVERY_WAY, "row 1");
    close_answers(&x);
}

TEST(wrong_keypoints) {
    answers x = open_answers(WHOLE);
    const int32_t count = *count_of(&x);
    assert_in_range(count, 200, 700);
    swap_features(&x, 5, 6);
    expect_objections(&x, STRICT | ALONE, KEYPOINTS);
    nudge(&keypoint(&x, 9)->y);
    expect_objections(&x, STRICT, KEYPOINTS);
    drop_last(&x, 1);
    expect_objections(&x, STRICT, "the count");
    drop_last(&x, count / 100 + 1);
    expect_objections(&x, STRICT | PORTABLE, "the count");
    for (int32_t row = count; row < count + 10; row++, ++*count_of(&x)) {
        *keypoint(&x, row) = *keypoint(&x, 0);
        memcpy(descriptor(&x, row), descriptor(&x, 0), 64 * sizeof(float));
    }
    expect_objections(&x, EVERY_WAY, "the count");
    *keypoint(&x, count + 3) = *keypoint(&x, 0);
    expect_objections(&x, STRICT | ALONE, "unused");
    keypoint(&x, 2)->x = NAN;
    expect_objections(&x, EVERY_WAY, KEYPOINTS);
    for (int32_t row = 0; row < count; row += 20)
        keypoint(&x, row)->x += 0.5F;
    expect_objections(&x, STRICT | PORTABLE, KEYPOINTS);
    close_answers(&x);

    x = open_answers(WHOLE "/capacity=7");
    *count_of(&x) = 7;
    expect_objections(&x, STRICT | PORTABLE, "the count");
    close_answers(&x);
}

TEST(wrong_descriptors) {
    answers x = open_answers(WHOLE);
    const int32_t count = *count_of(&x);
    nudge(descriptor(&x, 4));
    expect_objections(&x, 0, "");
    nudge(descriptor(&x, 4));
    nudge(descriptor(&x, 8));
    expect_objections(&x, STRICT, "the first being row 4");
    descriptor(&x, 4)[0] -= copysignf(0.0011F, descriptor(&x, 4)[0]);
    expect_objections(&x, STRICT, "away from");
    descriptor(&x, 4)[63] = NAN;
    expect_objections(&x, EVERY_WAY, "row 4");
    descriptor(&x, count)[63] = 0;
    expect_objections(&x, STRICT | ALONE, "unused");
    for (int32_t row = 0; row < count - 1; row += 5) /* 60% still agree */
        swap_rows(&x, DESCRIPTORS, row, row + 1);
    expect_objections(&x, STRICT | PORTABLE, "away from");
    close_answers(&x);
}

TEST(a_nan_is_reported_before_milder_faults) {
    answers x = open_answers("surf/image=black" SMALL "/given=random/capacity=200");
    drop_last(&x, 10);
    keypoint(&x, 0)->angle += 1;
    descriptor(&x, 0)[0] = 1;
    for (int32_t i = 0; i < 64; i++)
        descriptor(&x, 5)[i] = NAN;
    const finding strict = judged(&x, STRICT), portable = judged(&x, PORTABLE);
    assert_contains(strict.detail, "descriptors, row 5: is not finite: of 64 values, 64 are NaN");
    assert_contains(portable.detail, "descriptors, row 5: is not finite: of 64 values, 64 are NaN");
    close_answers(&x);
}

TEST(portable_accepts_another_order_and_rounding) {
    answers x = open_answers(WHOLE);
    for (int32_t row = 0; row < *count_of(&x); row++) {
        keypoint(&x, row)->x += 0.0004F;
        keypoint(&x, row)->angle += 0.01F;
        descriptor(&x, row)[row % 64] += 0.0002F;
        swap_features(&x, row, random_below(1, (uint64_t)row, row + 1));
    }
    keypoint(&x, 0)->angle += 12;
    descriptor(&x, 0)[0] += 0.3F;
    const finding f = judged(&x, PORTABLE);
    assert_false(f.wrong);
    assert_contains(f.detail, "paired, 0 extra");
    assert_contains(f.detail, "descriptor 0.0002/0.0002");
    assert_true(judged(&x, STRICT).wrong);
    for (int32_t row = 0; row < *count_of(&x); row += 20)
        keypoint(&x, row)->laplacian *= -1;
    const finding flipped = judged(&x, PORTABLE);
    assert_true(flipped.wrong);
    assert_contains(flipped.detail, "error in octave or laplacian");
    close_answers(&x);
}

TEST(portable_lets_any_features_survive_an_overflow) {
    answers x = open_answers(WHOLE "/capacity=7"), all = open_answers(WHOLE);
    for (int32_t shifted = 0; shifted < 2; shifted++) {
        memcpy(keypoint(&x, 0), keypoint(&all, 100), 7 * sizeof(cvp_keypoint));
        memcpy(descriptor(&x, 0), descriptor(&all, 100), 7 * sizeof(float[64]));
        keypoint(&x, 3)->x += 2 * (float)shifted;
        expect_objections(&x, STRICT | (shifted ? PORTABLE : 0), KEYPOINTS);
    }
    close_answers(&x);
    close_answers(&all);
}

TEST(wrong_matches) {
    answers x = open_answers("surf_match/image=camera");
    int32_t *matches = row_of(&x, "matches", 0), *index = row_of(&x, "index", 0);
    int64_t kept = 0, rejected = 0;
    while (matches[kept] < 0)
        kept++;
    while (matches[rejected] >= 0)
        rejected++;
    matches[kept] = -1;
    expect_objections(&x, EVERY_WAY, "matches, row");
    matches[rejected] = index[2 * rejected];
    expect_objections(&x, EVERY_WAY, "matches, row");
    index[2 * kept] = index[2 * kept + 1];
    expect_objections(&x, EVERY_WAY, "query");

    cvp_surf_match_args *job = problem_bind(&x.p, x.got);
    const double identity[2][3] = {{1, 0, 0}, {0, 1, 0}};
    finding strayed = {0}, few = {0};
    judge_known_transform(job, identity, (match_bar){150, 0.12}, &strayed);
    assert_contains(strayed.detail, "from the known transform");
    job->matches.rows = 50;
    judge_known_transform(job, identity, (match_bar){150, 0.12}, &few);
    assert_contains(few.detail, "matches survive");
    free(job);
    close_answers(&x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_routine_passes_without_writing),
        cmocka_unit_test(the_integral_is_exact),
        cmocka_unit_test(wrong_stacks),
        cmocka_unit_test(wrong_candidates),
        cmocka_unit_test(wrong_stages),
        cmocka_unit_test(wrong_keypoints),
        cmocka_unit_test(wrong_descriptors),
        cmocka_unit_test(a_nan_is_reported_before_milder_faults),
        cmocka_unit_test(portable_accepts_another_order_and_rounding),
        cmocka_unit_test(portable_lets_any_features_survive_an_overflow),
        cmocka_unit_test(wrong_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
