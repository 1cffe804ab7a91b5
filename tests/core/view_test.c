#include "tests/testing.h"

#include <math.h>

#include "core/base/types.h"
#include "core/contracts/validate.h"
#include "harness/base/random.h"

static uint8_t arena[512];

static cvp_mat random_view(uint64_t key) {
    cvp_mat view = cvp_mat_view(arena + random_below(key, 0, 60), random_below(key, 1, 6), random_below(key, 2, 7), 1,
                                CVP_U8, CVP_HOST);
    view.pitch = random_below(key, 3, 2) ? 12 : view.cols + random_below(key, 4, 20);
    return view;
}

TEST(overlap_agrees_with_painting_every_byte) {
    int overlapping = 0;
    for (uint64_t round = 0; round < 50000; round++) {
        const cvp_mat a = random_view(random_bits(1, round)), b = random_view(random_bits(2, round));
        memset(arena, 0, sizeof arena);
        for (int64_t row = 0; row < a.rows; row++)
            memset(cvp_row(&a, row), 1, a.cols);
        bool shared = false;
        for (int64_t row = 0; row < b.rows; row++)
            shared |= memchr(cvp_row(&b, row), 1, b.cols) != NULL;
        assert_int_equal(cvp_overlap(&a, &b), shared);
        overlapping += shared;
    }
    assert_in_range(overlapping, 2000, 48000);
}

TEST(stores_round_half_to_even_and_saturate) {
    const double values[] = {0.5, 1.5, 2.5, -0.5, 254.5, 255.5, -1, 1e300, NAN, -INFINITY};
    const uint8_t wanted[] = {0, 2, 2, 0, 254, 255, 0, 255, 0, 0};
    uint8_t stored[10];
    cvp_traits_of(CVP_U8)->store(values, 10, stored);
    assert_memory_equal(stored, wanted, sizeof wanted);
}

TEST(an_argument_struct_of_another_size_is_refused) {
    uint32_t given[4] = {12, 7, 5, 0}, loaded[3] = {0};
    assert_ok(cvp_load_args(loaded, sizeof loaded, given));
    assert_memory_equal(loaded, given, sizeof loaded);
    const uint32_t other_sizes[] = {0, 8, 16};
    for (int32_t i = 0; i < CVP_COUNT(other_sizes); i++) {
        given[0] = other_sizes[i];
        assert_refused(cvp_load_args(loaded, sizeof loaded, given), "rebuild");
    }
}

TEST(a_long_message_keeps_its_cause) {
    assert_refused(cvp_fail(CVP_BAD_ARGUMENT, "cannot read %3000s: the cause", "x"), "x: the cause");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(overlap_agrees_with_painting_every_byte),
                                       cmocka_unit_test(stores_round_half_to_even_and_saturate),
                                       cmocka_unit_test(an_argument_struct_of_another_size_is_refused),
                                       cmocka_unit_test(a_long_message_keeps_its_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
