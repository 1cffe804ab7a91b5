/* The CUDA platform's copies and held stream. */
#include "core/base/platform.h"
#include "gpu/runtime/bounce.h"
#include "tests/gpu/gpu_test.h"

static int open_platform(void **state) {
    cvp_platform *platform = NULL;
    assert_ok(cvp_open_cuda_platform(0, CVP_MODE_DEFAULT, &platform));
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

/* Each direction is checked against a plain copy, since a round trip would hide a mistake that both make. */
static void assert_bounces(cvp_platform *platform, int64_t rows, int64_t cols, int64_t host_pitch, int64_t pitch) {
    cvp_mat host = cvp_mat_view(NULL, rows, cols, 1, CVP_U8, CVP_HOST), device = host;
    host.pitch = host_pitch, device.pitch = pitch, device.memory = CVP_DEVICE;
    const size_t bytes = (size_t)cvp_span_bytes(&host);
    uint8_t *sent = test_calloc(bytes, 1), *received = test_calloc(bytes, 1);
    for (size_t i = 0; i < bytes; i++)
        sent[i] = (int64_t)i % host_pitch < cols ? (uint8_t)(i % 251 + 1) : 0;
    assert_ok(platform->allocate(platform, cvp_span_bytes(&device), &device.data));

    host.data = sent;
    assert_ok(platform->copy(platform, &device, &host));
    host.data = received;
    assert_cuda(cvp_enqueue_copy(platform->stream, &host, &device));
    assert_ok(platform->wait(platform));
    assert_true(memcmp(received, sent, bytes) == 0);
    memset(received, 0, bytes);
    assert_ok(platform->copy(platform, &host, &device));
    assert_true(memcmp(received, sent, bytes) == 0);

    platform->release(platform, device.data, cvp_span_bytes(&device));
    test_free(sent);
    test_free(received);
}

static void large_pageable_copies_arrive_whole(void **state) {
    const int64_t long_row = CVP_BOUNCE_BYTES + 77;
    assert_bounces(*state, 5000, 1000, 1000, 1000);
    assert_bounces(*state, 3, long_row, long_row, long_row);
    assert_bounces(*state, 2, long_row, long_row + 3, long_row + 9);
    assert_bounces(*state, 40000, 1001, 1003, 1024);
}

static void host_memory_is_pinned_and_unpinned(void **state) {
    cvp_platform *platform = *state;
    enum { BYTES = 100000 };
    const cvp_mat host = cvp_mat_view(test_calloc(BYTES, 1), 1, BYTES, 1, CVP_U8, CVP_HOST);
    assert_true(cvp_is_pageable(&host));
    assert_ok(platform->pin(platform, host.data, BYTES));
    assert_false(cvp_is_pageable(&host));
    platform->unpin(platform, host.data);
    assert_true(cvp_is_pageable(&host));
    test_free(host.data);
}

static void a_wait_behind_the_hold_is_an_error_not_a_deadlock(void **state) {
    cvp_platform *platform = *state;
    cvp_sample sample = {0};
    assert_ok(platform->start_sample(platform, false, true, NULL));
    assert_cuda(cudaStreamSynchronize(platform->stream));
    assert_refused(platform->finish_sample(platform, NULL, &sample), CVP_DEVICE_ERROR, "synchronises");

    assert_ok(platform->start_sample(platform, true, true, NULL));
    assert_int_equal(cudaStreamQuery(platform->stream), cudaErrorNotReady);
    assert_ok(platform->finish_sample(platform, NULL, &sample));
    assert_true(sample.mhz > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_take_any_row_count_and_pitch),
        cmocka_unit_test(large_pageable_copies_arrive_whole),
        cmocka_unit_test(host_memory_is_pinned_and_unpinned),
        cmocka_unit_test(a_wait_behind_the_hold_is_an_error_not_a_deadlock),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, open_platform, close_platform);
}
