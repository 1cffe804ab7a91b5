/* Timed calls on a pretended device: what is earned gets a figure, and what is not gets none. */
#include "tests/engine/pretended_device.h"

#define SUM "sum/type=f32/rows=40/cols=50"
#define COPY "copy_to/rows=40/cols=50/mask=random/layout=roi"

/* With no time to spend, the fewest samples are taken. */
static const run_plan TIMED = {.sample_seconds = 1e-9}, BARE = {.sample_seconds = 1e-9, .bare = true};

static struct {
    int32_t calls;
    double sums[256]; /* of the calls, in order */
} seen;

static outcome timed(const char *id, cvp_backend_routine row, run_plan plan) {
    seen.calls = 0;
    return try_on_device(id, row, plan);
}

static void assert_unearned(outcome result, const char *reason) {
    assert_int_equal(result.verdict, VERDICT_FAIL);
    assert_int_equal(result.timing.count, 0);
    assert_contains(result.finding.detail, reason);
}

static cvp_status run_and_wait(const cvp_call *call, const void *args) {
    CVP_TRY(run_in_order(call, args));
    return wait_for_all(NULL);
}

TEST(every_routine_earns_a_time_in_stream_order) {
    const cvp_backend_routine rows[] = {{.run = run_in_order}, {.run = run_and_wait, .synchronises = true}};
    const case_list quick = all_quick_cases();
    for (const test_case *c = quick.cases; c < quick.cases + quick.count; c++) {
        if (c->drill != DRILL_REFILL)
            continue;
        test_case plain = *c;
        plain.drill = DRILL_NONE;
        const bool is_transfer = strstr(c->suite->name, "load") != NULL;
        const int64_t place = c - quick.cases;
        const outcome result =
            timed(case_format(&plain).text, rows[is_transfer || place % 2], place % 3 ? TIMED : BARE);
        if (result.verdict != VERDICT_PASS || result.timing.count != 5 || result.timing.ns.value != 1000)
            fail_msg("%s: %s", case_format(&plain).text, result.finding.detail);
    }
    free(quick.cases);
}

TEST(work_that_starts_early_meets_the_data_of_the_call_before) {
    const char *reason = "timed on other data in the same buffers; the first was right";
    assert_unearned(timed(SUM, (cvp_backend_routine){.run = run_at_once}, TIMED), reason);
    assert_unearned(timed(COPY, (cvp_backend_routine){.run = run_at_once}, BARE), reason);
    assert_unearned(timed(COPY, (cvp_backend_routine){.run = run_at_once, .synchronises = true}, TIMED), reason);
}

TEST(work_that_is_never_joined_is_seen_even_if_it_keeps_the_comparison_waiting) {
    for (int32_t hogs = 0; hogs < 2; hogs++) {
        device.helper_hogs = hogs;
        assert_unearned(timed(SUM, (cvp_backend_routine){.run = run_unjoined}, TIMED), "sum: was still being written");
        assert_unearned(timed(COPY, (cvp_backend_routine){.run = run_unjoined}, BARE), "dst: was still being written");
    }
    device.helper_hogs = false;
}

static bool lies_in(const cvp_mat *view, const cvp_mat *whole) {
    return (uintptr_t)view->data - (uintptr_t)whole->data < (uintptr_t)whole->cols;
}

/* Quick only straight after two transfers of its own kind. */
static cvp_status run_as_rehearsed(const cvp_call *call, const void *untyped) {
    const cvp_transfer_args *args = untyped;
    const bool uploads = strcmp(call->routine, "upload") == 0;
    for (const task *last = device.fetches; last < device.fetches + CVP_COUNT(device.fetches); last++)
        if (uploads ? !lies_in(&args->src, &last->b) : !lies_in(&args->dst, &last->a))
            device.ns = 1400;
    return run_and_wait(call, args);
}

TEST(a_transfer_that_counts_follows_others_like_it) {
    const cvp_backend_routine row = {.run = run_as_rehearsed, .synchronises = true};
    assert_true(timed("upload/rows=40/cols=50", row, TIMED).timing.ns.value == 1000);
    assert_true(timed("download/rows=40/cols=50", row, TIMED).timing.ns.value == 1000);
}

static double *sum_of(const void *args) {
    return ((const cvp_sum_args *)args)->sum.data;
}

static cvp_status run_and_note(const cvp_call *call, const void *args) {
    CVP_TRY(run_and_wait(call, args));
    assert_true(seen.calls < CVP_COUNT(seen.sums));
    seen.sums[seen.calls++] = *sum_of(args);
    return cvp_ok();
}

static cvp_status run_until_tired(const cvp_call *call, const void *args) {
    return seen.calls < 4 ? run_and_note(call, args) : cvp_ok();
}

TEST(outputs_are_poisoned_before_each_call) {
    const cvp_backend_routine row = {.run = run_until_tired};
    assert_unearned(timed("sum/type=u8/rows=0/cols=0", row, TIMED), "nothing was written to sum");
    assert_unearned(timed("sum/type=u8/rows=0/cols=0", row, BARE), "on a repeated call");
}

