#include "harness/engine/trials/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/engine/calls/aftermath.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/given.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/trials/drill.h"
#include "harness/engine/trials/timed.h"

/* Beyond this the reference would take minutes, and the judge works out a sample by itself. */
static const double MOST_REFERENCE_OPERATIONS = 0x1p39;

static bool is_reference(const cvp_backend *backend) {
    return backend->routines == cvp_ref_backend()->routines;
}

void contestant_hasten(const contestant *who, const run_plan *plan) {
    if (who->platform->hasten && plan->sample_seconds == 0 && !plan->bare && mode_may_be_hastened(plan->mode))
        who->platform->hasten(who->platform, is_gpu_backend(&who->backend));
}

cvp_status work_out_reference(const problem *p, cvp_mat **expected) {
    CVP_TRY(host_views_open(p, expected));
    void *args = problem_bind(p, *expected);
    const cvp_call call = {.size = sizeof call, .routine = p->c.suite->name};
    const cvp_status status = backend_routine(cvp_ref_backend(), call.routine).run(&call, args);
    free(args);
    return status;
}

cvp_status trial_expect(trial *t) {
    const suite *routine = t->problem.c.suite;
    host_views_free(&t->problem, t->expected);
    t->expected = NULL;
    t->passed_count = 0;
    if (!t->plan->asks_only && !routine->judges_alone &&
        case_estimate(&t->problem.c).operations <= MOST_REFERENCE_OPERATIONS)
        for (int32_t i = 0; i < t->plan->backend_count; i++)
            if (!is_reference(&t->contestants[i].backend))
                return work_out_reference(&t->problem, &t->expected);
    return cvp_ok();
}

static cvp_status set_up(trial *t) {
    CVP_TRY(t->asked.files ? given_load(t->plan->given, &t->problem) : t->asked.suite->generate(&t->problem));
    t->generated_count = t->problem.count;
    CVP_TRY(problem_add_outputs(&t->problem));
    drill_adjust(&t->problem);
    return t->deferral.tell ? cvp_ok() : trial_expect(t);
}

static trial blank_trial(const run_plan *plan, const contestant *contestants, const test_case *c) {
    return (trial){.plan = plan,
                   .contestants = contestants,
                   .asked = *c,
                   .problem = {.profile = plan->profile, .c = *c, .is_only_asked = plan->asks_only},
                   .staged_backend = -1,
                   .best_ns = HUGE_VAL};
}

void trial_open_deferred(trial *t, const run_plan *plan, const contestant *contestants, const test_case *c,
                         reference_listener listener) {
    *t = blank_trial(plan, contestants, c);
    t->deferral = listener;
    t->readiness = set_up(t);
}

void trial_open(trial *t, const run_plan *plan, const contestant *contestants, const test_case *c) {
    trial_open_deferred(t, plan, contestants, c, (reference_listener){0});
}

static cvp_status expect_if_deferred(trial *t) {
    const reference_listener listener = t->deferral;
    if (!listener.tell)
        return cvp_ok();
    t->deferral = (reference_listener){0};
    listener.tell(listener.context, true);
    t->readiness = trial_expect(t);
    listener.tell(listener.context, false);
    return t->readiness;
}

static cvp_status copy_operands(problem *p, const problem *from, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const operand *source = &from->operands[i];
        cvp_mat copy = source->mat;
        if (copy.data)
            CVP_TRY(problem_add(p, source->name, source->role, source->mat, &copy));
        else /* an output, or a matrix that is given without memory */
            problem_adopt(p, source->name, source->role, copy);
        p->operands[i] = *source;
        p->operands[i].mat = copy;
        if (copy.data)
            copy_rows(&copy, &source->mat);
    }
    return cvp_ok();
}

cvp_status trial_open_copy(trial *t, const trial *base) {
    *t = blank_trial(base->plan, base->contestants, &base->problem.c);
    t->problem.has_other_data = true;
    return copy_operands(&t->problem, &base->problem, base->problem.count);
}

static cvp_status set_up_on_inputs(trial *t, const trial *base) {
    problem *p = &t->problem;
    CVP_TRY(copy_operands(p, &base->problem, base->generated_count));
    CVP_TRY(problem_add_outputs(p));
    CVP_TRY(work_out_reference(p, &t->expected));
    finding f = {0};
    p->c.suite->judge(p, t->expected, NULL, &f);
    return f.wrong ? cvp_fail(CVP_BAD_ARGUMENT, "the inputs do not suit the case: %s", f.detail) : cvp_ok();
}

void trial_open_on_inputs(trial *t, const trial *base, const test_case *c) {
    *t = blank_trial(base->plan, base->contestants, c);
    t->readiness = set_up_on_inputs(t, base);
}

void trial_judge(const trial *t, const stage *s, const cvp_backend *backend, finding *f) {
    if (f->wrong)
        return;
    t->problem.c.suite->judge(&t->problem, s->got, is_reference(backend) ? NULL : t->expected, f);
    for (int32_t i = 0; f->wrong && i < t->problem.count; i++)
        if (guarded_is_untouched(&s->buffers[i]))
            append_text(f->detail, sizeof f->detail, "; nothing was written to %s", t->problem.operands[i].name);
}

