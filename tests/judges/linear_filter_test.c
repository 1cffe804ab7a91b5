/* Borders and filters against answers worked out by hand, and the judge against answers that are just wrong. */
#include <math.h>

#include "cvparity/filter.h"
#include "harness/judges/border.h"
#include "harness/routines/filter/judge.h"
#include "ref_cpu/border.h"
#include "tests/testing.h"

static cvp_mat row_of(void *data, int64_t cols, cvp_type type) {
    return cvp_mat_view(data, 1, cols, 1, type, CVP_HOST);
}

static bool passes(const filter_trial *trial) {
    finding f = {0};
    judge_filter(trial, &f);
    return !f.wrong;
}

static filter_trial trial_of(cvp_mat src, cvp_mat got, int32_t width) {
    return (filter_trial){.src = src,
                          .got = got,
                          .width = width,
                          .height = 1,
                          .border_x = CVP_BORDER_REPLICATE,
                          .border_y = CVP_BORDER_REPLICATE};
}

TEST(borders_hold_at_any_distance) {
    /* Seven places on either side of "abc". */
    static const char *const wanted[] = {".......abc.......", "aaaaaaaabcccccccc", "aabccbaabccbaabcc",
                                         "bcbabcbabcbabcbab", "cabcabcabcabcabca"};
    for (cvp_border border = CVP_BORDER_CONSTANT; border <= CVP_BORDER_WRAP; border++) {
        for (int64_t at = -7; at < 10; at++) {
            assert_int_equal(".abc"[1 + border_source(at, 3, border)], wanted[border - 1][at + 7]);
            assert_int_equal(".abc"[1 + cvp_ref_border_index(at, 3, border)], wanted[border - 1][at + 7]);
        }
    }
}

TEST(a_mean_ties_to_even) {
    uint8_t src[] = {0, 1, 2, 7}, dst[4];
    cvp_box_filter_args args = CVP_BOX_FILTER_DEFAULTS;
    args.src = row_of(src, 4, CVP_U8), args.dst = row_of(dst, 4, CVP_U8);
    args.width = 2, args.height = 1, args.anchor_x = 0;
    assert_ok(cvp_ref_box_filter(&args));
    assert_memory_equal(dst, ((const uint8_t[]){0, 2, 4, 7}), sizeof dst);
    const filter_trial trial = trial_of(args.src, args.dst, 2);
    assert_true(passes(&trial));
    dst[2] = 5;
    assert_false(passes(&trial));
}

TEST(exact_sums_have_no_tolerance_and_rounded_ones_little) {
    float src[] = {1, 2, 4}, taps[] = {1, 10}, dst[3];
    cvp_filter2d_args args = CVP_FILTER2D_DEFAULTS;
    args.src = row_of(src, 3, CVP_F32), args.dst = row_of(dst, 3, CVP_F32), args.kernel = row_of(taps, 2, CVP_F32);
    args.anchor_x = 0;
    assert_ok(cvp_ref_filter2d(&args));
    assert_true(dst[0] == 21 && dst[1] == 42 && dst[2] == 44);
    filter_trial trial = trial_of(args.src, args.dst, 2);
    trial.kernel = args.kernel;
    assert_true(passes(&trial));
    dst[1] = nextafterf(42, 43);
    assert_false(passes(&trial));

    taps[0] = 0.1F;
    assert_ok(cvp_ref_filter2d(&args));
    dst[1] = nextafterf(dst[1], 0);
    assert_true(passes(&trial));
    dst[1] -= 0x1p-16F;
    assert_false(passes(&trial));
    dst[1] = NAN;
    assert_false(passes(&trial));
}

TEST(refusals_name_the_argument) {
    float src[2] = {0}, taps[32] = {0}, dst[2];
    cvp_sep_filter2d_args args = CVP_SEP_FILTER2D_DEFAULTS;
    args.src = row_of(src, 2, CVP_F32), args.dst = row_of(dst, 2, CVP_F32);
    args.kernel_x = row_of(taps, 3, CVP_F32), args.kernel_y = row_of(taps, 32, CVP_F32);
    assert_refused(cvp_ref_sep_filter2d(&args), "kernel_y: has a side of 32");
    args.kernel_y.cols = 31, args.anchor_x = 3;
    assert_refused(cvp_ref_sep_filter2d(&args), "anchor_x: is 3");
    args.anchor_x = 2, args.border_y = CVP_BORDER_UNSET;
    assert_refused(cvp_ref_sep_filter2d(&args), "border_y");
    args.border_y = CVP_BORDER_WRAP, args.dst = args.src;
    assert_refused(cvp_ref_sep_filter2d(&args), "dst: overlaps src");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(borders_hold_at_any_distance),
        cmocka_unit_test(a_mean_ties_to_even),
        cmocka_unit_test(exact_sums_have_no_tolerance_and_rounded_ones_little),
        cmocka_unit_test(refusals_name_the_argument),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
