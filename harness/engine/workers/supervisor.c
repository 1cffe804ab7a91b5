#include "harness/engine/workers/supervisor.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/text.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/ceiling.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/calls/python_host.h"
#include "harness/engine/cases/given.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/workers/interrupt.h"

/* The least time for the harness's own work: starting, filling a case, the reference, ending. */
static const double HOUSEKEEPING_SECONDS = 300;

static double housekeeping_limit(const supervisor *s) {
    return fmax(s->plan.timeout_seconds, HOUSEKEEPING_SECONDS) + mode_compile_seconds(s->plan.mode);
}

static double step_limit(const supervisor *s) {
    return s->plan.timeout_seconds + s->plan.sample_seconds + s->burst_seconds + mode_compile_seconds(s->plan.mode);
}

/* Gives the worker `seconds` to end by itself, then kills it. Returns its wait status. */
static int32_t reap(supervisor *s, double seconds) {
    close(s->socket);
    int32_t state = 0;
    const double deadline = monotonic_seconds() + seconds;
    while (waitpid(s->worker, &state, WNOHANG) == 0) {
        if (monotonic_seconds() >= deadline || is_interrupted())
            kill(s->worker, SIGKILL);
        usleep(1000);
    }
    s->worker = 0;
    return state;
}

static short_text describe_ending(int32_t state) {
    short_text said = {""};
    if (WIFSIGNALED(state))
        append_text(said.text, sizeof said.text, "died of signal %d (%s)", WTERMSIG(state), strsignal(WTERMSIG(state)));
    else
        append_text(said.text, sizeof said.text, "exited with code %d", WEXITSTATUS(state));
    return said;
}

/* Ends a worker that fell silent, and says what became of it. */
static short_text bury(supervisor *s, transfer silence, double limit) {
    if (silence == TRANSFER_CLOSED)
        return describe_ending(reap(s, 5));
    reap(s, 0);
    short_text said = {""};
    append_text(said.text, sizeof said.text, "gave no answer within %g s (--timeout)", limit);
    return said;
}

/* OpenMP's idle threads spin by default. That suits timing, but makes a check several times slower as soon as anything
 * else wants a core. Free the list, and not its texts. */
static char **worker_environment(const run_plan *plan) {
    static char sleeping[] = "OMP_WAIT_POLICY=passive";
    int64_t count = 0;
    while (environ[count])
        count++;
    char **variables = (char **)allocate(count + 2, sizeof *variables);
    memcpy((void *)variables, (const void *)environ, (size_t)count * sizeof *variables);
    if (plan->sample_seconds == 0 && !getenv("OMP_WAIT_POLICY"))
        variables[count] = sleeping;
    return variables;
}

