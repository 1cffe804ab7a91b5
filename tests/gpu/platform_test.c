/* The CUDA platform's copies and held stream. */
#include "core/platform.h"
#include "tests/gpu/gpu_test.h"

static int open_platform(void **state) {
    cvp_platform *platform = NULL;
    assert_ok(cvp_open_cuda_platform(0, &platform));
    *state = platform;
    return 0;
}

static int close_platform(void **state) {
    cvp_platform *platform = *state;
    platform->close(platform);
    return 0;
}

static void assert_round_trip(cvp_platform *platform, int64_t rows, int64_t cols, int64_t pitch) {
    const size_t bytes = (size_t)(rows * cols);
    uint8_t *sent = test_malloc(bytes), *received = test_calloc(bytes, 1);
    for (size_t i = 0; i < bytes; i++)
        sent[i] = (uint8_t)(i % 251 + 1);
    const cvp_mat from = cvp_mat_view(sent, rows, cols, 1, CVP_U8, CVP_HOST);
    const cvp_mat to = cvp_mat_view(received, rows, cols, 1, CVP_U8, CVP_HOST);
    cvp_mat device = cvp_mat_view(NULL, rows, cols, 1, CVP_U8, CVP_DEVICE);
    device.pitch = pitch;

    assert_ok(platform->allocate(platform, cvp_span_bytes(&device), &device.data));
    assert_ok(platform->copy(platform, &device, &from));
    assert_ok(platform->copy(platform, &to, &device));
    assert_memory_equal(received, sent, bytes);
    platform->release(platform, device.data, cvp_span_bytes(&device));
    test_free(sent);
    test_free(received);
}

static void copies_take_any_row_count_and_pitch(void **state) {
    assert_round_trip(*state, 0, 5, 5);
    assert_round_trip(*state, 9, 5, 5);
    assert_round_trip(*state, 1, 5, 11);
    assert_round_trip(*state, 2 * 65535 + 1, 3, 7);
    assert_round_trip(*state, 2, 5, (int64_t)INT32_MAX + 4);
}

static void a_wait_behind_the_hold_is_an_error_not_a_deadlock(void **state) {
    cvp_platform *platform = *state;
    cvp_sample sample = {0};
    assert_ok(platform->start_sample(platform, false, true));
    assert_cuda(cudaStreamSynchronize(platform->stream));
    assert_refused(platform->finish_sample(platform, &sample), CVP_DEVICE_ERROR, "synchronises");

    assert_ok(platform->start_sample(platform, true, true));
    assert_int_equal(cudaStreamQuery(platform->stream), cudaErrorNotReady);
    assert_ok(platform->finish_sample(platform, &sample));
    assert_true(sample.mhz > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_take_any_row_count_and_pitch),
        cmocka_unit_test(a_wait_behind_the_hold_is_an_error_not_a_deadlock),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, open_platform, close_platform);
}
