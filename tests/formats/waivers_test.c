#include "harness/results/waivers.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/engine/cases/case.h"
#include "tests/testing.h"

static cvp_status read_row(const char *cells, waiver_list *list) {
    char path[] = "waivers-XXXXXX";
    const int32_t file = mkstemp(path);
    assert_true(file >= 0);
    dprintf(file, "case,backend,reason,device,first_driver,last_driver\nsum,gpu,known,%s\n", cells);
    close(file);
    const cvp_status status = waivers_read(path, list);
    unlink(path);
    return status;
}

static bool is_waived(const char *cells, cvp_device_info device) {
    waiver_list list = {0};
    test_case c;
    assert_int_equal(read_row(cells, &list).code, CVP_OK);
    assert_int_equal(case_parse("sum/rows=3/cols=5", &c).code, CVP_OK);
    const outcome fault = {.variant = "auto", .verdict = VERDICT_FAIL};
    const result_row row = {.c = &c, .backend = "gpu", .profile = "strict", .mode = "default", .outcome = &fault};
    const verdict found = waivers_apply(&list, &device, &row).verdict;
    waivers_free(&list);
    return found == VERDICT_WAIVED;
}

static const cvp_device_info card = {.name = "NVIDIA H100 80GB HBM3", .driver = "580.95.05", .uuid = "GPU-12ab"};

TEST(drivers_compare_by_their_numbers) {
    assert_true(is_waived(",,", card));
    assert_true(is_waived(",580,580", card));
    assert_true(is_waived(",580.95.05,580.95.5", card));
    assert_true(is_waived(",575.200,580.178", card));
    assert_true(is_waived(",580.95,580", card));
    assert_false(is_waived(",580.178,", card));
    assert_false(is_waived(",,580.95.04", card));
    assert_false(is_waived(",,99", card));
}

TEST(a_card_is_known_by_its_name_or_uuid) {
    assert_true(is_waived("*H100*,,", card));
    assert_true(is_waived("GPU-12ab,,", card));
    assert_false(is_waived("*H200*,,", card));
    assert_false(is_waived("*H100*,590,", card));
}

TEST(a_host_is_covered_only_by_a_waiver_for_all) {
    const cvp_device_info none = {0};
    assert_true(is_waived(",,", none));
    assert_false(is_waived(",,580", none));
    assert_false(is_waived("*H100*,,", none));
}

TEST(a_bad_range_is_refused) {
    static const char *const bad[] = {",580.x,", ",,580.", ",.5,", ",5..8,", ",590,580", ",,r580"};
    for (int32_t i = 0; i < CVP_COUNT(bad); i++) {
        waiver_list list = {0};
        assert_int_equal(read_row(bad[i], &list).code, CVP_BAD_ARGUMENT);
        waivers_free(&list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drivers_compare_by_their_numbers), cmocka_unit_test(a_card_is_known_by_its_name_or_uuid),
        cmocka_unit_test(a_host_is_covered_only_by_a_waiver_for_all), cmocka_unit_test(a_bad_range_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
