/* The process in which backends are loaded and run, so that whatever they do, the run goes on. */
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/workers/crew.h"
#include "harness/judges/tolerance.h"

static cvp_status find_suites(const run_plan *plan, const cvp_backend *backend, uint64_t *suites) {
    for (const suite *const *s = all_suites; *s; s++) {
        const cvp_backend_routine routine = backend_routine(backend, (*s)->name);
        for (int32_t i = 0; routine.run && routine_variant(&routine, i); i++)
            if (plan_wants(plan, 0, routine_variant(&routine, i)))
                *suites |= UINT64_C(1) << (s - all_suites);
    }
    return *suites || plan_wants(plan, 0, AUTO_VARIANT) ? cvp_ok() : backend_check_variants(backend, plan->variants);
}

static void count_steps(const run_plan *plan, const cvp_backend *backend, int32_t *counts) {
    for (int32_t s = 0; all_suites[s]; s++) {
        const cvp_backend_routine routine = backend_routine(backend, all_suites[s]->name);
        for (int32_t i = 0; routine_variant(&routine, i); i++)
            counts[s] += plan_wants(plan, 0, routine_variant(&routine, i));
    }
}

static cvp_status open_contestants(const worker_setup *setup, contestant *contestants, greeting *hello) {
    const run_plan *plan = &setup->plan;
    CVP_TRY(mode_set_environment(plan->mode));
    tolerance_set(plan->tolerance);
    /* By default streams share 8 queues, and a long kernel holds up other jobs' streams. */
    if (plan->sample_seconds == 0 && strcmp(plan->backends[0], "gpu") == 0)
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    for (int32_t i = 0; i < plan->backend_count; i++) {
        cvp_backend *backend = &contestants[i].backend;
        backend_label *label = &hello->backends[i];
        CVP_TRY(backend_load(*plan->builds[i] ? plan->builds[i] : plan->backends[i], &plan->tuned, backend));
        CVP_TRY(user_table_read(backend, i == 0 ? plan->table : NULL, &contestants[i].table));
        snprintf(label->name, sizeof label->name, "%s", backend->name);
        snprintf(label->version, sizeof label->version, "%s", backend->version);
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(hello->backends[earlier].name, label->name) == 0)
                return cvp_fail(CVP_BAD_ARGUMENT, "two backends are named '%s'", label->name);
    }
    for (int32_t i = 0; i < plan->backend_count; i++) {
        CVP_TRY(backend_open_platform(&contestants[i].backend, plan->device, plan->mode, &contestants[i].platform));
        contestant_hasten(&contestants[i], plan);
        cvp_platform *platform = contestants[i].platform;
        backend_label *label = &hello->backends[i];
        label->on_device = platform->info.device_count > 0;
        if (label->on_device && hello->device.device_count == 0) {
            hello->device = platform->info;
            if (setup->measure_ceilings && platform->measure_ceilings)
                CVP_TRY(platform->measure_ceilings(platform, hello->ceilings));
        }
        label->on_cuda = label->on_device && !platform->info.is_foreign && !hello->device.is_foreign;
    }
    count_steps(plan, &contestants[0].backend, hello->step_counts);
    return find_suites(plan, &contestants[0].backend, &hello->suites);
}

int32_t serve_cases(void) {
    /* The supervisor's end is also ours. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);

    /* Keep freed memory for the next case: faulting gigabytes in again would take longer than the case itself. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);

    worker_setup setup;
    if (receive_message(WORKER_SOCKET, &setup, sizeof setup, 10) != TRANSFER_DONE)
        return 2;
    contestant contestants[MAX_BACKENDS] = {0};
    greeting hello = {0};
    hello.status = open_contestants(&setup, contestants, &hello);
    bool healthy = send_message(WORKER_SOCKET, &hello, sizeof hello) == TRANSFER_DONE && hello.status.code == CVP_OK;

    crew *threads = crew_open(&setup.plan, contestants);
    case_request request;
    while (healthy && receive_message(WORKER_SOCKET, &request, sizeof request, (double)INFINITY) == TRANSFER_DONE) {
        if (request.jobs > 1)
            crew_assign(threads, &request);
        else
            healthy = serve_case(&setup.plan, contestants, &request);
    }
    crew_close(threads);
    for (int32_t i = 0; i < MAX_BACKENDS; i++) {
        cvp_table_free(contestants[i].table.rules);
        if (contestants[i].platform)
            contestants[i].platform->close(contestants[i].platform);
    }
    return 0;
}
