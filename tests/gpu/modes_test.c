/* What the CUDA platform does differently in each mode that needs no process of its own. */
#include "core/base/platform.h"
#include "tests/gpu/gpu_test.h"

enum { BYTES = 100003, FOUND_OFFSET = 2 << 17, SECOND_OFFSET = 1 << 17, ALL_BYTES = FOUND_OFFSET + 64 };

typedef struct bench {
    cvp_platform *platform;
    uint8_t *data;
} bench;

static bench open_bench(cvp_mode mode) {
    bench b = {0};
    assert_ok(cvp_open_cuda_platform(0, mode, &b.platform));
    assert_ok(b.platform->allocate(b.platform, ALL_BYTES, (void **)&b.data));
    return b;
}

static void close_bench(const bench *b) {
    b->platform->release(b->platform, b->data, ALL_BYTES);
    assert_ok(b->platform->wait(b->platform));
    b->platform->close(b->platform);
}

static void move(const bench *b, void *host, int64_t offset, int64_t bytes, cvp_memory to) {
    const cvp_mat here = cvp_mat_view(host, 1, bytes, 1, CVP_U8, CVP_HOST);
    const cvp_mat there = cvp_mat_view(b->data + offset, 1, bytes, 1, CVP_U8, CVP_DEVICE);
    assert_ok(b->platform->copy(b->platform, to == CVP_HOST ? &here : &there, to == CVP_HOST ? &there : &here));
}

static void assert_copies_and_compares(const bench *b, int64_t shift) {
    static uint8_t sent[ALL_BYTES], received[BYTES + 1], changed;
    for (int64_t i = 0; i < SECOND_OFFSET; i++)
        sent[i] = (uint8_t)(i % 251 + 1);
    cvp_platform *platform = b->platform;
    uint8_t *second = b->data + SECOND_OFFSET + shift;
    cvp_difference found[2], *on_device = (cvp_difference *)(b->data + FOUND_OFFSET);
    move(b, sent, 0, ALL_BYTES, CVP_DEVICE);
    assert_ok(platform->delay(platform, 2000));
    assert_ok(platform->enqueue_copy(platform, second, b->data, BYTES));
    move(b, received, SECOND_OFFSET + shift, BYTES + 1, CVP_HOST);
    assert_memory_equal(received, sent, BYTES);
    assert_int_equal(received[BYTES], 0);

    assert_ok(platform->enqueue_compare(platform, second, b->data, BYTES, &on_device[0]));
    changed = sent[BYTES - 1] ^ 0x20;
    move(b, &changed, 7, 1, CVP_DEVICE);
    move(b, &changed, BYTES - 1, 1, CVP_DEVICE);
    assert_ok(platform->enqueue_compare(platform, second, b->data, BYTES, &on_device[1]));
    move(b, found, FOUND_OFFSET, sizeof found, CVP_HOST);
    assert_true(found[0].bytes == 0 && found[0].last == 0);
    assert_int_equal(found[1].bytes, 2);
    assert_int_equal(found[1].last, (BYTES - 1) << 8 | 0x20);
}

static void every_stream_and_memory_keeps_work_in_order(void **state) {
    (void)state;
    static const cvp_mode modes[] = {CVP_MODE_DEFAULT, CVP_MODE_DEFAULT_STREAM, CVP_MODE_PER_THREAD_STREAM,
                                     CVP_MODE_PINNED,  CVP_MODE_PAGEABLE,       CVP_MODE_STREAM_ORDERED};
    for (int32_t i = 0; i < CVP_COUNT(modes); i++) {
        print_message("mode %d\n", modes[i]);
        const bench b = open_bench(modes[i]);
        assert_int_equal(b.platform->stream == cudaStreamLegacy, modes[i] == CVP_MODE_DEFAULT_STREAM);
        assert_int_equal(b.platform->stream == cudaStreamPerThread, modes[i] == CVP_MODE_PER_THREAD_STREAM);
        struct cudaPointerAttributes attributes;
        assert_cuda(cudaPointerGetAttributes(&attributes, b.data));
        assert_int_equal(attributes.type, modes[i] == CVP_MODE_PINNED ? cudaMemoryTypeHost : cudaMemoryTypeDevice);
        assert_copies_and_compares(&b, 0);
        assert_copies_and_compares(&b, 3);
        close_bench(&b);
    }
}

static cvp_status copy_first_byte(const void *context) {
    const bench *b = context;
    return b->platform->enqueue_copy(b->platform, b->data + 1, b->data, 1);
}

static cvp_status refuse(const void *context) {
    (void)context;
    return cvp_fail(CVP_BAD_ARGUMENT, "not this");
}

static cvp_status wait_for_stream(const void *context) {
    return cvp_cuda_status(cudaStreamSynchronize(((const bench *)context)->platform->stream), "waiting");
}

static cvp_status allocate(const void *context) {
    (void)context;
    void *data = NULL;
    return cvp_cuda_status(cudaMalloc(&data, 1), "allocating");
}

static void a_capture_that_fails_leaves_the_stream_usable(void **state) {
    (void)state;
    const bench b = open_bench(CVP_MODE_GRAPH);
    cvp_platform *platform = b.platform;
    void *graph = NULL;
    assert_refused(platform->capture(platform, refuse, &b, &graph), CVP_BAD_ARGUMENT, "not this");
    assert_refused(platform->capture(platform, wait_for_stream, &b, &graph), CVP_IO_ERROR, "cannot be captured");
    assert_refused(platform->capture(platform, allocate, &b, &graph), CVP_IO_ERROR, "cannot be captured");
    assert_null(graph);

    assert_ok(platform->capture(platform, copy_first_byte, &b, &graph));
    for (uint8_t value = 1; value <= 2; value++) {
        uint8_t copied = 0;
        move(&b, &value, 0, 1, CVP_DEVICE);
        assert_ok(platform->launch_graph(platform, graph));
        move(&b, &copied, 1, 1, CVP_HOST);
        assert_int_equal(copied, value);
    }
    platform->free_graph(platform, graph);
    close_bench(&b);
}

static void a_way_of_loading_that_is_not_in_effect_is_refused(void **state) {
    (void)state;
    int32_t opened = 0;
    for (cvp_mode mode = CVP_MODE_LAZY; mode <= CVP_MODE_EAGER; mode++) {
        cvp_platform *platform = NULL;
        const cvp_status status = cvp_open_cuda_platform(0, mode, &platform);
        opened += platform != NULL;
        if (platform)
            platform->close(platform);
        else
            assert_refused(status, CVP_UNSUPPORTED, "loads modules");
    }
    assert_int_equal(opened, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stream_and_memory_keeps_work_in_order),
        cmocka_unit_test(a_capture_that_fails_leaves_the_stream_usable),
        cmocka_unit_test(a_way_of_loading_that_is_not_in_effect_is_refused),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
