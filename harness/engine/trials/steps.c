#include "harness/engine/trials/steps.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/engine/calls/aftermath.h"

bool keep_partner(const drill_run *d, partner *added, cvp_status opened) {
    if (opened.code != CVP_OK) {
        trial_close(&added->trial);
        free(added);
        return false;
    }
    drill_kit *kit = d->trial->kit;
    kit->partners = grow((void *)kit->partners, kit->partner_count, sizeof(partner *));
    kit->partners[kit->partner_count++] = added;
    return true;
}

void add_partner(const drill_run *d, test_case c, bool shares_inputs) {
    partner *added = allocate(1, sizeof *added);
    c.drill = DRILL_NONE;
    snprintf(added->name, sizeof added->name, "%s%s", case_format(&c).text,
             shares_inputs ? " on this case's inputs" : "");
    if (shares_inputs)
        trial_open_on_inputs(&added->trial, d->trial, &c);
    else
        trial_open(&added->trial, d->trial->plan, d->trial->contestants, &c);
    keep_partner(d, added, added->trial.readiness);
}

void subject_judge(subject *s, const cvp_backend *backend, finding *f) {
    if (s->has_passed) {
        trial_judge_again(s->trial, s->stage, backend, s->digest, f);
        return;
    }
    s->digest = trial_judge_once(s->trial, s->stage, backend, f);
    s->has_passed = !f->wrong;
}

cvp_status subject_call(subject *s, const invocation *v, finding *f) {
    CVP_TRY(stage_reset(s->stage));
    CVP_TRY(collect_answer(s->stage, v, invocation_run(v), f));
    subject_judge(s, v->backend, f);
    return cvp_ok();
}

/* The inputs are in place before `prepare`, as they are for a case's first call. */
cvp_status subject_switch_to(subject *s, invocation *v, finding *f) {
    s->stage->inputs_intact = false;
    CVP_TRY(stage_reset(s->stage));
    const cvp_status prepared = invocation_rebind(v, s->stage->args);
    CVP_TRY(collect_answer(s->stage, v, prepared.code == CVP_OK ? invocation_run(v) : prepared, f));
    subject_judge(s, v->backend, f);
    return cvp_ok();
}

cvp_status end_step(drill_run *d, cvp_status status, const char *format, ...) {
    finding *f = &d->finding;
    if (status.code == CVP_OK && !f->wrong)
        return status;
    char step[sizeof status.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
    /* The backend has taken this call before, so declining it now is a fault. */
    const cvp_code code = status.code == CVP_OK || status.code == CVP_UNSUPPORTED ? CVP_BAD_ARGUMENT : status.code;
    const cvp_status ended = cvp_fail(code, "drill %s, %s: %s", drill_names[d->trial->asked.drill], step,
                                      f->wrong ? f->detail : status.message);
    snprintf(f->detail, sizeof f->detail, "%s", ended.message);
    return ended;
}
