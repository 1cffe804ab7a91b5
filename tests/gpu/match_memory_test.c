/* The matchers on a card that is nearly full. */
#include <unistd.h>

#include "core/dispatch/choice.h"
#include "cvparity/pairs.h"
#include "tests/judges/match_fixture.h"

/* Second, since its assert_ok is a macro. */
#include "tests/gpu/gpu_test.h"

static int64_t free_bytes = INT64_MAX;
static const cvp_gpu_context *charged; /* its scratch counts against them */

/* The linker sends cudaMalloc here, so that the test need not take the card from others. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
cudaError_t __real_cudaMalloc(void **data, size_t bytes);
cudaError_t __wrap_cudaMalloc(void **data, size_t bytes);
cudaError_t __wrap_cudaMalloc(void **data, size_t bytes) {
    const int64_t left = free_bytes - cvp_gpu_scratch_bytes(charged);
    return (int64_t)bytes > left ? cudaErrorMemoryAllocation : __real_cudaMalloc(data, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void leave_only(int64_t bytes) {
    free_bytes = bytes;
}

static void leave_all(void) {
    free_bytes = INT64_MAX;
    charged = NULL;
}

typedef struct crowded {
    fixture x;
    cvp_mat *views; /* on the device */
    void *args;
    cvp_gpu_context *context;
} crowded;

static void copy(cvp_mat to, cvp_mat from) {
    if (!cvp_is_empty(&to))
        assert_cuda(cudaMemcpy(to.data, from.data, (size_t)cvp_span_bytes(&to), cudaMemcpyDefault));
}

static crowded open_crowded(const char *id, const char *variant) {
    crowded c = {.x = open_id(id)};
    c.views = allocate(c.x.p.count, sizeof *c.views);
    for (int32_t i = 0; i < c.x.p.count; i++) {
        cvp_mat *view = &c.views[i];
        *view = c.x.got[i];
        view->memory = CVP_DEVICE;
        const size_t bytes = (size_t)cvp_max(cvp_span_bytes(view), 1);
        assert_cuda(cudaMalloc(&view->data, bytes));
        assert_cuda(cudaMemset(view->data, 0xa5, bytes));
        if (c.x.p.operands[i].role != ROLE_OUTPUT)
            copy(*view, c.x.got[i]);
    }
    assert_cuda(cudaDeviceSynchronize());
    c.args = problem_bind(&c.x.p, c.views);
    assert_ok(cvp_gpu_create(0, &c.context));
    assert_ok(cvp_gpu_set_variant(c.context, variant));
    return c;
}

static void close_crowded(crowded *c) {
    cvp_gpu_destroy(c->context);
    for (int32_t i = 0; i < c->x.p.count; i++)
        assert_cuda(cudaFree(c->views[i].data));
    free(c->views);
    free(c->args);
    close_case(&c->x);
}

static cvp_status call(const crowded *c) {
    if (strcmp(c->x.p.c.suite->name, "match_pairs") == 0)
        return cvp_gpu_match_pairs(c->context, c->args);
    const matcher routine = matcher_of(c->x.p.c.suite);
    if (routine == MATCHER_KNN)
        return cvp_gpu_knn(c->context, c->args);
    return routine == MATCHER_RADIUS ? cvp_gpu_radius(c->context, c->args) : cvp_gpu_distances(c->context, c->args);
}

static cvp_status reserve(const crowded *c) {
    return cvp_gpu_reserve(c->context, c->x.p.c.suite->name, c->args);
}

static void assert_solved(const crowded *c) {
    assert_ok(cvp_gpu_synchronize(c->context));
    for (int32_t i = 0; i < c->x.p.count; i++)
        if (c->x.p.operands[i].role == ROLE_OUTPUT)
            copy(c->x.got[i], c->views[i]);
    assert_passes(&c->x);
}

static int64_t wanted_bytes(const char *id, const char *variant) {
    crowded c = open_crowded(id, variant);
    assert_ok(reserve(&c));
    const int64_t bytes = cvp_gpu_scratch_bytes(c.context);
    close_crowded(&c);
    return bytes;
}

static void solve_within(const char *id, const char *variant, int64_t bytes) {
    crowded c = open_crowded(id, variant);
    leave_only(bytes);
    const cvp_status status = call(&c);
    leave_all();
    assert_ok(status);
    assert_in_range(cvp_gpu_scratch_bytes(c.context), 0, bytes);
    assert_solved(&c);
    close_crowded(&c);
}