/* By exec, because neither OpenMP nor CUDA survives a fork. */
static cvp_status spawn(supervisor *s) {
    int32_t ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cvp_fail(CVP_IO_ERROR, "cannot start a worker: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], WORKER_SOCKET);

    /* Tools that follow child processes need the real path. */
    char command[] = WORKER_COMMAND, in_python[] = WORKER_IN_PYTHON, *real_path = program_path();
    char *const arguments[] = {real_path, command, python_is_host() ? in_python : NULL, NULL};
    char **variables = worker_environment(&s->plan);
    const int32_t error = posix_spawn(&s->worker, arguments[0], &actions, NULL, arguments, variables);
    free((void *)variables);
    free(real_path);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    s->socket = ends[0];
    if (error == 0)
        return cvp_ok();
    close(ends[0]);
    s->worker = 0;
    return cvp_fail(CVP_IO_ERROR, "cannot start a worker: %s", strerror(error));
}

static cvp_status start_worker(supervisor *s, bool measure_ceilings, greeting *hello) {
    CVP_TRY(interruption());
    CVP_TRY(spawn(s));
    const worker_setup setup = {s->plan, measure_ceilings};
    send_message(s->socket, &setup, sizeof setup);
    const transfer heard = receive_message(s->socket, hello, sizeof *hello, housekeeping_limit(s));
    if (heard != TRANSFER_DONE) {
        const short_text fate = bury(s, heard, housekeeping_limit(s));
        CVP_TRY(interruption());
        return cvp_fail(CVP_IO_ERROR, "the worker %s while loading the backends", fate.text);
    }
    if (hello->status.code != CVP_OK)
        reap(s, 5);
    return hello->status;
}

cvp_status supervisor_start(supervisor *s, const run_plan *plan) {
    *s = (supervisor){.plan = *plan};
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, a worker's end could not be read */
    interrupts_catch();
    return start_worker(s, plan->sample_seconds > 0, &s->setting);
}

bool supervisor_offers(const supervisor *s, const suite *routine) {
    for (int32_t i = 0; all_suites[i]; i++)
        if (all_suites[i] == routine)
            return s->setting.suites >> i & 1;
    return false;
}

cvp_status supervisor_send(supervisor *s, const case_request *request) {
    greeting hello;
    const cvp_status started = s->worker ? cvp_ok() : start_worker(s, false, &hello);
    if (started.code != CVP_OK)
        return is_interrupted() ? interruption()
                                : cvp_fail(CVP_IO_ERROR, "cannot go on after a crash: %s", started.message);
    send_message(s->socket, request, sizeof *request);
    return cvp_ok();
}

bool supervisor_has_news(const supervisor *s) {
    return poll(&(struct pollfd){.fd = s->socket, .events = POLLIN}, 1, 0) > 0;
}

bool supervisor_hear(supervisor *s, bool in_step, report *message, outcome *mishap) {
    const double limit = in_step ? step_limit(s) : housekeeping_limit(s);
    const transfer heard = receive_report(s->socket, message, limit);
    if (heard == TRANSFER_DONE)
        return true;
    mishap->verdict = heard == TRANSFER_CLOSED ? VERDICT_CRASH : VERDICT_TIMEOUT;
    append_text(mishap->finding.detail, sizeof mishap->finding.detail, "the worker %s%s", bury(s, heard, limit).text,
                in_step ? "" : " while setting up or clearing away the case");
    return false;
}

void supervisor_dismiss(supervisor *s) {
    if (s->worker)
        reap(s, 0);
}

/* Follows the worker's reports. Returns false if the case has steps left, and its worker is gone. */
static bool follow(supervisor *s, const test_case *c, case_request *request, outcome_handler handle, void *context) {
    outcome pending = {.variant = AUTO_VARIANT};
    bool in_step = false;
    for (;;) {
        report message;
        if (!supervisor_hear(s, in_step, &message, &pending)) {
            if (is_interrupted()) /* a step that was cut short has no verdict */
                return false;
            if (!in_step) { /* no backend was running, so none is blamed */
                pending.verdict = VERDICT_SKIPPED;
                s->own_mishaps++;
            }
            handle(context, c, &pending);
            request->steps_done++;
            return !in_step;
        }
        if (message.kind == CASE_FINISHED)
            return true;
        in_step = message.kind == STEP_STARTED;
        if (message.kind != STEP_FINISHED) {
            pending = message.outcome;
            continue;
        }
        s->bursts.calls += message.burst.calls;
        s->bursts.mismatches += message.burst.mismatches;
        s->bursts.seconds += message.burst.seconds;
        if (s->setting.backends[message.outcome.backend].on_cuda)
            hold_to_floor(case_estimate(c), s->setting.ceilings, (double)s->setting.device.cache_bytes,
                          s->plan.warm_cache, &message.outcome);
        handle(context, c, &message.outcome);
        request->steps_done++;
        if (message.is_last) {
            reap(s, 5);
            return false;
        }
    }
}

cvp_status supervisor_run(supervisor *s, const test_case *c, outcome_handler handle, void *context) {
    return supervisor_run_only(s, c, &(shortlist){0}, handle, context);
}

static cvp_status run_request(supervisor *s, const test_case *c, case_request request, outcome_handler handle,
                              void *context) {
    request.id = case_format(c);
    request.burst_seconds = s->burst_seconds;
    do
        CVP_TRY(supervisor_send(s, &request));
    while (!follow(s, c, &request, handle, context));
    return cvp_ok();
}

cvp_status supervisor_run_only(supervisor *s, const test_case *c, const shortlist *only, outcome_handler handle,
                               void *context) {
    return run_request(s, c, (case_request){.only = *only}, handle, context);
}

cvp_status supervisor_run_sparing(supervisor *s, const test_case *c, const step_set *spared, outcome_handler handle,
                                  void *context) {
    return run_request(s, c, (case_request){.spared = *spared}, handle, context);
}

static void keep_outcome(void *context, const test_case *c, const outcome *result) {
    (void)c;
    *(outcome *)context = *result;
}

cvp_status supervisor_run_one(supervisor *s, const test_case *c, const char *variant, outcome *result) {
    shortlist only = {0};
    if (variant)
        shortlist_add(&only, variant);
    *result = (outcome){.verdict = VERDICT_SKIPPED};
    return supervisor_run_only(s, c, &only, keep_outcome, result);
}

cvp_status supervisor_stop(supervisor *s) {
    const int32_t state = s->worker ? reap(s, housekeeping_limit(s)) : 0;
    if (state == 0)
        return cvp_ok();
    CVP_TRY(interruption());
    return cvp_fail(CVP_IO_ERROR, "the worker %s as it ended", describe_ending(state).text);
}
