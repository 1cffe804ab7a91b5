/* remap's reference and judge against values worked out by hand. */
#include "harness/routines/remap/judge.h"

#include <math.h>

#include "tests/testing.h"

/* One sample of a row of five pixels. */
typedef struct probe {
    float row[5], x, y, result;
    cvp_remap_args args;
} probe;

static void aim(probe *p, cvp_interpolation interpolation, cvp_border border, float x) {
    *p = (probe){{32, 64, 160, 96, 128}, x, 0, 0, CVP_REMAP_DEFAULTS};
    p->args.src = cvp_mat_view(p->row, 1, CVP_COUNT(p->row), 1, CVP_F32, CVP_HOST);
    p->args.map_x = cvp_mat_view(&p->x, 1, 1, 1, CVP_F32, CVP_HOST);
    p->args.map_y = cvp_mat_view(&p->y, 1, 1, 1, CVP_F32, CVP_HOST);
    p->args.dst = cvp_mat_view(&p->result, 1, 1, 1, CVP_F32, CVP_HOST);
    p->args.interpolation = interpolation, p->args.border = border, p->args.border_value[0] = 7;
}

static bool passes(probe *p, float result, profile rules) {
    finding f = {0};
    p->result = result;
    judge_remap(&p->args, rules, &f);
    return !f.wrong;
}

static void expect_exactly(cvp_interpolation interpolation, cvp_border border, float x, float wanted) {
    probe p;
    aim(&p, interpolation, border, x);
    assert_ok(cvp_ref_remap(&p.args));
    assert_memory_equal(&p.result, &wanted, sizeof wanted);
    assert_true(passes(&p, wanted, PROFILE_STRICT));
    assert_false(passes(&p, nextafterf(wanted, 0), PROFILE_STRICT));
    assert_false(passes(&p, NAN, PROFILE_STRICT));
}

TEST(halves_are_exact) {
    expect_exactly(CVP_INTERPOLATION_NEAREST, CVP_BORDER_CONSTANT, 1.5F, 160);
    expect_exactly(CVP_INTERPOLATION_NEAREST, CVP_BORDER_CONSTANT, 2.5F, 160);
    expect_exactly(CVP_INTERPOLATION_LINEAR, CVP_BORDER_CONSTANT, -0.5F, 19.5F);
    expect_exactly(CVP_INTERPOLATION_CUBIC, CVP_BORDER_CONSTANT, 1.5F, -3 + 38 + 95 - 9);
}

/* 2^101 is 2 more than a multiple of 10, and a multiple of 8. */
TEST(far_positions_follow_the_border) {
    expect_exactly(CVP_INTERPOLATION_CUBIC, CVP_BORDER_WRAP, 0x1p101F, 160);
    expect_exactly(CVP_INTERPOLATION_CUBIC, CVP_BORDER_WRAP, -0x1p101F, 96);
    expect_exactly(CVP_INTERPOLATION_LINEAR, CVP_BORDER_REFLECT, -0x1p101F, 64);
    expect_exactly(CVP_INTERPOLATION_LINEAR, CVP_BORDER_REFLECT101, 0x1p101F, 32);
    expect_exactly(CVP_INTERPOLATION_LINEAR, CVP_BORDER_REPLICATE, INFINITY, 128);
    expect_exactly(CVP_INTERPOLATION_LINEAR, CVP_BORDER_WRAP, INFINITY, 7);
    expect_exactly(CVP_INTERPOLATION_LINEAR, CVP_BORDER_REPLICATE, NAN, 7);
}

TEST(the_bound_is_nine_roundings_of_the_largest_tap) {
    probe p;
    aim(&p, CVP_INTERPOLATION_LINEAR, CVP_BORDER_REPLICATE, 0x1p-12F);
    const float truth = 32 + 0x1p-7F, rounding = 64 * 0x1p-24F;
    assert_true(passes(&p, truth + 9 * rounding, PROFILE_STRICT));
    assert_false(passes(&p, truth + 10 * rounding, PROFILE_STRICT));
}

TEST(only_portable_accepts_a_position_rounded_to_a_32nd) {
    probe p;
    aim(&p, CVP_INTERPOLATION_LINEAR, CVP_BORDER_REPLICATE, 0.1F);
    assert_false(passes(&p, 35, PROFILE_STRICT));
    assert_true(passes(&p, 35, PROFILE_PORTABLE));
    assert_false(passes(&p, 35.1F, PROFILE_PORTABLE));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(halves_are_exact),
                                       cmocka_unit_test(far_positions_follow_the_border),
                                       cmocka_unit_test(the_bound_is_nine_roundings_of_the_largest_tap),
                                       cmocka_unit_test(only_portable_accepts_a_position_rounded_to_a_32nd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