uint64_t trial_judge_once(trial *t, const stage *s, const cvp_backend *backend, finding *f) {
    if (f->wrong)
        return 0;
    const uint64_t digest = stage_digest(s);
    for (int32_t i = 0; i < t->passed_count; i++) {
        if (t->passed[i].digest == digest) {
            *f = t->passed[i].finding;
            return digest;
        }
    }
    trial_judge(t, s, backend, f);
    if (!f->wrong) {
        t->passed = grow(t->passed, t->passed_count, sizeof *t->passed);
        t->passed[t->passed_count++] = (passed_bits){digest, *f};
    }
    return digest;
}

void trial_judge_again(const trial *t, const stage *s, const cvp_backend *backend, uint64_t passed, finding *f) {
    if (stage_digest(s) == passed)
        return;
    trial_judge(t, s, backend, f);
    if (t->problem.profile == PROFILE_STRICT)
        finding_object(f, 0, 0, "the result is within its bound, but its bits changed");
}

/* Only the gpu backend is known to keep all its work on the stream, behind what is enqueued there. */
static cvp_status wait_unless_on_stream(const trial *t, const cvp_backend *backend) {
    return is_gpu_backend(backend) ? cvp_ok() : t->stage.platform->wait(t->stage.platform);
}

static cvp_status reset(trial *t, const cvp_backend *backend, poison kind) {
    if (t->mirror.stage) {
        CVP_TRY(mirror_reset(&t->mirror, kind));
        return wait_unless_on_stream(t, backend);
    }
    CVP_TRY(stage_choose_poison(&t->stage, kind));
    return stage_reset(&t->stage);
}

static cvp_status collect_decline(trial *t, const invocation *v, cvp_status answer, finding *f) {
    CVP_TRY(wait_unless_on_stream(t, v->backend));
    CVP_TRY(t->mirror.stage ? mirror_collect(&t->mirror, f) : stage_collect(&t->stage, f));
    return settle_answer(v, answer, f);
}

/* Collects the outputs, unless every buffer is just as it is after a call that gave the mirror's answer. */
static cvp_status call_and_collect(trial *t, const invocation *v, bool *is_answer, finding *f) {
    *is_answer = false;
    const cvp_status answer = invocation_run(v);
    if (answer.code == CVP_UNSUPPORTED)
        return collect_decline(t, v, answer, f);
    CVP_TRY(answer);
    if (!t->mirror.stage)
        return stage_collect(&t->stage, f);
    CVP_TRY(wait_unless_on_stream(t, v->backend));
    CVP_TRY(mirror_matches(&t->mirror, is_answer));
    return *is_answer ? cvp_ok() : mirror_collect(&t->mirror, f);
}

/* The call meets the other poison, so that a result which depends on poison changes. */
static cvp_status repeat(trial *t, const invocation *v, uint64_t first, outcome *result) {
    CVP_TRY(reset(t, v->backend, POISON_SECOND));
    finding again = {0};
    bool is_answer;
    const cvp_status answer = call_and_collect(t, v, &is_answer, &again);
    if (answer.code == CVP_UNSUPPORTED)
        return cvp_fail(CVP_BAD_ARGUMENT, "it was accepted once, and then declined: %s", answer.message);
    CVP_TRY(answer);
    if (is_answer)
        return cvp_ok();
    trial_judge_again(t, &t->stage, v->backend, first, &again);
    if (again.wrong)
        append_text(again.detail, sizeof again.detail, " (on a repeated call%s; the first was right)",
                    t->plan->bare ? "" : " with other poison");
    finding_merge(&result->finding, &again);
    return cvp_ok();
}

static cvp_status stage_for(trial *t, int32_t backend) {
    if (t->staged_backend == backend)
        return cvp_ok();
    t->staged_backend = -1;
    t->passed_count = 0;
    drill_release(t);
    timed_unstage(t);
    mirror_close(&t->mirror);
    stage_close(&t->stage);
    CVP_TRY(stage_open(&t->stage, &t->problem, t->contestants[backend].platform, t->plan->bare));
    t->staged_backend = backend;
    /* Drills and timing go on from the stage's own copies. */
    if (t->asked.drill == DRILL_NONE && t->plan->sample_seconds == 0 && !t->plan->asks_only)
        mirror_open(&t->mirror, &t->stage);
    return cvp_ok();
}

static cvp_status reset_without_data(trial *t, const cvp_backend *backend) {
    if (t->mirror.stage) {
        CVP_TRY(mirror_reset_without_data(&t->mirror));
        return wait_unless_on_stream(t, backend);
    }
    CVP_TRY(reset(t, backend, POISON_FIRST));
    return stage_hide_data(&t->stage);
}

/* What `prepare` wrote to an operand is a fault, which a reset would hide. */
static cvp_status show_data(trial *t, const cvp_backend *backend) {
    if (!t->mirror.stage)
        return stage_show_data(&t->stage);
    CVP_TRY(mirror_show_data(&t->mirror));
    return wait_unless_on_stream(t, backend);
}

