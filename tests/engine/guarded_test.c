#include "tests/testing.h"

#include <math.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/guarded.h"
#include "harness/engine/calls/host_platform.h"

static int16_t values[3][5] = {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}, {11, 12, 13, 14, 15}};

/* A strip's parent is too wide to try each byte, so those far from every row and from the ends are sampled. */
static bool is_tried(const guarded *buffer, int64_t byte) {
    enum { NEAR = 16, STRIDE = 4099, MOST_TRIED_WHOLE = 1 << 14 };
    const int64_t pitch = buffer->view.pitch, column = llabs(byte - guarded_view_offset(buffer)) % pitch;
    const bool is_near = cvp_min(column, pitch - column) < NEAR || cvp_min(byte, buffer->whole.cols - byte) < NEAR;
    return buffer->whole.cols <= MOST_TRIED_WHOLE || is_near || byte % STRIDE == 0;
}

/* Flips each byte of the buffer in turn: only those inside an output's view may go unreported. */
static void flip_every_byte(operand_role role, layout shape) {
    cvp_platform *host = open_host_platform();
    const operand source = {.name = "x", .role = role, .mat = cvp_mat_view(values, 3, 5, 1, CVP_S16, CVP_HOST)};
    int16_t fetched[3][5];
    const cvp_mat result = cvp_mat_view(fetched, 3, 5, 1, CVP_S16, CVP_HOST);
    guarded buffer;
    assert_ok(guarded_open(&buffer, host, &source, 2, shape, false));
    /* It is the third operand. */
    assert_int_equal((uintptr_t)buffer.view.data % 4 != 0, shape == LAYOUT_ROI || shape == LAYOUT_ROI_THIRD);
    assert_int_equal(buffer.view.pitch == 10,
                     shape == LAYOUT_CONTIGUOUS || shape == LAYOUT_ROI_FIRST || shape == LAYOUT_ROI_SECOND);

    for (int64_t i = 0; i < buffer.whole.cols; i++) {
        if (!is_tried(&buffer, i))
            continue;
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
    for (layout shape = LAYOUT_CONTIGUOUS; shape < LAYOUT_COUNT; shape++)
        for (operand_role role = ROLE_INPUT; role <= ROLE_UPDATED; role++)
            flip_every_byte(role, shape);
}

static void assert_neighbours_change(int64_t cols) {
    cvp_platform *host = open_host_platform();
    operand source = {.name = "x", .role = ROLE_INPUT};
    assert_ok(host_matrix("x", shape_of(2, cols, 1, CVP_F32), &source.mat));
    memset(source.mat.data, 0, (size_t)cvp_span_bytes(&source.mat));
    guarded buffer;
    assert_ok(guarded_open(&buffer, host, &source, 0, LAYOUT_ROI, false));
    assert_ok(guarded_reset(&buffer));
    const float *first = buffer.view.data, *last = (const float *)cvp_row(&buffer.view, 1) + cols - 1;
    const float before = first[-1], after = last[1];

    assert_ok(guarded_choose_poison(&buffer, POISON_SECOND));
    assert_true(isnan(first[-1]) && isnan(last[1]) && *first == 0 && *last == 0);
    assert_int_equal(isnan(first[cols]) != 0, cols < 1000);
    finding f = {0};
    assert_ok(guarded_collect(&buffer, NULL, &f));
    assert_false(f.wrong);
    assert_ok(guarded_choose_poison(&buffer, POISON_FIRST));
    assert_true(first[-1] == before && last[1] == after);
    guarded_close(&buffer);
    free(source.mat.data);
    host->close(host);
}

TEST(the_second_poison_surrounds_floats_with_nan) {
    assert_neighbours_change(5);
    assert_neighbours_change(200001);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_stray_write_is_found_in_every_layout),
                                       cmocka_unit_test(the_second_poison_surrounds_floats_with_nan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