static void every_family_takes_its_queries_in_batches(void **state) {
    (void)state;
    static const char *const trials[][2] = {
        {"knn/len=9/nq=301/nt=90/k=40/images=3/mask=some", "tiled-32x128"},
        {"knn/type=s8/norm=l1/len=20/nq=75/nt=60/k=5/mask=random/with_image=1", "classic-16x8"},
        {"radius/type=u8/len=20/nq=75/nt=60/capacity=0", "classic-32x4"},
        {"distances/type=f16/len=20/nq=301/nt=9/images=3/mask=random", "tiled-64x32"},
        {"radius/type=s8/len=40/nq=601/nt=40/capacity=4/mask=rows", "tensor-128x64"},
        {"knn/type=f16/len=24/nq=301/nt=140/k=3/images=2/mask=random", "tensor-256x64"}};
    for (int32_t i = 0; i < CVP_COUNT(trials); i++) {
        crowded c = open_crowded(trials[i][0], trials[i][1]);
        const bool is_supported = reserve(&c).code != CVP_UNSUPPORTED; /* tensor needs sm_80 */
        const int64_t whole = cvp_gpu_scratch_bytes(c.context);
        close_crowded(&c);
        if (is_supported)
            solve_within(trials[i][0], trials[i][1], whole / 2);
    }
}

/* None of these has room for its packed train rows. The default would not pack so few, so a table asks for it. */
static void a_call_needs_no_more_than_one_querys_scores(void **state) {
    (void)state;
    static const char *const ids[] = {"knn/len=37/nq=5/nt=150/images=3/mask=some/fill=nonfinite",
                                      "knn/type=f16/len=33/nq=5/nt=150/k=40/fill=tiny",
                                      "knn/type=s8/norm=l1/len=70/nq=5/nt=150/fill=ties",
                                      "knn/type=s16/len=33/nq=5/nt=150/k=1/mask=random/fill=extremes",
                                      "knn/type=s16/norm=l1/len=33/nq=5/nt=150",
                                      "knn/type=s32/norm=l1/len=33/nq=5/nt=150/images=2",
                                      "knn/type=u16/norm=hamming/len=33/nq=5/nt=150/images=5",
                                      "radius/type=s8/len=70/nq=5/nt=150/capacity=4",
                                      "radius/norm=l1/len=33/nq=5/nt=150/capacity=0/images=2",
                                      "distances/type=s32/len=33/nq=5/nt=150/images=4/mask=random"};
    char table[] = "/tmp/cvparity-table-XXXXXX";
    assert_true(dprintf(mkstemp(table), "routine,variant\nknn radius distances,tiled-16x128\n") > 0);
    setenv(CVP_TABLE_VARIABLE, table, 1);
    for (int32_t i = 0; i < CVP_COUNT(ids); i++) {
        assert_true(wanted_bytes(ids[i], "auto") > 2048);
        solve_within(ids[i], "auto", 2048);
    }
    unsetenv(CVP_TABLE_VARIABLE);
    unlink(table);
}

static void rows_that_classic_reads_in_place_need_nothing(void **state) {
    (void)state;
    const char *id = "knn/type=u8/len=33/nq=8/nt=3000";
    assert_true(wanted_bytes(id, "auto") > 0);
    solve_within(id, "auto", 0);
}

static void a_forced_variant_is_not_replaced(void **state) {
    (void)state;
    crowded c = open_crowded("knn/type=f16/len=33/nq=5/nt=150", "tiled-16x128");
    leave_only(2048);
    const cvp_status status = call(&c);
    leave_all();
    assert_refused(status, CVP_OUT_OF_MEMORY, "scratch memory");
    assert_ok(call(&c));
    assert_solved(&c);
    close_crowded(&c);
}

static void a_call_keeps_to_what_it_reserved_until_it_reserves_again(void **state) {
    (void)state;
    const char *id = "knn/type=s8/len=20/nq=301/nt=60/k=5";
    const int64_t whole = wanted_bytes(id, "auto");
    crowded c = open_crowded(id, "auto");
    leave_only(whole / 2);
    const cvp_status status = reserve(&c);
    leave_all();
    assert_ok(status);
    const int64_t held = cvp_gpu_scratch_bytes(c.context);
    cudaStream_t stream = cvp_gpu_stream(c.context);
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudaGraphExec_t graph = finish_capture(stream, call(&c));
    assert_int_equal(cvp_gpu_scratch_bytes(c.context), held);
    assert_cuda(cudaGraphLaunch(graph, stream));
    assert_solved(&c);
    assert_cuda(cudaGraphExecDestroy(graph));
    assert_ok(reserve(&c));
    assert_int_equal(cvp_gpu_scratch_bytes(c.context), held + whole); /* the graph's block stays */
    close_crowded(&c);
}

