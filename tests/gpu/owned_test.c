/* Owned matrices on a device. */
#include "cvparity/owned.h"
#include "gpu/runtime/copy.h"
#include "tests/gpu/gpu_test.h"

enum { ROWS = 5, COLS = 7, VALUES = ROWS * COLS };

static void count_from(uint8_t first, uint8_t values[VALUES]) {
    for (int32_t i = 0; i < VALUES; i++)
        values[i] = (uint8_t)(first + i);
}

static void upload(cvp_gpu_context *context, uint8_t values[VALUES], cvp_owned *dst) {
    cvp_upload_args args = CVP_UPLOAD_DEFAULTS;
    args.src = cvp_mat_view(values, ROWS, COLS, 1, CVP_U8, CVP_HOST);
    assert_ok(cvp_owned_upload(context, &args, dst));
}

static void download(cvp_gpu_context *context, const cvp_owned *src, cvp_owned *dst) {
    cvp_download_args args = CVP_DOWNLOAD_DEFAULTS;
    args.src = src->view;
    assert_ok(cvp_owned_download(context, &args, dst));
}

static void assert_holds(cvp_gpu_context *context, const cvp_owned *matrix, const void *values, size_t bytes) {
    cvp_owned host = {0};
    download(context, matrix, &host);
    assert_int_equal(cvp_span_bytes(&host.view), bytes);
    assert_memory_equal(host.view.data, values, bytes);
    cvp_owned_release(&host);
}

static void a_sub_view_outlives_its_parent_and_its_context(void **state) {
    uint8_t values[VALUES];
    count_from(0, values);
    cvp_gpu_context *maker = NULL;
    cvp_owned parent = {0}, part = {0};
    assert_ok(cvp_gpu_create(0, &maker));
    upload(maker, values, &parent);
    assert_true(parent.view.pitch > COLS);
    assert_ok(cvp_owned_sub_view(&parent, 1, 2, 2, 2, &part));
    cvp_owned_release(&parent);
    cvp_gpu_destroy(maker);
    const uint8_t expected[] = {9, 10, 16, 17};
    assert_holds(*state, &part, expected, sizeof expected);
    cvp_owned_release(&part);
}

static void a_masked_copy_zeroes_only_a_new_destination(void **state) {
    uint8_t values[VALUES], selected[VALUES], expected[VALUES];
    count_from(1, values);
    for (int32_t i = 0; i < VALUES; i++)
        selected[i] = i % 3 == 0, expected[i] = selected[i] ? values[i] : 0;
    cvp_owned src = {0}, mask = {0}, dst = {0};
    upload(*state, values, &src);
    upload(*state, selected, &mask);
    cvp_copy_to_args args = CVP_COPY_TO_DEFAULTS;
    args.src = src.view, args.mask = mask.view;
    /* The new destination is likely to get this memory, so it is not zero by chance. */
    upload(*state, values, &dst);
    cvp_owned_release(&dst);
    assert_ok(cvp_owned_copy_to(*state, &args, &dst));
    assert_holds(*state, &dst, expected, VALUES);

    count_from(100, expected);
    upload(*state, expected, &dst);
    assert_ok(cvp_owned_copy_to(*state, &args, &dst));
    for (int32_t i = 0; i < VALUES; i += 3)
        expected[i] = values[i];
    assert_holds(*state, &dst, expected, VALUES);
    cvp_owned_release(&src), cvp_owned_release(&mask), cvp_owned_release(&dst);
}

static void a_matrix_converts_into_itself(void **state) {
    uint8_t values[VALUES];
    int32_t expected[VALUES];
    count_from(1, values);
    for (int32_t i = 0; i < VALUES; i++)
        expected[i] = 9 * values[i];
    cvp_owned matrix = {0};
    upload(*state, values, &matrix);
    cvp_convert_to_args args = CVP_CONVERT_TO_DEFAULTS;
    args.src = matrix.view, args.alpha = 3;
    stall(*state);
    assert_ok(cvp_owned_convert_to(*state, &args, CVP_S32, &matrix));
    args.src = matrix.view;
    assert_ok(cvp_owned_convert_to(*state, &args, CVP_S32, &matrix));
    assert_ptr_equal(matrix.view.data, args.src.data);
    assert_holds(*state, &matrix, expected, sizeof expected);
    cvp_owned_release(&matrix);
}

