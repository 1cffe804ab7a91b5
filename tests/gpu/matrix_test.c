/* The matrix routines on streams and in graphs. */
#include "cvparity/cvparity.h"
#include "tests/gpu/gpu_test.h"

enum { ROWS = 301, COLS = 203 };

static void a_blocking_transfer_waits_and_a_reserved_one_does_not_run(void **state) {
    cvp_owned host = {.allocator = cvp_pinned_allocator()}, device = {0};
    assert_ok(cvp_owned_create_host(&host, 1, 1, 1, CVP_S32));
    int32_t *value = host.view.data;
    *value = 42;
    cvp_upload_args up = CVP_UPLOAD_DEFAULTS;
    up.src = host.view, up.blocking = 1;
    assert_ok(cvp_owned_upload(*state, &up, &device));

    *value = 0;
    cvp_download_args down = CVP_DOWNLOAD_DEFAULTS;
    down.src = device.view, down.dst = host.view, down.blocking = 1;
    assert_ok(cvp_gpu_reserve(*state, "download", &down));
    assert_ok(cvp_gpu_synchronize(*state));
    assert_int_equal(*value, 0);
    stall(*state);
    assert_ok(cvp_gpu_download(*state, &down));
    assert_int_equal(*value, 42);
    assert_refused(cvp_gpu_upload(*state, &down), CVP_BAD_ARGUMENT, "src");
    cvp_owned_release(&host), cvp_owned_release(&device);
}

typedef struct pipeline {
    cvp_upload_args upload;
    cvp_set_to_args set_to;
    cvp_convert_to_args convert_to;
    cvp_sum_args sum;
    cvp_download_args download;
} pipeline;

static cvp_status enqueue(cvp_gpu_context *context, const pipeline *calls) {
    CVP_TRY(cvp_gpu_upload(context, &calls->upload));
    CVP_TRY(cvp_gpu_set_to(context, &calls->set_to));
    CVP_TRY(cvp_gpu_convert_to(context, &calls->convert_to));
    CVP_TRY(cvp_gpu_sum(context, &calls->sum));
    return cvp_gpu_download(context, &calls->download);
}

/* The top row is set to 7, and every value x becomes 2 x + 1. */
static void one_graph_sets_converts_and_sums(void **state) {
    cvp_owned input = {.allocator = cvp_pinned_allocator()}, output = {.allocator = cvp_pinned_allocator()};
    cvp_owned image = {0}, top = {0}, scaled = {0}, total = {0};
    assert_ok(cvp_owned_create_host(&input, ROWS, COLS, 1, CVP_U8));
    assert_ok(cvp_owned_create_host(&output, 1, 1, 1, CVP_F64));
    assert_ok(cvp_owned_create_device(*state, &image, ROWS, COLS, 1, CVP_U8));
    assert_ok(cvp_owned_create_device(*state, &scaled, ROWS, COLS, 1, CVP_F32));
    assert_ok(cvp_owned_create_device(*state, &total, 1, 1, 1, CVP_F64));
    assert_ok(cvp_owned_sub_view(&image, 0, 0, 1, COLS, &top));
    const pipeline calls = {
        .upload = {.size = sizeof calls.upload, .src = input.view, .dst = image.view},
        .set_to = {.size = sizeof calls.set_to, .dst = top.view, .value = {7}},
        .convert_to = {.size = sizeof calls.convert_to, .src = image.view, .dst = scaled.view, .alpha = 2, .beta = 1},
        .sum = {.size = sizeof calls.sum, .src = scaled.view, .sum = total.view},
        .download = {.size = sizeof calls.download, .src = total.view, .dst = output.view},
    };
    assert_ok(cvp_gpu_reserve(*state, "sum", &calls.sum));
    cudaStream_t stream = cvp_gpu_stream(*state);
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudaGraphExec_t graph = finish_capture(stream, enqueue(*state, &calls));

    uint8_t *pixels = input.view.data;
    for (int32_t round = 1; round <= 3; round++) {
        int64_t expected = 0;
        for (int32_t i = 0; i < ROWS * COLS; i++) {
            pixels[i] = (uint8_t)(i % (80 * round));
            expected += 2 * (i < COLS ? 7 : pixels[i]) + 1;
        }
        assert_cuda(cudaGraphLaunch(graph, stream));
        assert_ok(cvp_gpu_synchronize(*state));
        assert_true(*(const double *)output.view.data == (double)expected);
    }
    assert_cuda(cudaGraphExecDestroy(graph));
    cvp_owned *const all[] = {&input, &output, &image, &top, &scaled, &total};
    for (int32_t i = 0; i < CVP_COUNT(all); i++)
        cvp_owned_release(all[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_graph_sets_converts_and_sums),
        cmocka_unit_test(a_blocking_transfer_waits_and_a_reserved_one_does_not_run),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, open_context, close_context);
}
