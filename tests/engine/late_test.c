/* The `late` drill on a pretended device, whose stream is a queue that runs only when it is waited for. */
#include "tests/testing.h"

#include "cvparity/cvparity.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/trials/trial.h"

typedef struct task {
    void *to;
    const void *from;
    int64_t bytes; /* of a copy; 0 for a call */
    cvp_copy_to_args call;
} task;

typedef struct queue {
    task tasks[32];
    int32_t count;
} queue;

/* The helper stream waits for the caller's earlier work, but nothing waits for it. */
static queue stream, helper;

static cvp_status push(queue *q, task next) {
    assert_true(q->count < CVP_COUNT(q->tasks));
    q->tasks[q->count++] = next;
    return cvp_ok();
}

static void drain(queue *q) {
    for (const task *next = q->tasks; next < q->tasks + q->count; next++) {
        if (next->bytes > 0)
            memcpy(next->to, next->from, (size_t)next->bytes);
        else
            assert_ok(cvp_ref_copy_to(&next->call));
    }
    q->count = 0;
}

static cvp_status wait_for_all(cvp_platform *self) {
    (void)self;
    drain(&stream);
    drain(&helper);
    return cvp_ok();
}

static cvp_status delay(cvp_platform *self, int32_t microseconds) {
    (void)self;
    assert_in_range(microseconds, 1, CVP_LONGEST_DELAY_MICROSECONDS);
    return cvp_ok();
}

static cvp_status enqueue_copy(cvp_platform *self, void *to, const void *from, int64_t bytes) {
    (void)self;
    return push(&stream, (task){.to = to, .from = from, .bytes = bytes});
}

static cvp_status run_in_order(const cvp_call *call, const void *args) {
    (void)call;
    return push(&stream, (task){.call = *(const cvp_copy_to_args *)args});
}

static cvp_status run_at_once(const cvp_call *call, const void *args) {
    (void)call;
    return cvp_ref_copy_to(args);
}

static cvp_status run_unjoined(const cvp_call *call, const void *args) {
    (void)call;
    return push(&helper, (task){.call = *(const cvp_copy_to_args *)args});
}

static outcome try_case(const char *id, cvp_status (*run)(const cvp_call *, const void *)) {
    const cvp_backend_routine routine = {"copy_to", sizeof(cvp_copy_to_args), .run = run};
    const contestant who = {
        .backend = {sizeof(cvp_backend), sizeof routine, "queued", "1", CVP_HOST, 1, .routines = &routine},
        .platform = open_host_platform()};
    who.platform->wait = wait_for_all;
    who.platform->delay = delay;
    who.platform->enqueue_copy = enqueue_copy;
    const run_plan plan = {.backend_count = 1};
    test_case c;
    assert_ok(case_parse(id, &c));
    trial t;
    outcome result = {.variant = AUTO_VARIANT};
    trial_open(&t, &plan, &who, &c);
    trial_run(&t, &result);
    trial_close(&t);
    who.platform->close(who.platform);
    return result;
}

TEST(work_out_of_order_fails_the_drill_and_nothing_else) {
    const char *const drilled[] = {"copy_to/rows=5/cols=9/drill=late",
                                   "copy_to/rows=5/cols=9/mask=random/layout=roi/drill=late"};
    for (int32_t i = 0; i < CVP_COUNT(drilled); i++) {
        assert_int_equal(try_case(drilled[i], run_in_order).verdict, VERDICT_PASS);
        const outcome early = try_case(drilled[i], run_at_once), late = try_case(drilled[i], run_unjoined);
        assert_true(early.verdict == VERDICT_FAIL && late.verdict == VERDICT_FAIL);
        assert_contains(early.finding.detail, "drill late, with the inputs written just before");
        assert_contains(late.finding.detail, "drill late, with the inputs written just before");
    }
    assert_int_equal(try_case("copy_to/rows=5/cols=9", run_at_once).verdict, VERDICT_PASS);
    assert_int_equal(try_case("copy_to/rows=5/cols=9", run_unjoined).verdict, VERDICT_PASS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(work_out_of_order_fails_the_drill_and_nothing_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
