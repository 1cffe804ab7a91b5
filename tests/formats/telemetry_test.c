/* The soak's log of the card's gauges, against a mock of NVML. */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/formats/csv.h"
#include "harness/results/telemetry.h"
#include "tests/testing.h"

typedef struct logged {
    telemetry telemetry;
    csv_table table;
    char *summary;
} logged;

/* Waits until the thread has added `seconds` rows of its own. */
static logged log_card(cvp_device_info card, int64_t seconds) {
    char folder[] = "/tmp/telemetry_XXXXXX";
    assert_non_null(mkdtemp(folder));
    char *path = format_text("%s/telemetry.csv", folder);
    logged result = {0};
    assert_ok(telemetry_start(&result.telemetry, folder, &card));
    for (int64_t rows = 1; rows <= seconds; usleep(20000)) {
        rows = csv_read_table(path, &result.table).code == CVP_OK ? result.table.rows : 0;
        csv_free_table(&result.table);
    }
    assert_ok(telemetry_stop(&result.telemetry));
    assert_ok(csv_read_table(path, &result.table));
    size_t size = 0;
    FILE *summary = text_stream(&result.summary, &size);
    telemetry_print(&result.telemetry, summary);
    fclose(summary);
    unlink(path);
    rmdir(folder);
    free(path);
    return result;
}

static void free_logged(logged *result) {
    csv_free_table(&result->table);
    free(result->summary);
}

static double new_ecc_errors(const telemetry *t) {
    return t->ranges[GAUGE_ECC_UNCORRECTED].most - t->ranges[GAUGE_ECC_UNCORRECTED].first;
}

TEST(readings_are_logged_and_summed_up) {
    logged result = log_card((cvp_device_info){.device_count = 1, .uuid = "GPU-known", .bus_id = "ffffffff"}, 1);
    assert_true(result.table.rows >= 3);
    static const char *const second_row[][2] = {{"sm_mhz", "1005"},
                                                {"memory_mhz", "2005"},
                                                {"temperature_c", "51"},
                                                {"power_w", ""},
                                                {"utilisation_percent", "97"},
                                                {"throttle_reasons", "power-cap hardware-thermal 0x1000"},
                                                {"ecc_corrected", "12"},
                                                {"ecc_uncorrected", "4"}};
    for (int32_t i = 0; i < CVP_COUNT(second_row); i++)
        assert_string_equal(csv_cell(&result.table, 1, second_row[i][0]), second_row[i][1]);
    assert_int_equal(new_ecc_errors(&result.telemetry), result.table.rows - 1);
    assert_contains(result.summary, "temperature             50 to 5");
    assert_contains(result.summary, "power                   not reported");
    assert_contains(result.summary, "new, after 3 earlier");
    free_logged(&result);
}

TEST(a_card_is_also_found_by_its_bus) {
    logged result = log_card((cvp_device_info){.device_count = 1, .uuid = "GPU-other", .bus_id = "0:1:0.0"}, 0);
    assert_string_equal(csv_cell(&result.table, 0, "temperature_c"), "50");
    free_logged(&result);
}

TEST(another_card_is_never_read_instead) {
    logged result = log_card((cvp_device_info){.device_count = 1, .uuid = "GPU-other", .bus_id = "ffffffff"}, 0);
    assert_string_equal(csv_cell(&result.table, 0, "temperature_c"), "");
    assert_int_equal(new_ecc_errors(&result.telemetry), 0);
    assert_contains(result.summary, "NVML knows no card GPU-other");
    free_logged(&result);
}

int main(void) {
    /* Once loaded, the mock answers to NVML's name. */
    if (!dlopen(MOCK_NVML, RTLD_NOW))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readings_are_logged_and_summed_up),
        cmocka_unit_test(a_card_is_also_found_by_its_bus),
        cmocka_unit_test(another_card_is_never_read_instead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
