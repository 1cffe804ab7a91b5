/* The `late` drill, on a pretended device. */
#include "tests/engine/pretended_device.h"

static outcome try_case(const char *id, runner run) {
    return try_on_device(id, (cvp_backend_routine){.run = run}, (run_plan){0});
}

TEST(work_out_of_order_fails_the_drill_and_nothing_else) {
    const char *const drilled[] = {"copy_to/rows=5/cols=9/drill=late",
                                   "copy_to/rows=5/cols=9/mask=random/layout=roi/drill=late"};
    for (int32_t i = 0; i < CVP_COUNT(drilled); i++) {
        assert_int_equal(try_case(drilled[i], run_in_order).verdict, VERDICT_PASS);
        const outcome early = try_case(drilled[i], run_at_once), late = try_case(drilled[i], run_unjoined);
        assert_true(early.verdict == VERDICT_FAIL && late.verdict == VERDICT_FAIL);
        assert_contains(early.finding.detail, "drill late, with the inputs written just before");
        assert_contains(late.finding.detail, "drill late, with the inputs written just before");
    }
    assert_int_equal(try_case("copy_to/rows=5/cols=9", run_at_once).verdict, VERDICT_PASS);
    assert_int_equal(try_case("copy_to/rows=5/cols=9", run_unjoined).verdict, VERDICT_PASS);
}

TEST(nothing_passes_the_drill_where_launches_block) {
    device.serialises = true;
    const outcome result = try_case("copy_to/rows=5/cols=9/drill=late", run_in_order);
    device.serialises = false;
    assert_int_equal(result.verdict, VERDICT_UNSUPPORTED);
    assert_contains(result.finding.detail, "launches are serialised");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(work_out_of_order_fails_the_drill_and_nothing_else),
                                       cmocka_unit_test(nothing_passes_the_drill_where_launches_block)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