static void old_scratch_makes_room_and_returns_if_that_is_too_little(void **state) {
    (void)state;
    const char *variant = "tiled-16x128", *id = "knn/type=f16/len=33/nq=1/nt=150";
    const int64_t whole = wanted_bytes(id, variant);
    crowded large = open_crowded(id, variant), small = open_crowded("knn/type=f16/len=33/nq=5/nt=60", variant);
    cvp_gpu_destroy(small.context);
    small.context = large.context;
    assert_ok(call(&small));
    const int64_t held = cvp_gpu_scratch_bytes(large.context);

    charged = large.context;
    leave_only(whole - 1);
    const cvp_status refused = call(&large);
    const int64_t kept = cvp_gpu_scratch_bytes(large.context);
    leave_only(whole);
    const cvp_status status = call(&large);
    leave_all();
    assert_refused(refused, CVP_OUT_OF_MEMORY, "scratch memory");
    assert_int_equal(kept, held);
    assert_ok(status);
    assert_solved(&small);
    assert_solved(&large);
    small.context = NULL;
    close_crowded(&small);
    close_crowded(&large);
}

static void a_graph_of_reserved_pairs_needs_no_memory_of_the_host(void **state) {
    (void)state;
    crowded c = open_crowded("match_pairs/type=u8/len=20/n=40/images=4/list=random/mutual=ratio", "auto");
    cvp_match_pairs_args *args = c.args;
    const cvp_mat listed = c.x.got[problem_find(&c.x.p, "pairs", 0)];
    assert_ok(host_matrix("pairs", listed, &args->pairs));
    copy(args->pairs, listed);
    assert_ok(reserve(&c));
    cudaStream_t stream = cvp_gpu_stream(c.context);
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    leave_only(0);
    const cvp_status status = cvp_gpu_match_pairs(c.context, args);
    leave_all();
    cudaGraphExec_t graph = finish_capture(stream, status);
    memset(args->pairs.data, 0, (size_t)cvp_span_bytes(&args->pairs));
    for (int32_t replay = 0; replay < 2; replay++) {
        assert_cuda(cudaGraphLaunch(graph, stream));
        assert_solved(&c);
    }
    assert_cuda(cudaGraphExecDestroy(graph));
    free(args->pairs.data);
    close_crowded(&c);
}

static void pairs_take_smaller_batches(void **state) {
    (void)state;
    static const char *const ids[] = {"match_pairs/type=u8/len=16/n=40/m=70/images=9/sizes=uneven",
                                      "match_pairs/type=f32/len=32/n=40/images=9/mutual=ratio/capacity=200",
                                      "match_pairs/type=s16/norm=l1/len=8/n=40/images=9"};
    for (int32_t i = 0; i < CVP_COUNT(ids); i++)
        solve_within(ids[i], "auto", wanted_bytes(ids[i], "auto") / 3);
}

static void pairs_do_without_the_filter_unless_it_is_forced(void **state) {
    (void)state;
    const char *id = "match_pairs/type=f32/len=64/n=40/m=70/images=2";
    const int64_t plain = wanted_bytes(id, "pairs-plain");
    solve_within(id, "auto", plain);
    crowded c = open_crowded(id, "pairs-tensor-4");
    leave_only(plain);
    const cvp_status status = call(&c);
    leave_all();
    if (status.code != CVP_UNSUPPORTED) /* it needs sm_80 */
        assert_refused(status, CVP_OUT_OF_MEMORY, "scratch memory");
    close_crowded(&c);
}

static void the_filter_takes_no_more_memory_beyond_a_million_queries(void **state) {
    (void)state;
    crowded c = open_crowded("knn/len=8/nq=2200000/nt=2", "tensor-256x64");
    const cvp_status status = reserve(&c);
    if (status.code != CVP_UNSUPPORTED) {
        assert_ok(status);
        assert_in_range(cvp_gpu_scratch_bytes(c.context), 1, INT64_C(2400) << 20);
    }
    close_crowded(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_family_takes_its_queries_in_batches),
                                       cmocka_unit_test(a_call_needs_no_more_than_one_querys_scores),
                                       cmocka_unit_test(rows_that_classic_reads_in_place_need_nothing),
                                       cmocka_unit_test(a_forced_variant_is_not_replaced),
                                       cmocka_unit_test(a_call_keeps_to_what_it_reserved_until_it_reserves_again),
                                       cmocka_unit_test(old_scratch_makes_room_and_returns_if_that_is_too_little),
                                       cmocka_unit_test(a_graph_of_reserved_pairs_needs_no_memory_of_the_host),
                                       cmocka_unit_test(pairs_take_smaller_batches),
                                       cmocka_unit_test(pairs_do_without_the_filter_unless_it_is_forced),
                                       cmocka_unit_test(the_filter_takes_no_more_memory_beyond_a_million_queries)};
    return device_is_absent() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