TEST(a_call_on_the_own_data_follows_other_data_in_an_order_that_varies) {
    bool is_usual[2] = {false, false};
    for (int32_t round = 0; round < 200 && !(is_usual[0] && is_usual[1]); round++) {
        assert_int_equal(timed(SUM, (cvp_backend_routine){.run = run_and_note}, TIMED).verdict, VERDICT_PASS);
        for (int32_t call = 1; call < seen.calls; call++)
            assert_false(seen.sums[call] == seen.sums[0] && seen.sums[call - 1] == seen.sums[0]);
        is_usual[seen.calls == 1 + 2 * 5] = true;
    }
    assert_true(is_usual[0] && is_usual[1]);
}

/* As a sum by atomics does. */
static cvp_status run_with_changing_bits(const cvp_call *call, const void *args) {
    CVP_TRY(run_and_note(call, args));
    *sum_of(args) *= 1 + seen.calls * 0x1p-52;
    return cvp_ok();
}

static cvp_status run_drifting_away(const cvp_call *call, const void *args) {
    CVP_TRY(run_with_changing_bits(call, args));
    *sum_of(args) *= seen.calls == 7 ? 2 : 1;
    return cvp_ok();
}

TEST(bits_that_change_are_judged_under_portable) {
    const run_plan portable = {.sample_seconds = 1e-9, .profile = PROFILE_PORTABLE};
    assert_int_equal(timed(SUM, (cvp_backend_routine){.run = run_with_changing_bits}, portable).timing.count, 5);
    assert_unearned(timed(SUM, (cvp_backend_routine){.run = run_drifting_away}, portable), "sum: ");
    assert_unearned(timed(SUM "/fill=wide", (cvp_backend_routine){.run = run_with_changing_bits}, TIMED),
                    "bits changed");
}

/* Always right, and quick on any data that it has met before, which it knows by their first value. */
static cvp_status run_with_memory(const cvp_call *call, const void *args) {
    CVP_TRY(run_and_note(call, args));
    const int32_t now = seen.calls - 1;
    seen.sums[now] = (double)*(const float *)((const cvp_sum_args *)args)->src.data;
    int32_t earlier = 0;
    while (seen.sums[earlier] != seen.sums[now])
        earlier++;
    device.ns = earlier < now ? 1000 : 90000;
    return cvp_ok();
}

/* The same, but it knows them by their sum, which no order of whole values changes. */
static cvp_status run_with_memory_of_sums(const cvp_call *call, const void *args) {
    CVP_TRY(run_and_note(call, args));
    int32_t earlier = 0;
    while (seen.sums[earlier] != *sum_of(args))
        earlier++;
    device.ns = earlier < seen.calls - 1 ? 1000 : 90000;
    return cvp_ok();
}

/* Of its calls on the case's own data, the eighth is slow: the first that is set beside one on fresh data. */
static cvp_status run_with_memory_and_hiccup(const cvp_call *call, const void *args) {
    CVP_TRY(run_with_memory(call, args));
    int32_t on_own_data = 0;
    for (int32_t i = 0; i < seen.calls; i++)
        on_own_data += seen.sums[i] == seen.sums[0];
    if (on_own_data == 8)
        device.ns = 90000;
    return cvp_ok();
}

static cvp_status run_with_one_hiccup(const cvp_call *call, const void *args) {
    device.ns = seen.calls == 1 ? 90000 : 1000;
    return run_and_note(call, args);
}

TEST(a_backend_that_remembers_results_gets_its_time_on_unseen_data) {
    const outcome remembering = timed(SUM, (cvp_backend_routine){.run = run_with_memory}, TIMED);
    assert_true(remembering.verdict == VERDICT_PASS && remembering.timing.ns.value == 90000);
    assert_contains(remembering.finding.detail, "on data seen before it takes 1.00 us");
    assert_true(timed(SUM, (cvp_backend_routine){.run = run_with_memory_and_hiccup}, TIMED).timing.ns.value == 90000);
    const cvp_backend_routine by_sums = {.run = run_with_memory_of_sums};
    assert_true(timed(SUM "/fill=whole", by_sums, TIMED).timing.ns.value == 90000);
    const outcome honest = timed(SUM, (cvp_backend_routine){.run = run_with_one_hiccup}, TIMED);
    assert_true(honest.timing.ns.value == 1000 && !*honest.finding.detail);
}

TEST(so_does_a_short_call_on_the_host) {
    device.plays_host = true;
    const outcome remembering = timed(SUM, (cvp_backend_routine){.run = run_with_memory}, TIMED);
    device.plays_host = false;
    assert_true(remembering.verdict == VERDICT_PASS && remembering.timing.ns.value == 90000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_earns_a_time_in_stream_order),
        cmocka_unit_test(work_that_starts_early_meets_the_data_of_the_call_before),
        cmocka_unit_test(work_that_is_never_joined_is_seen_even_if_it_keeps_the_comparison_waiting),
        cmocka_unit_test(a_transfer_that_counts_follows_others_like_it),
        cmocka_unit_test(outputs_are_poisoned_before_each_call),
        cmocka_unit_test(a_call_on_the_own_data_follows_other_data_in_an_order_that_varies),
        cmocka_unit_test(bits_that_change_are_judged_under_portable),
        cmocka_unit_test(a_backend_that_remembers_results_gets_its_time_on_unseen_data),
        cmocka_unit_test(so_does_a_short_call_on_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
