/* The promises of cvparity/gpu.h that a comparison of outputs does not reach. */
#include <pthread.h>

#include "tests/gpu/gpu_test.h"
#include "tests/gpu/knn_job.h"

enum { FEW_QUERIES = 5, MANY_QUERIES = 300, THREAD_ROUNDS = 20 };

/* Far beyond any device, so that running out of memory disturbs no other user of it. */
static const int64_t impossible_bytes = INT64_C(1) << 50;

typedef struct fixture {
    cvp_gpu_context *context;
    cudaStream_t stream;
    knn_job small, large;
} fixture;

static int set_up(void **state) {
    fixture *f = *state = test_calloc(1, sizeof *f);
    assert_ok(cvp_gpu_create(0, &f->context));
    f->stream = cvp_gpu_stream(f->context);
    assert_ok(knn_job_create(&f->small, FEW_QUERIES, 1));
    assert_ok(knn_job_create(&f->large, MANY_QUERIES, 2));
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    cvp_gpu_destroy(f->context);
    knn_job_free(&f->small);
    knn_job_free(&f->large);
    test_free(f);
    return 0;
}

static void assert_solves(cvp_gpu_context *context, knn_job *job, uint32_t seed) {
    assert_ok(knn_job_refill(job, seed));
    assert_ok(cvp_gpu_knn(context, &job->device));
    assert_true(knn_job_is_solved(job, cvp_gpu_stream(context)));
}

/* In the global mode, an allocation or a wait that the library does not guard breaks the capture. */
static cudaGraphExec_t capture(const fixture *f, const knn_job *first, const knn_job *second) {
    assert_cuda(cudaStreamBeginCapture(f->stream, cudaStreamCaptureModeGlobal));
    cvp_status status = cvp_gpu_knn(f->context, &first->device);
    if (second && status.code == CVP_OK)
        status = cvp_gpu_knn(f->context, &second->device);
    return finish_capture(f->stream, status);
}

static void assert_replays(const fixture *f, cudaGraphExec_t graph, knn_job *job, uint32_t seed) {
    assert_ok(knn_job_refill(job, seed));
    assert_cuda(cudaGraphLaunch(graph, f->stream));
    assert_true(knn_job_is_solved(job, f->stream));
}

static int64_t scratch_for(const knn_job *job) {
    cvp_gpu_context *context = NULL;
    assert_ok(cvp_gpu_create(0, &context));
    assert_ok(cvp_gpu_reserve(context, "knn", &job->device));
    const int64_t bytes = cvp_gpu_scratch_bytes(context);
    cvp_gpu_destroy(context);
    assert_true(bytes > 0);
    return bytes;
}

static void reserve_allocates_all_and_runs_nothing(void **state) {
    fixture *f = *state;
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), 0);
    assert_ok(cvp_gpu_reserve(f->context, "knn", &f->large.device));
    assert_false(knn_job_is_solved(&f->large, f->stream));
    const int64_t reserved = cvp_gpu_scratch_bytes(f->context);
    assert_true(reserved > 0);
    assert_solves(f->context, &f->large, 3);
    assert_solves(f->context, &f->small, 4);
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), reserved);
}

static void growth_frees_the_old_scratch(void **state) {
    fixture *f = *state;
    assert_true(scratch_for(&f->small) < scratch_for(&f->large));
    assert_ok(cvp_gpu_knn(f->context, &f->small.device));
    assert_ok(cvp_gpu_knn(f->context, &f->large.device));
    assert_true(knn_job_is_solved(&f->small, f->stream));
    assert_true(knn_job_is_solved(&f->large, f->stream));
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), scratch_for(&f->large));
}

static void a_reserved_call_is_captured_and_replayed(void **state) {
    fixture *f = *state;
    assert_ok(cvp_gpu_reserve(f->context, "knn", &f->large.device));
    cudaGraphExec_t graph = capture(f, &f->large, NULL);
    assert_false(knn_job_is_solved(&f->large, f->stream));
    assert_replays(f, graph, &f->large, 3);
    assert_replays(f, graph, &f->large, 4);
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), scratch_for(&f->large));
    assert_cuda(cudaGraphExecDestroy(graph));
}

static void scratch_grows_during_capture(void **state) {
    fixture *f = *state;
    cudaGraphExec_t graph = capture(f, &f->small, &f->large);
    assert_replays(f, graph, &f->small, 3);
    assert_replays(f, graph, &f->large, 4);
    assert_cuda(cudaGraphExecDestroy(graph));
}

static void captured_scratch_outlives_growth(void **state) {
    fixture *f = *state;
    cudaGraphExec_t graph = capture(f, &f->small, NULL);
    assert_solves(f->context, &f->large, 3);
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), scratch_for(&f->small) + scratch_for(&f->large));
    assert_replays(f, graph, &f->small, 4);
    assert_cuda(cudaGraphExecDestroy(graph));
}

