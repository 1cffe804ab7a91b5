#include "tests/testing.h"

#include "harness/engine/guarded.h"
#include "harness/engine/host_platform.h"

static int16_t values[3][5] = {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}, {11, 12, 13, 14, 15}};

/* Flips each byte of the buffer in turn: only those inside an output's view may go unreported. */
static void flip_every_byte(operand_role role, layout shape) {
    cvp_platform *host = open_host_platform();
    const operand source = {.name = "x", .role = role, .mat = cvp_mat_view(values, 3, 5, 1, CVP_S16, CVP_HOST)};
    int16_t fetched[3][5];
    const cvp_mat result = cvp_mat_view(fetched, 3, 5, 1, CVP_S16, CVP_HOST);
    guarded buffer;
    assert_ok(guarded_open(&buffer, host, &source, 2, shape, false));
    assert_int_equal((uintptr_t)buffer.view.data % 4 != 0, shape == LAYOUT_ROI);
    assert_int_equal(buffer.view.pitch > 10, shape != LAYOUT_CONTIGUOUS);

    for (int64_t i = 0; i < buffer.whole.cols; i++) {
        assert_ok(guarded_reset(&buffer));
        uint8_t *byte = (uint8_t *)buffer.whole.data + i;
        *byte ^= 1;
        const int64_t at = byte - (uint8_t *)buffer.view.data;
        const bool inside = at >= 0 && at < cvp_span_bytes(&buffer.view) && at % buffer.view.pitch < 10;
        finding f = {0};
        assert_ok(guarded_collect(&buffer, &result, &f));
        assert_int_equal(f.wrong, role == ROLE_INPUT || !inside);
        if (role == ROLE_UPDATED)
            assert_int_equal(memcmp(fetched, values, sizeof values) != 0, inside);
    }
    guarded_close(&buffer);
    host->close(host);
}

TEST(every_stray_write_is_found_in_every_layout) {
    for (layout shape = LAYOUT_CONTIGUOUS; shape <= LAYOUT_ROI; shape++)
        for (operand_role role = ROLE_INPUT; role <= ROLE_UPDATED; role++)
            flip_every_byte(role, shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_stray_write_is_found_in_every_layout)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
