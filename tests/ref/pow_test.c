#include "tests/testing.h"

#include "cvparity/cvparity.h"

/* glibc's pow gives NaN here. */
TEST(a_signalling_nan_to_the_power_of_zero_is_one) {
    uint64_t bits[] = {UINT64_C(0x7ff0000000000001), UINT64_C(0xfff4000000000000)};
    double powers[2] = {0};
    cvp_pow_args args = CVP_POW_DEFAULTS;
    args.src = cvp_mat_view(bits, 1, 2, 1, CVP_F64, CVP_HOST);
    args.dst = cvp_mat_view(powers, 1, 2, 1, CVP_F64, CVP_HOST);
    args.power = 0;
    assert_ok(cvp_ref_pow(&args));
    assert_true(powers[0] == 1 && powers[1] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_signalling_nan_to_the_power_of_zero_is_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
