/* A large match needs little scratch memory, and makes its choices on the device. */
#include "tests/judges/match_fixture.h"

/* Second, since its assert_ok is a macro. */
#include "tests/gpu/gpu_test.h"

static cvp_mat device_matrix(int64_t rows, int64_t cols, cvp_type type) {
    cvp_mat mat = cvp_mat_view(NULL, rows, cols, 1, type, CVP_DEVICE);
    assert_cuda(cudaMalloc(&mat.data, (size_t)cvp_span_bytes(&mat)));
    return mat;
}

static cvp_knn_args device_knn(int64_t queries, int64_t train_rows) {
    return (cvp_knn_args){.size = sizeof(cvp_knn_args),
                          .norm = CVP_NORM_L2,
                          .k = 2,
                          .query = device_matrix(queries, 128, CVP_F32),
                          .train = device_matrix(train_rows, 128, CVP_F32),
                          .index = device_matrix(queries, 2, CVP_S32),
                          .distance = device_matrix(queries, 2, CVP_F32)};
}

static void free_knn(const cvp_knn_args *args) {
    void *const buffers[] = {args->query.data, args->train.data, args->index.data, args->distance.data};
    for (int32_t i = 0; i < CVP_COUNT(buffers); i++)
        assert_cuda(cudaFree(buffers[i]));
}

static void scratch_does_not_grow_with_the_pairs(void **state) {
    const cvp_knn_args args = device_knn(100000, 1000000);
    assert_ok(cvp_gpu_reserve(*state, "knn", &args));
    assert_in_range(cvp_gpu_scratch_bytes(*state), 0, 2000000000 - 1);
    free_knn(&args);
}

static void copy(cudaStream_t stream, cvp_mat to, cvp_mat from) {
    assert_cuda(cudaMemcpyAsync(to.data, from.data, (size_t)cvp_span_bytes(&to), cudaMemcpyDefault, stream));
}

static void upload(cudaStream_t stream, const cvp_knn_args *args, const fixture *x) {
    copy(stream, args->query, input(x, "query"));
    copy(stream, args->train, input(x, "train"));
    assert_cuda(cudaMemsetAsync(args->index.data, 0xa5, (size_t)cvp_span_bytes(&args->index), stream));
    assert_cuda(cudaMemsetAsync(args->distance.data, 0xa5, (size_t)cvp_span_bytes(&args->distance), stream));
}

/* Equal rows defeat any filter. The way back shows that they leave nothing behind in the scratch memory. */
static void a_graph_replays_on_data_of_another_kind(void **state) {
    cvp_gpu_context *context = *state;
    cudaStream_t stream = cvp_gpu_stream(context);
    fixture data[] = {open_id("knn/nq=4096/nt=4096"), open_id("knn/nq=4096/nt=4096/fill=equal")};
    const cvp_knn_args args = device_knn(4096, 4096);
    upload(stream, &args, &data[0]);
    assert_ok(cvp_gpu_reserve(context, "knn", &args));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudaGraphExec_t graph = finish_capture(stream, cvp_gpu_knn(context, &args));
    for (int32_t replay = 0; replay < 3; replay++) {
        const fixture *x = &data[replay % 2];
        upload(stream, &args, x);
        assert_cuda(cudaGraphLaunch(graph, stream));
        copy(stream, x->out.index, args.index);
        copy(stream, x->out.distance, args.distance);
        assert_ok(cvp_gpu_synchronize(context));
        assert_passes(x);
    }
    assert_cuda(cudaGraphExecDestroy(graph));
    free_knn(&args);
    close_case(&data[0]);
    close_case(&data[1]);
}

int main(void) {
    if (device_is_absent())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(scratch_does_not_grow_with_the_pairs, open_context, close_context),
        cmocka_unit_test_setup_teardown(a_graph_replays_on_data_of_another_kind, open_context, close_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
