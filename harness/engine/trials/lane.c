#include "harness/engine/trials/lane.h"

#include "harness/engine/calls/aftermath.h"

/* Both streams are held until both calls are queued. The second hold is enqueued a few microseconds after the first, so
 * it is shortened by various amounts to let the two calls start together. */
enum { STREAM_ROUNDS = 4, HOLD_MICROSECONDS = 300, SHORTENING_MICROSECONDS = 2 };

static cvp_status open_and_call(lane *l, const drill_run *d, partner *other, finding *f) {
    *l = (lane){.subject = other ? (subject){.trial = &other->trial, .name = other->name} : d->own};
    l->subject.stage = &l->stage;
    const problem *p = &l->subject.trial->problem;
    CVP_TRY(d->who->platform->open_sibling(d->who->platform, &l->platform));
    CVP_TRY(stage_open(&l->stage, p, l->platform, false));
    CVP_TRY(stage_reset(&l->stage));
    const cvp_status answer = invocation_open(&l->invocation, &d->who->backend, l->platform, &d->who->table,
                                              case_features(&p->c), d->variant, l->stage.args);
    if (answer.code != CVP_OK)
        return collect_answer(&l->stage, &l->invocation, answer, f);
    return subject_call(&l->subject, &l->invocation, f);
}

/* A waiver names the cases of a library's known fault, and cannot name the drills that happen to draw one. */
cvp_status lane_open(lane *l, const drill_run *d, partner *other, finding *f) {
    const cvp_status status = open_and_call(l, d, other, f);
    if (!other || d->trial->problem.profile == PROFILE_STRICT || !(f->wrong || status.code == CVP_BAD_ARGUMENT))
        return status;
    *f = (finding){0};
    return cvp_fail(CVP_UNSUPPORTED, "%s fails by itself", other->name);
}

void lane_close(lane *l) {
    invocation_close(&l->invocation);
    stage_close(&l->stage);
    if (l->platform)
        l->platform->close(l->platform);
    *l = (lane){0};
}

static cvp_status enqueue_both(subject *const subjects[2], const invocation *const calls[2], int32_t round) {
    for (int32_t i = 0; i < 2; i++)
        CVP_TRY(stage_reset(subjects[i]->stage));
    for (int32_t i = 0; i < 2; i++) {
        cvp_platform *platform = subjects[i]->stage->platform;
        if (platform->delay)
            CVP_TRY(platform->delay(platform, HOLD_MICROSECONDS - i * round * SHORTENING_MICROSECONDS));
    }
    CVP_TRY(invocation_run(calls[round % 2]));
    return invocation_run(calls[1 - round % 2]);
}

static cvp_status collect(drill_run *d, subject *s) {
    CVP_TRY(stage_collect(s->stage, &d->finding));
    subject_judge(s, &d->who->backend, &d->finding);
    return cvp_ok();
}

static cvp_status take_rounds(drill_run *d, lane *second) {
    subject *const subjects[2] = {&d->own, &second->subject};
    const invocation *const calls[2] = {d->invocation, &second->invocation};
    const char *name = second->subject.name;
    for (int32_t round = 0; round < (second->platform->delay ? STREAM_ROUNDS : 1); round++) {
        CVP_TRY(end_step(d, enqueue_both(subjects, calls, round), "one thread calling this case and %s", name));
        CVP_TRY(end_step(d, collect(d, subjects[0]), "this case while one thread also calls %s", name));
        CVP_TRY(end_step(d, collect(d, subjects[1]), "%s while one thread also calls this case", name));
    }
    return cvp_ok();
}

cvp_status call_on_two_streams(drill_run *d, partner *other) {
    lane second;
    const cvp_status opened = lane_open(&second, d, other, &d->finding);
    cvp_status status = cvp_ok();
    if (opened.code != CVP_UNSUPPORTED)
        status = end_step(d, opened, "%s on a second state", other->name);
    if (opened.code == CVP_OK && status.code == CVP_OK)
        status = take_rounds(d, &second);
    lane_close(&second);
    return status;
}