static void failures_change_nothing_and_the_next_call_works(void **state) {
    uint8_t values[VALUES];
    count_from(1, values);
    cvp_owned matrix = {0};
    upload(*state, values, &matrix);
    const cvp_owned before = matrix;
    const int64_t side = INT64_C(1) << 25;
    assert_refused(cvp_owned_create_device(*state, &matrix, side, side, 1, CVP_U8), CVP_OUT_OF_MEMORY, "device memory");
    assert_cuda(cudaPeekAtLastError());
    cvp_convert_to_args args = CVP_CONVERT_TO_DEFAULTS;
    args.src = matrix.view;
    assert_refused(cvp_owned_convert_to(*state, &args, CVP_S64, &matrix), CVP_BAD_ARGUMENT, "s64");
    assert_refused(cvp_owned_convert_to(NULL, &args, CVP_F32, &matrix), CVP_BAD_ARGUMENT, "context");

    assert_cuda(cudaStreamBeginCapture(cvp_gpu_stream(*state), cudaStreamCaptureModeGlobal));
    const cvp_status replaced = cvp_owned_convert_to(*state, &args, CVP_F32, &matrix);
    const cvp_status kept = cvp_owned_convert_to(*state, &args, CVP_U8, &matrix);
    assert_cuda(cudaGraphExecDestroy(finish_capture(cvp_gpu_stream(*state), kept)));
    assert_refused(replaced, CVP_BAD_ARGUMENT, "capture");

    args.dst = matrix.view;
    assert_refused(cvp_owned_convert_to(*state, &args, CVP_F32, &matrix), CVP_BAD_ARGUMENT, "args.dst");
    assert_memory_equal(&matrix, &before, sizeof before);
    assert_holds(*state, &matrix, values, VALUES);
    assert_ok(cvp_owned_create_device(*state, &matrix, 9, 1, 1, CVP_F32));
    assert_int_equal(matrix.view.pitch, sizeof(float));
    cvp_owned_release(&matrix);
}

/* A pool of one block, which notes whether the stream was idle when the block came back. */
typedef struct pool {
    void *block;
    cudaStream_t stream;
    bool lent, returned_idle;
} pool;

static cvp_status lend(void *state, int64_t bytes, void **data) {
    (void)bytes;
    pool *from = state;
    if (from->lent) /* a real failure, which leaves CUDA's error pending */
        return cvp_fail(CVP_OUT_OF_MEMORY, "%s", cudaGetErrorName(cudaMalloc(data, (size_t)1 << 50)));
    from->lent = true, *data = from->block;
    return cvp_ok();
}

static void take_back(void *state, void *data, int64_t bytes) {
    (void)data, (void)bytes;
    pool *to = state;
    to->lent = false, to->returned_idle = cudaStreamQuery(to->stream) == cudaSuccess;
}

static void a_pool_falls_back_and_gets_its_block_after_queued_work(void **state) {
    pool one = {.stream = cvp_gpu_stream(*state)};
    assert_cuda(cudaMalloc(&one.block, 1 << 16));
    const cvp_allocator allocator = {
        .size = sizeof allocator, .memory = CVP_DEVICE, .state = &one, .allocate = lend, .release = take_back};
    cvp_owned first = {.allocator = &allocator}, second = {.allocator = &allocator};
    uint8_t values[VALUES];
    count_from(1, values);
    upload(*state, values, &first);
    upload(*state, values, &second);
    assert_ptr_equal(first.view.data, one.block);
    assert_ptr_not_equal(second.view.data, one.block);
    assert_holds(*state, &second, values, VALUES);
    stall(*state);
    cvp_owned_release(&first);
    assert_true(one.returned_idle);
    cvp_owned_release(&second);
    assert_cuda(cudaFree(one.block));
}

static void releasing_waits_for_queued_transfers(void **state) {
    uint8_t values[VALUES];
    count_from(1, values);
    cvp_owned device = {0}, pinned = {.allocator = cvp_pinned_allocator()};
    upload(*state, values, &device);
    assert_ok(cvp_owned_create_host(&pinned, ROWS, COLS, 1, CVP_U8));
    assert_false(cvp_is_pageable(&pinned.view));
    memset(pinned.view.data, 0, VALUES);
    stall(*state);
    download(*state, &device, &pinned);
    cvp_owned_release(&device);
    assert_memory_equal(pinned.view.data, values, VALUES);

    assert_ok(cvp_owned_create_device(*state, &device, ROWS, COLS, 1, CVP_U8));
    count_from(50, values);
    count_from(50, pinned.view.data);
    stall(*state);
    upload(*state, pinned.view.data, &device);
    cvp_owned_release(&pinned);
    assert_cuda(cudaStreamQuery(cvp_gpu_stream(*state)));
    assert_holds(*state, &device, values, VALUES);
    cvp_owned_release(&device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sub_view_outlives_its_parent_and_its_context),
        cmocka_unit_test(a_masked_copy_zeroes_only_a_new_destination),
        cmocka_unit_test(a_matrix_converts_into_itself),
        cmocka_unit_test(failures_change_nothing_and_the_next_call_works),
        cmocka_unit_test(a_pool_falls_back_and_gets_its_block_after_queued_work),
        cmocka_unit_test(releasing_waits_for_queued_transfers),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, open_context, close_context);
}