static cvp_status open_invocation(const trial *t, invocation *v, const contestant *who, const char *variant) {
    return invocation_open(v, &who->backend, who->platform, &who->table, case_features(&t->problem.c), variant,
                           t->stage.args);
}

/* Putting the data back would hide a change to an input, so the backend is asked again once they are there. */
static cvp_status ask_again_with_data(trial *t, invocation *v, cvp_status decline, finding *f) {
    CVP_TRY(show_data(t, v->backend));
    (void)invocation_rebind(v, t->stage.args);
    return collect_decline(t, v, decline, f);
}

/* `supports` and `prepare` see zeros for the data, so nothing that they work out from them is right. */
static cvp_status open_without_data(trial *t, invocation *v, const contestant *who, const char *variant, finding *f) {
    const cvp_backend_routine routine = backend_routine(&who->backend, t->problem.c.suite->name);
    const bool may_look = routine.supports || routine.prepare;
    CVP_TRY(may_look ? reset_without_data(t, &who->backend) : reset(t, &who->backend, POISON_FIRST));
    const cvp_status answer = open_invocation(t, v, who, variant);
    if (answer.code == CVP_UNSUPPORTED && v->opened && !is_gpu_backend(&who->backend))
        return ask_again_with_data(t, v, answer, f);
    CVP_TRY(answer);
    return may_look ? show_data(t, &who->backend) : cvp_ok();
}

/* Gives the digest of outputs that pass. */
static cvp_status call_first(trial *t, const invocation *v, uint64_t *digest, finding *f) {
    bool is_answer;
    CVP_TRY(call_and_collect(t, v, &is_answer, f));
    if (is_answer) {
        *digest = t->answer.digest;
        *f = t->answer.finding;
        return cvp_ok();
    }
    if (f->wrong || t->plan->asks_only)
        return cvp_ok();
    *digest = trial_judge_once(t, &t->stage, v->backend, f);
    if (f->wrong || !t->mirror.stage)
        return cvp_ok();
    t->answer = (passed_bits){*digest, *f};
    return mirror_adopt(&t->mirror);
}

static cvp_status run_variant(trial *t, invocation *v, outcome *result) {
    const contestant *who = &t->contestants[result->backend];
    CVP_TRY(drill_applies(t, who->platform));
    CVP_TRY(stage_for(t, result->backend));
    if (t->plan->asks_only && is_gpu_backend(&who->backend)) /* it declines in `prepare`, and reads no operand there */
        return open_invocation(t, v, who, result->variant);
    CVP_TRY(open_without_data(t, v, who, result->variant, &result->finding));
    if (result->finding.wrong)
        return cvp_ok();
    if (!t->plan->asks_only)
        CVP_TRY(expect_if_deferred(t));
    uint64_t first = 0;
    CVP_TRY(call_first(t, v, &first, &result->finding));
    if (result->finding.wrong || t->plan->asks_only)
        return cvp_ok();
    CVP_TRY(t->plan->sample_seconds > 0 ? time_variant(t, v, first, result) : repeat(t, v, first, result));
    return result->finding.wrong ? cvp_ok() : drill_perform(t, v, first, result);
}

verdict verdict_of_error(cvp_code code) {
    switch (code) {
    case CVP_UNSUPPORTED:
        return VERDICT_UNSUPPORTED;
    case CVP_OUT_OF_MEMORY:
        return VERDICT_SKIPPED;
    case CVP_DEVICE_ERROR:
    case CVP_NO_DEVICE:
        return VERDICT_CRASH;
    default:
        return VERDICT_FAIL;
    }
}

void trial_run(trial *t, outcome *result) {
    finding *f = &result->finding;
    invocation v = {0};
    cvp_status status = t->readiness.code == CVP_OK ? run_variant(t, &v, result) : t->readiness;
    if (status.code == CVP_OK)
        status = invocation_check_scratch(&v, f);
    invocation_close(&v);

    if (t->readiness.code != CVP_OK) {
        result->verdict = VERDICT_SKIPPED;
        append_text(f->detail, sizeof f->detail, "the case could not be set up: %s", t->readiness.message);
    } else if (status.code == CVP_OK) {
        result->verdict = f->wrong ? VERDICT_FAIL : VERDICT_PASS;
    } else {
        result->verdict = verdict_of_error(status.code);
        *f = (finding){0};
        append_text(f->detail, sizeof f->detail, "%s%s",
                    result->verdict == VERDICT_FAIL ? "error in a valid call: " : "", status.message);
    }
    if (result->verdict != VERDICT_PASS)
        result->timing = (timing){0};
    if (result->timing.count > 0)
        t->best_ns = fmin(t->best_ns, result->timing.ns.value);
}

void trial_close(trial *t) {
    drill_release(t);
    timed_release(t);
    mirror_close(&t->mirror);
    free(t->passed);
    t->passed = NULL;
    stage_close(&t->stage);
    host_views_free(&t->problem, t->expected);
    t->expected = NULL;
    problem_free(&t->problem);
}
