/* Graph replays and a soak's batches, on a device that is played by the host. */
#include <stdlib.h>

#include "cvparity/match.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/repeater.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/trials/trial.h"
#include "tests/testing.h"

static struct {
    int32_t calls, captures, launches, graphs;
    int32_t spoilt_calls[2];
} seen;

static cvp_status capture(cvp_platform *self, cvp_status (*enqueue)(const void *), const void *context, void **graph) {
    seen.captures++;
    CVP_TRY(enqueue(context));
    seen.graphs++;
    *graph = self;
    return cvp_ok();
}

static cvp_status launch_graph(cvp_platform *self, void *graph) {
    assert_ptr_equal(graph, self);
    seen.launches++;
    return cvp_ok();
}

static void free_graph(cvp_platform *self, void *graph) {
    assert_ptr_equal(graph, self);
    seen.graphs--;
}

static cvp_status run_knn(const cvp_call *call, const void *untyped) {
    (void)call;
    cvp_knn_args args = *(const cvp_knn_args *)untyped;
    args.query.memory = args.train.memory = args.index.memory = args.distance.memory = CVP_HOST;
    CVP_TRY(cvp_ref_knn(&args));
    seen.calls++;
    if (seen.calls == seen.spoilt_calls[0] || seen.calls == seen.spoilt_calls[1])
        ((uint8_t *)cvp_row(&args.distance, 2))[5] ^= 0x81;
    return cvp_ok();
}

typedef struct fixture {
    cvp_backend_routine knn;
    contestant who;
    run_plan plan;
    trial trial;
    stage stage;
    invocation invocation;
} fixture;

static int set_up(void **state) {
    memset(&seen, 0, sizeof seen);
    fixture *x = *state = test_calloc(1, sizeof *x);
    x->knn = (cvp_backend_routine){"knn", sizeof(cvp_knn_args), .run = run_knn};
    x->who.backend = (cvp_backend){.routine_size = sizeof x->knn, .name = "b", .routine_count = 1, .routines = &x->knn};
    cvp_platform *platform = x->who.platform = open_host_platform();
    platform->memory = CVP_DEVICE;
    test_case c;
    assert_ok(case_parse("knn/type=f32/norm=l2/len=4/nq=3/nt=5/k=2/layout=roi", &c));
    trial_open(&x->trial, &x->plan, &x->who, &c);
    assert_ok(stage_open(&x->stage, &x->trial.problem, platform, false));
    assert_ok(stage_reset(&x->stage));
    return 0;
}

static int tear_down(void **state) {
    fixture *x = *state;
    invocation_close(&x->invocation);
    assert_int_equal(seen.graphs, 0);
    stage_close(&x->stage);
    trial_close(&x->trial);
    x->who.platform->close(x->who.platform);
    test_free(x);
    return 0;
}

static cvp_status open_call(fixture *x, bool captures) {
    cvp_platform *platform = x->who.platform;
    if (captures)
        platform->capture = capture, platform->launch_graph = launch_graph, platform->free_graph = free_graph;
    return invocation_open(&x->invocation, &x->who.backend, platform, &x->who.table, case_features(&x->trial.problem.c),
                           AUTO_VARIANT, x->stage.args);
}

static void a_graph_is_replayed_until_the_arguments_change(void **state) {
    fixture *x = *state;
    assert_ok(open_call(x, true));
    assert_ok(invocation_run(&x->invocation));
    assert_ok(invocation_run(&x->invocation));
    assert_true(seen.captures == 1 && seen.launches == 2);

    cvp_knn_args *args = x->stage.args;
    args->k = -1;
    assert_int_equal(invocation_run(&x->invocation).code, CVP_BAD_ARGUMENT);
    assert_true(seen.captures == 2 && seen.launches == 2);
    args->k = 2;
    assert_ok(invocation_run(&x->invocation));
    assert_ok(invocation_rebind(&x->invocation, args));
    assert_ok(invocation_run(&x->invocation));
    assert_true(seen.captures == 4 && seen.launches == 4 && seen.graphs == 1);
}

static void a_routine_that_waits_is_not_captured(void **state) {
    fixture *x = *state;
    x->knn.synchronises = true;
    const cvp_status status = open_call(x, true);
    assert_int_equal(status.code, CVP_UNSUPPORTED);
    assert_contains(status.message, "waits for the device");
}

static void a_batch_shows_each_repeat_that_differs(void **state) {
    fixture *x = *state;
    seen.spoilt_calls[0] = 1 + 700, seen.spoilt_calls[1] = 1 + 8 + 1024;
    repeater r;
    assert_ok(repeater_open(&r, &x->stage));
    assert_ok(open_call(x, false));
    assert_ok(invocation_run(&x->invocation));
    assert_ok(repeater_adopt(&r));
    assert_int_equal(r.longest_batch, 1024);

    const int32_t counts[] = {8, 1024, 1024}, expected[] = {0, 2, 0};
    finding f = {0};
    for (int32_t i = 0; i < CVP_COUNT(counts); i++) {
        int64_t differing = -1;
        assert_ok(repeater_run(&r, &x->invocation, counts[i], &differing, &f));
        assert_int_equal(differing, expected[i]);
    }
    assert_string_equal(f.detail, "distance: repeat 700 differs from the judged call in 1 byte, the last at row 2, "
                                  "column 1 (bits 0x81)");
    repeater_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_graph_is_replayed_until_the_arguments_change, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_routine_that_waits_is_not_captured, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_batch_shows_each_repeat_that_differs, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
