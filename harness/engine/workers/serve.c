#include "harness/engine/workers/serve.h"

#include <fnmatch.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/engine/cases/draw.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/compiled/loaded.h"
#include "harness/engine/trials/evidence.h"
#include "harness/engine/workers/burst.h"

/* A case gets a core for each so much of its cost. Beside others that is seldom more than one, but no long case is left
 * running by itself on one. Alone, it only keeps idle threads from spinning around a small case. */
static const double NS_PER_CORE_IN_CROWD = 2.5e8, NS_PER_CORE_ALONE = 2e6;

typedef struct service {
    const run_plan *plan;
    const contestant *contestants;
    const case_request *request;
    test_case c;
    trial trial; /* all zero until a step needs it */
    report message;
} service;

bool plan_wants(const run_plan *plan, int32_t backend, const char *variant) {
    return backend == 0 ? fnmatch(plan->variants, variant, 0) == 0 : strcmp(variant, AUTO_VARIANT) == 0;
}

static bool is_shortlisted(const shortlist *only, const char *variant) {
    bool listed = only->count == 0;
    for (int32_t i = 0; i < only->count; i++)
        listed |= strcmp(only->variants[i], variant) == 0;
    return listed;
}

/* A CUDA fault ruins the process's context. A plug-in that failed in any way may have spoilt its own state or other
 * memory, and a later case would be blamed for that. */
static bool taints_process(const run_plan *plan, const outcome *result) {
    const bool is_plugin = !backend_is_built_in(plan->backends[result->backend]);
    if (result->verdict == VERDICT_FAIL)
        return is_plugin && !plan->outlives_failures;
    return result->verdict == VERDICT_CRASH || (is_plugin && is_fault(result->verdict));
}

static bool tell(service *s, report_kind kind) {
    s->message.kind = kind;
    return send_report(WORKER_SOCKET, &s->message) == TRANSFER_DONE;
}

static void tell_of_reference(void *context, bool begins) {
    tell(context, begins ? STEP_PAUSED : STEP_STARTED);
}

static void open_trial(service *s) {
    if (s->request->burst_seconds > 0)
        trial_open(&s->trial, s->plan, s->contestants, &s->c);
    else
        trial_open_deferred(&s->trial, s->plan, s->contestants, &s->c, (reference_listener){tell_of_reference, s});
}

static void run_step(service *s) {
    trial *t = &s->trial;
    outcome *result = &s->message.outcome;
    if (!t->plan)
        open_trial(s);
    const char *evidence = s->plan->evidence;
    cvp_status saved = *evidence ? save_question(t, result) : cvp_ok();
    tell(s, STEP_STARTED);
    if (s->request->burst_seconds > 0)
        burst_run(t, s->request->burst_seconds, result, &s->message.burst);
    else
        trial_run(t, result);
    if (*evidence && saved.code == CVP_OK && result->verdict == VERDICT_FAIL)
        saved = save_answer(t);
    if (saved.code != CVP_OK)
        fprintf(stderr, "cvparity: the case's matrices were not saved: %s\n", saved.message);
}

static void skip_unbuilt(outcome *result) {
    result->verdict = VERDICT_SKIPPED;
    append_text(result->finding.detail, sizeof result->finding.detail, "the variant does not compile");
}

static bool serve_step(service *s, int32_t step, int32_t backend, const char *variant) {
    report *message = &s->message;
    *message = (report){.ticket = s->request->ticket, .outcome = {.backend = backend}};
    snprintf(message->outcome.variant, sizeof message->outcome.variant, "%s", variant);
    if (step_set_holds(&s->request->spared, step))
        message->outcome.verdict = VERDICT_SKIPPED;
    else if (build_lacks(&s->contestants[backend].backend, strcmp(variant, AUTO_VARIANT) == 0 ? NULL : variant))
        skip_unbuilt(&message->outcome);
    else
        run_step(s);
    message->is_last = taints_process(s->plan, &message->outcome);
    return tell(s, STEP_FINISHED) && !message->is_last;
}

/* A host backend that is alone keeps all cores, since its own use of them is on trial. */
static int32_t cores_for(const service *s, int32_t cores) {
    const bool is_in_crowd = s->request->jobs > 1;
    if (!is_in_crowd && (s->plan->sample_seconds > 0 || s->contestants[0].backend.memory == CVP_HOST))
        return cores;
    const double wanted = 1 + check_cost(&s->c) / (is_in_crowd ? NS_PER_CORE_IN_CROWD : NS_PER_CORE_ALONE);
    return wanted < cores ? (int32_t)wanted : cores;
}

bool serve_case(const run_plan *plan, const contestant *contestants, const case_request *request) {
    run_plan narrowed = *plan;
    narrowed.asks_only = request->only.asks_only;
    if (narrowed.asks_only)
        narrowed.backend_count = 1;
    if (request->only.sample_seconds > 0)
        narrowed.sample_seconds = request->only.sample_seconds;
    service s = {.plan = &narrowed, .contestants = contestants, .request = request, .message.ticket = request->ticket};
    if (case_parse(request->id.text, &s.c).code != CVP_OK)
        return false;
    const int32_t cores = omp_get_max_threads();
    omp_set_num_threads(cores_for(&s, cores));
    bool healthy = true;
    int32_t step = 0;
    for (int32_t backend = 0; backend < narrowed.backend_count; backend++) {
        const cvp_backend_routine routine = backend_routine(&contestants[backend].backend, s.c.suite->name);
        for (int32_t i = 0; healthy && routine_variant(&routine, i); i++) {
            const char *variant = routine_variant(&routine, i);
            if (!plan_wants(plan, backend, variant) || !is_shortlisted(&request->only, variant))
                continue;
            if (step >= request->steps_done)
                healthy = serve_step(&s, step, backend, variant);
            step++;
        }
    }
    trial_close(&s.trial);
    omp_set_num_threads(cores);
    return healthy && tell(&s, CASE_FINISHED);
}
