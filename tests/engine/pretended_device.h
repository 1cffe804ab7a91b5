/* A device that the host plays. Its stream is a queue that runs only when it is waited for, and its clock moves only
 * when a test moves it. */
#ifndef TESTS_ENGINE_PRETENDED_DEVICE_H
#define TESTS_ENGINE_PRETENDED_DEVICE_H

#include <stdlib.h>

#include "tests/testing.h"

#include "cvparity/cvparity.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/select.h"
#include "harness/engine/trials/trial.h"

typedef enum task_kind { TASK_COPY, TASK_DELAY, TASK_COMPARE, TASK_CALL } task_kind;

typedef struct task {
    task_kind kind;
    cvp_mat a, b;
    cvp_difference *found;
    cvp_call call;
    const void *args;
} task;

typedef struct queue {
    task tasks[1024]; /* a list of images needs some for each */
    int32_t count;
} queue;

static struct {
    queue stream;
    queue helper;         /* it waits for the stream's earlier work, but nothing waits for it */
    int32_t helper_start; /* the stream's tasks that it waits for */
    bool helper_hogs;     /* its work fills the device, so a kernel behind the call runs only after it */
    bool plays_host;      /* it denies having a stream, and keeps its clock */
    bool serialises;      /* it says that its launches block */
    cvp_platform host;    /* for doing the tasks */
    task fetches[2];      /* the last ones */
    double ns;            /* of the present sample */
} device;

typedef cvp_status (*runner)(const cvp_call *call, const void *args);

static inline cvp_status run_at_once(const cvp_call *call, const void *args) {
    return backend_routine(cvp_ref_backend(), call->routine).run(call, args);
}

static inline cvp_status push(queue *q, task next) {
    assert_true(q->count < CVP_COUNT(q->tasks));
    q->tasks[q->count++] = next;
    return cvp_ok();
}

static inline cvp_status run_in_order(const cvp_call *call, const void *args) {
    return push(&device.stream, (task){TASK_CALL, .call = *call, .args = args});
}

static inline cvp_status run_unjoined(const cvp_call *call, const void *args) {
    device.helper_start = device.stream.count;
    return push(&device.helper, (task){TASK_CALL, .call = *call, .args = args});
}

static inline void drain(queue *q) {
    for (const task *next = q->tasks; next < q->tasks + q->count; next++) {
        const bool is_behind_call = next >= q->tasks + device.helper_start;
        if ((next->kind == TASK_COMPARE || next->kind == TASK_DELAY) && is_behind_call && device.helper_hogs)
            drain(&device.helper);
        if (next->kind == TASK_COMPARE)
            assert_ok(device.host.enqueue_compare(NULL, next->a.data, next->b.data, next->a.cols, next->found));
        else if (next->kind == TASK_CALL)
            assert_ok(run_at_once(&next->call, next->args));
        else if (next->kind == TASK_COPY)
            copy_rows(&next->a, &next->b);
    }
    q->count = 0;
}

static inline cvp_status wait_for_all(cvp_platform *self) {
    (void)self;
    drain(&device.stream);
    drain(&device.helper);
    return cvp_ok();
}

static inline cvp_status delay(cvp_platform *self, int32_t microseconds) {
    (void)self;
    assert_in_range(microseconds, 1, CVP_LONGEST_DELAY_MICROSECONDS);
    return push(&device.stream, (task){.kind = TASK_DELAY});
}

static inline cvp_mat bytes_at(const void *data, int64_t bytes) {
    cvp_mat view = cvp_mat_view(NULL, 1, bytes, 1, CVP_U8, CVP_HOST);
    memcpy((void *)&view.data, (const void *)&data, sizeof data); /* a view has no const */
    return view;
}

static inline cvp_status enqueue_copy(cvp_platform *self, void *to, const void *from, int64_t bytes) {
    (void)self;
    return push(&device.stream, (task){TASK_COPY, .a = bytes_at(to, bytes), .b = bytes_at(from, bytes)});
}

static inline cvp_status enqueue_fetch(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    (void)self;
    device.fetches[0] = device.fetches[1];
    device.fetches[1] = (task){TASK_COPY, .a = *to, .b = *from};
    return push(&device.stream, device.fetches[1]);
}

static inline cvp_status enqueue_compare(cvp_platform *self, const void *a, const void *b, int64_t bytes,
                                         cvp_difference *found) {
    (void)self;
    return push(&device.stream, (task){TASK_COMPARE, .a = bytes_at(a, bytes), .b = bytes_at(b, bytes), .found = found});
}

static inline cvp_status copy_in_order(cvp_platform *self, const cvp_mat *to, const cvp_mat *from) {
    drain(&device.stream);
    return device.host.copy(self, to, from);
}

static inline void release_in_order(cvp_platform *self, void *data, int64_t bytes) {
    assert_ok(wait_for_all(self));
    device.host.release(self, data, bytes);
}

static inline cvp_status start_sample(cvp_platform *self, bool cold, bool hold, const cvp_errand *ahead) {
    (void)self, (void)cold, (void)hold;
    drain(&device.stream);
    device.ns = 1000;
    return cvp_run_errand(ahead);
}

static inline cvp_status finish_sample(cvp_platform *self, const cvp_errand *behind, cvp_sample *sample) {
    (void)self;
    CVP_TRY(cvp_run_errand(behind));
    drain(&device.stream);
    *sample = (cvp_sample){.ns = device.ns};
    return cvp_ok();
}

static inline cvp_platform *open_pretended_device(void) {
    cvp_platform *platform = open_host_platform();
    device.host = *platform;
    platform->wait = wait_for_all;
    platform->release = release_in_order;
    platform->delay = device.plays_host ? NULL : delay;
    platform->info.serialises = device.serialises;
    platform->copy = copy_in_order;
    platform->enqueue_copy = enqueue_copy;
    platform->enqueue_fetch = enqueue_fetch;
    platform->enqueue_compare = enqueue_compare;
    platform->start_sample = start_sample;
    platform->finish_sample = finish_sample;
    return platform;
}

/* Free its cases. */
static inline case_list all_quick_cases(void) {
    case_list quick;
    assert_ok(select_cases(&(selection){.kind = GRID_QUICK}, &quick));
    return quick;
}

/* The row's name and size are filled in. */
static inline outcome try_on_device(const char *id, cvp_backend_routine row, run_plan plan) {
    test_case c;
    assert_ok(case_parse(id, &c));
    row.name = c.suite->name;
    row.args_size = backend_routine(cvp_ref_backend(), row.name).args_size;
    const contestant who = {.backend = {sizeof(cvp_backend), sizeof row, "queued", "1", CVP_HOST, 1, .routines = &row},
                            .platform = open_pretended_device()};
    plan.backend_count = 1;
    trial t;
    outcome result = {.variant = AUTO_VARIANT};
    trial_open(&t, &plan, &who, &c);
    trial_run(&t, &result);
    trial_close(&t);
    who.platform->close(who.platform);
    return result;
}

#endif
