/* connectivity_mask's reference and judge against masks worked out by hand. */
#include "harness/routines/connectivity/judge.h"

#include <math.h>

#include "tests/testing.h"

enum { PIXELS = 4 };

static void expect_mask(cvp_type type, void *square, double lo, double hi, const uint8_t wanted[PIXELS]) {
    uint8_t mask[PIXELS];
    cvp_connectivity_mask_args args = CVP_CONNECTIVITY_MASK_DEFAULTS;
    args.src = cvp_mat_view(square, 2, 2, 1, type, CVP_HOST);
    args.dst = cvp_mat_view(mask, 2, 2, 1, CVP_U8, CVP_HOST);
    args.lo[0] = lo, args.hi[0] = hi;
    assert_ok(cvp_ref_connectivity_mask(&args));
    assert_memory_equal(mask, wanted, PIXELS);
    finding f = {0};
    judge_connectivity(&args, &f);
    assert_false(f.wrong);
    mask[PIXELS - 1] ^= CVP_CONNECTED_DOWN;
    judge_connectivity(&args, &f);
    assert_contains(f.detail, "row 1, column 1");
}

TEST(lo_limits_a_pixel_below_its_neighbour) {
    expect_mask(CVP_U8, (uint8_t[]){10, 12, 11, 15}, 1, 3, (const uint8_t[]){2, 4, 1, 1});
}

TEST(s32_differences_do_not_wrap) {
    expect_mask(CVP_S32, (int32_t[]){INT32_MIN, INT32_MAX, INT32_MIN, 0}, 1, 1, (const uint8_t[]){2, 0, 1, 0});
}

TEST(f32_differences_are_rounded_and_nan_connects_to_nothing) {
    expect_mask(CVP_F32, (float[]){1, -0x1p-30F, NAN, NAN}, 0, 1, (const uint8_t[]){8, 0, 0, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lo_limits_a_pixel_below_its_neighbour),
                                       cmocka_unit_test(s32_differences_do_not_wrap),
                                       cmocka_unit_test(f32_differences_are_rounded_and_nan_connects_to_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
