/* The process in which backends are loaded and run, so that whatever they do, the run goes on. */
#include <fcntl.h>
#include <fnmatch.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/compiled/loaded.h"
#include "harness/engine/trials/evidence.h"
#include "harness/engine/trials/trial.h"
#include "harness/engine/workers/burst.h"
#include "harness/engine/workers/protocol.h"

static bool is_wanted(const run_plan *plan, int32_t backend, const char *variant) {
    return backend == 0 ? fnmatch(plan->variants, variant, 0) == 0 : strcmp(variant, AUTO_VARIANT) == 0;
}

static bool is_shortlisted(const shortlist *only, const char *variant) {
    bool listed = only->count == 0;
    for (int32_t i = 0; i < only->count; i++)
        listed |= strcmp(only->variants[i], variant) == 0;
    return listed;
}

static cvp_status find_suites(const run_plan *plan, const cvp_backend *backend, uint64_t *suites) {
    for (const suite *const *s = all_suites; *s; s++) {
        const cvp_backend_routine routine = backend_routine(backend, (*s)->name);
        for (int32_t i = 0; routine.run && routine_variant(&routine, i); i++)
            if (is_wanted(plan, 0, routine_variant(&routine, i)))
                *suites |= UINT64_C(1) << (s - all_suites);
    }
    return *suites || is_wanted(plan, 0, AUTO_VARIANT) ? cvp_ok() : backend_check_variants(backend, plan->variants);
}

static cvp_status open_contestants(const worker_setup *setup, contestant *contestants, greeting *hello) {
    const run_plan *plan = &setup->plan;
    CVP_TRY(mode_set_environment(plan->mode));
    for (int32_t i = 0; i < plan->backend_count; i++) {
        cvp_backend *backend = &contestants[i].backend;
        backend_label *label = &hello->backends[i];
        CVP_TRY(backend_load(*plan->builds[i] ? plan->builds[i] : plan->backends[i], &plan->tuned, backend));
        CVP_TRY(user_table_read(backend, i == 0 ? plan->table : NULL, &contestants[i].table));
        snprintf(label->name, sizeof label->name, "%s", backend->name);
        snprintf(label->version, sizeof label->version, "%s", backend->version);
        label->on_device = backend->memory == CVP_DEVICE;
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(hello->backends[earlier].name, label->name) == 0)
                return cvp_fail(CVP_BAD_ARGUMENT, "two backends are named '%s'", label->name);
    }
    for (int32_t i = 0; i < plan->backend_count; i++) {
        CVP_TRY(backend_open_platform(&contestants[i].backend, plan->device, plan->mode, &contestants[i].platform));
        cvp_platform *platform = contestants[i].platform;
        if (platform->memory == CVP_DEVICE && hello->device.device_count == 0) {
            hello->device = platform->info;
            if (setup->measure_ceilings)
                CVP_TRY(platform->measure_ceilings(platform, hello->ceilings));
        }
    }
    return find_suites(plan, &contestants[0].backend, &hello->suites);
}

/* A CUDA fault ruins the process's context. A plug-in that failed in any way may have spoilt its own state or other
 * memory, and a later case would be blamed for that. */
static bool taints_process(const run_plan *plan, const outcome *result) {
    const bool is_plugin = !backend_is_built_in(plan->backends[result->backend]);
    return result->verdict == VERDICT_CRASH || (is_plugin && is_fault(result->verdict));
}

static void skip_unbuilt(outcome *result) {
    result->verdict = VERDICT_SKIPPED;
    append_text(result->finding.detail, sizeof result->finding.detail, "the variant does not compile");
}

/* False if this process must not be trusted with more work. */
static bool serve_step(trial *t, int32_t backend, const char *variant, double burst_seconds) {
    report message = {.kind = STEP_STARTED, .outcome = {.backend = backend}};
    snprintf(message.outcome.variant, sizeof message.outcome.variant, "%s", variant);
    const char *evidence = t->plan->evidence;
    cvp_status saved = *evidence ? save_question(t, evidence) : cvp_ok();
    send_message(WORKER_SOCKET, &message, sizeof message);
    if (build_lacks(&t->contestants[backend].backend, strcmp(variant, AUTO_VARIANT) == 0 ? NULL : variant))
        skip_unbuilt(&message.outcome);
    else if (burst_seconds > 0)
        burst_run(t, burst_seconds, &message.outcome, &message.burst);
    else
        trial_run(t, &message.outcome);
    if (*evidence && saved.code == CVP_OK && message.outcome.verdict == VERDICT_FAIL)
        saved = save_answer(t, evidence);
    if (saved.code != CVP_OK)
        fprintf(stderr, "cvparity: the case's matrices were not saved: %s\n", saved.message);
    message.kind = STEP_FINISHED;
    message.is_last = taints_process(t->plan, &message.outcome);
    return send_message(WORKER_SOCKET, &message, sizeof message) == TRANSFER_DONE && !message.is_last;
}

static bool serve_case(const run_plan *plan, const contestant *contestants, const case_request *request) {
    test_case c;
    if (case_parse(request->id.text, &c).code != CVP_OK)
        return false;
    run_plan narrowed = *plan;
    narrowed.asks_only = request->only.asks_only;
    if (narrowed.asks_only)
        narrowed.backend_count = 1;
    if (request->only.sample_seconds > 0)
        narrowed.sample_seconds = request->only.sample_seconds;
    trial t = {0};
    bool healthy = true;
    int32_t step = 0;
    for (int32_t backend = 0; backend < narrowed.backend_count; backend++) {
        const cvp_backend_routine routine = backend_routine(&contestants[backend].backend, c.suite->name);
        for (int32_t i = 0; healthy && routine_variant(&routine, i); i++) {
            if (!is_wanted(plan, backend, routine_variant(&routine, i)) ||
                !is_shortlisted(&request->only, routine_variant(&routine, i)) || step++ < request->steps_done)
                continue;
            if (!t.plan)
                trial_open(&t, &narrowed, contestants, &c);
            healthy = serve_step(&t, backend, routine_variant(&routine, i), request->burst_seconds);
        }
    }
    trial_close(&t);
    const report finished = {.kind = CASE_FINISHED};
    return healthy && send_message(WORKER_SOCKET, &finished, sizeof finished) == TRANSFER_DONE;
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

    case_request request;
    while (healthy && receive_message(WORKER_SOCKET, &request, sizeof request, (double)INFINITY) == TRANSFER_DONE)
        healthy = serve_case(&setup.plan, contestants, &request);
    for (int32_t i = 0; i < MAX_BACKENDS; i++) {
        cvp_table_free(contestants[i].table.rules);
        if (contestants[i].platform)
            contestants[i].platform->close(contestants[i].platform);
    }
    return 0;
}