static void a_borrowed_stream_is_used_and_left_alive(void **state) {
    fixture *f = *state;
    cudaStream_t streams[] = {f->stream, NULL};
    for (int32_t i = 0; i < 2; i++) {
        cvp_gpu_context *borrower = NULL;
        assert_ok(cvp_gpu_create_on_stream(0, streams[i], &borrower));
        assert_ptr_equal(cvp_gpu_stream(borrower), streams[i]);
        assert_solves(borrower, &f->small, 3);
        cvp_gpu_destroy(borrower);
    }
    assert_solves(f->context, &f->small, 4);
}

static void an_unknown_variant_is_refused(void **state) {
    fixture *f = *state;
    assert_ok(cvp_gpu_set_variant(f->context, "imagined"));
    assert_refused(cvp_gpu_knn(f->context, &f->small.device), CVP_UNSUPPORTED, "imagined");
    assert_ok(cvp_gpu_set_variant(f->context, "auto"));
    assert_solves(f->context, &f->small, 3);
}

static void a_valid_call_follows_refused_ones(void **state) {
    fixture *f = *state;
    cvp_gpu_context *none = NULL;
    assert_refused(cvp_gpu_create(1000, &none), CVP_NO_DEVICE, "1000");
    assert_refused(cvp_gpu_knn(NULL, &f->small.device), CVP_BAD_ARGUMENT, "context");
    assert_refused(cvp_gpu_knn(f->context, &f->small.host), CVP_BAD_ARGUMENT, "query");
    assert_refused(cvp_gpu_reserve(f->context, "imagined", &f->small.device), CVP_BAD_ARGUMENT, "imagined");
    assert_refused(cvp_gpu_reserve(f->context, "knn", &f->small.host), CVP_BAD_ARGUMENT, "query");
    assert_solves(f->context, &f->small, 3);
}

static cvp_status take_impossible_scratch(cvp_gpu_context *context, const void *unused) {
    (void)unused;
    void *data = NULL;
    return cvp_gpu_scratch(context, impossible_bytes, &data);
}

static void a_valid_call_follows_running_out_of_memory(void **state) {
    fixture *f = *state;
    assert_ok(cvp_gpu_reserve(f->context, "knn", &f->small.device));
    assert_refused(cvp_gpu_enter(f->context, take_impossible_scratch, NULL), CVP_OUT_OF_MEMORY, "scratch");
    assert_cuda(cudaPeekAtLastError());
    assert_int_equal(cvp_gpu_scratch_bytes(f->context), scratch_for(&f->small));
    assert_solves(f->context, &f->large, 3);
}

static void the_callers_pending_error_is_not_ours(void **state) {
    fixture *f = *state;
    void *data = NULL;
    assert_int_equal(cudaMalloc(&data, (size_t)impossible_bytes), cudaErrorMemoryAllocation);
    assert_ok(cvp_gpu_knn(f->context, &f->small.device));
    assert_true(knn_job_is_solved(&f->small, f->stream));
}

/* Returns the job if every round was right. */
static void *solve_repeatedly(void *job) {
    cvp_gpu_context *context = NULL;
    bool right = cvp_gpu_create(0, &context).code == CVP_OK;
    for (uint32_t round = 0; right && round < THREAD_ROUNDS; round++)
        right = knn_job_refill(job, round).code == CVP_OK &&
                cvp_gpu_knn(context, &((knn_job *)job)->device).code == CVP_OK &&
                knn_job_is_solved(job, cvp_gpu_stream(context));
    cvp_gpu_destroy(context);
    return right ? job : NULL;
}

static void two_threads_use_a_context_each(void **state) {
    fixture *f = *state;
    knn_job twin;
    assert_ok(knn_job_create(&twin, MANY_QUERIES, 100));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, solve_repeatedly, &twin), 0);
    void *here = solve_repeatedly(&f->large), *there = NULL;
    assert_int_equal(pthread_join(thread, &there), 0);
    assert_non_null(here);
    assert_non_null(there);
    knn_job_free(&twin);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        /* First, so that the kernels are also loaded during a capture. */
        TEST(scratch_grows_during_capture),
        TEST(reserve_allocates_all_and_runs_nothing),
        TEST(growth_frees_the_old_scratch),
        TEST(a_reserved_call_is_captured_and_replayed),
        TEST(captured_scratch_outlives_growth),
        TEST(a_borrowed_stream_is_used_and_left_alive),
        TEST(an_unknown_variant_is_refused),
        TEST(a_valid_call_follows_refused_ones),
        TEST(a_valid_call_follows_running_out_of_memory),
        TEST(the_callers_pending_error_is_not_ours),
        TEST(two_threads_use_a_context_each),
    };
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
