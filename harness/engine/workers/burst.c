#include "harness/engine/workers/burst.h"

#include "harness/base/text.h"
#include "harness/engine/calls/aftermath.h"
#include "harness/engine/calls/host_platform.h"
#include "harness/engine/calls/repeater.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/trials/other_data.h"

/* Batches double up to this, beside which the pause between two is nothing. */
static const double BATCH_SECONDS = 0.01;

typedef struct burst {
    const trial *trial;
    stage stage;
    invocation invocation;
    repeater repeater;
    burst_tally *tally;
} burst;

static cvp_status collect_and_judge(burst *b, finding *f) {
    CVP_TRY(stage_collect(&b->stage, f));
    trial_judge(b->trial, &b->stage, b->invocation.backend, f);
    return cvp_ok();
}

static cvp_status run_batch(burst *b, int32_t count, finding *f) {
    const double started = monotonic_seconds();
    int64_t differing = 0;
    finding changed = {0};
    CVP_TRY(repeater_run(&b->repeater, &b->invocation, count, &differing, &changed));
    b->tally->seconds += monotonic_seconds() - started;
    b->tally->calls += count;
    if (differing > 0 && b->trial->problem.profile == PROFILE_PORTABLE) {
        changed = (finding){0};
        CVP_TRY(collect_and_judge(b, &changed));
        differing = changed.wrong;
        if (changed.wrong)
            append_text(changed.detail, sizeof changed.detail, " (on a repeat; the first call was right)");
    }
    b->tally->mismatches += differing;
    finding_merge(f, &changed);
    return cvp_ok();
}

static cvp_status repeat_for(burst *b, double seconds, finding *f) {
    /* Under `portable` other bits go to the judge, so no later call may have overwritten them. */
    const int32_t longest = b->trial->problem.profile == PROFILE_PORTABLE ? 1 : b->repeater.longest_batch;
    double now = monotonic_seconds();
    const double deadline = now + seconds;
    for (int32_t count = 1; now < deadline && !f->wrong;) {
        const double started = now;
        CVP_TRY(run_batch(b, count, f));
        now = monotonic_seconds();
        if (now - started < BATCH_SECONDS && 2 * count <= longest)
            count *= 2;
    }
    return cvp_ok();
}

static cvp_status judge_then_repeat(burst *b, double seconds, outcome *result) {
    const problem *p = &b->trial->problem;
    const contestant *who = &b->trial->contestants[result->backend];
    finding *f = &result->finding;
    CVP_TRY(stage_open(&b->stage, p, who->platform, false));
    CVP_TRY(stage_reset(&b->stage));
    CVP_TRY(repeater_open(&b->repeater, &b->stage));
    cvp_status answer = invocation_open(&b->invocation, &who->backend, who->platform, &who->table, case_features(&p->c),
                                        result->variant, b->stage.args);
    if (answer.code == CVP_OK)
        answer = invocation_run(&b->invocation);
    CVP_TRY(answer.code == CVP_OK ? collect_and_judge(b, f) : collect_answer(&b->stage, &b->invocation, answer, f));
    b->tally->calls++;
    b->tally->mismatches += f->wrong;
    if (f->wrong)
        return cvp_ok();

    CVP_TRY(repeater_adopt(&b->repeater));
    CVP_TRY(repeat_for(b, seconds, f));
    /* The inputs were not watched, and a change in one may be the cause of a mismatch. */
    finding damage = {0};
    CVP_TRY(collect_answer(&b->stage, &b->invocation, cvp_ok(), &damage));
    if (damage.wrong && f->wrong)
        append_text(f->detail, sizeof f->detail, "; %s", damage.detail);
    b->tally->mismatches += damage.wrong && !f->wrong;
    finding_merge(f, &damage);
    /* Repeats prove nothing of a backend that keeps its result. `gpu` and `ref` are spared the pause. */
    if (f->wrong || is_gpu_backend(&who->backend) || who->backend.routines == cvp_ref_backend()->routines)
        return cvp_ok();
    CVP_TRY(call_on_other_data(b->trial, &b->stage, &b->invocation, f));
    b->tally->calls++;
    b->tally->mismatches += f->wrong;
    return cvp_ok();
}

void burst_run(const trial *t, double seconds, outcome *result, burst_tally *tally) {
    burst b = {.trial = t, .tally = tally};
    const cvp_status status = t->readiness.code == CVP_OK ? judge_then_repeat(&b, seconds, result) : t->readiness;
    invocation_close(&b.invocation);
    repeater_close(&b.repeater);
    stage_close(&b.stage);
    finding *f = &result->finding;
    if (status.code == CVP_OK)
        result->verdict = f->wrong ? VERDICT_FAIL : VERDICT_PASS;
    else if (t->readiness.code != CVP_OK)
        result->verdict = VERDICT_SKIPPED;
    else if (status.code == CVP_UNSUPPORTED && tally->calls > 0) /* once accepted, a call cannot be declined */
        result->verdict = VERDICT_FAIL;
    else
        result->verdict = verdict_of_error(status.code);
    if (status.code != CVP_OK)
        append_text(f->detail, sizeof f->detail, "%s%s", *f->detail ? "; " : "", status.message);
}
