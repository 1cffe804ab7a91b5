/* Spoiled calls that the reference refuses must be refused too, write nothing, and leave the state fit for use. */
#include <stdlib.h>

#include "harness/engine/calls/host_platform.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/trials/steps.h"

/* A device may be shared, and other people's kernels must not be sent outside the case's memory. */
static bool may_be_tried(const drill_run *d, const corruption *c) {
    return !corruption_is_wild(c) || d->who->backend.memory == CVP_HOST || is_gpu_backend(&d->who->backend);
}

static void keep_refused(const drill_run *d, const stage *oracle, corruption_list *list) {
    const cvp_contract *contract = d->trial->asked.suite->contract;
    *list = list_corruptions(oracle);
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++) {
        void *args = may_be_tried(d, &list->items[i]) ? corrupted_args(oracle, &list->items[i]) : NULL;
        const cvp_code code = args ? contract->validate(args, CVP_HOST).code : CVP_UNSUPPORTED;
        free(args);
        if (code == CVP_BAD_ARGUMENT)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static cvp_status ask_reference(const drill_run *d, corruption_list *list) {
    cvp_platform *host = open_host_platform();
    stage oracle;
    const cvp_status status = stage_open(&oracle, &d->trial->problem, host, false);
    if (status.code == CVP_OK)
        keep_refused(d, &oracle, list);
    stage_close(&oracle);
    host->close(host);
    return status;
}

static cvp_status expect_refusal(drill_run *d, const corruption *c) {
    void *args = corrupted_args(d->own.stage, c);
    if (!args)
        return cvp_ok();
    cvp_status answer = invocation_rebind(d->invocation, args);
    if (answer.code == CVP_OK)
        answer = invocation_run(d->invocation);
    free(args);
    if (answer.code == CVP_DEVICE_ERROR || answer.code == CVP_NO_DEVICE)
        return answer;
    if (answer.code == CVP_OK) {
        finding_object(&d->finding, 0, 0, "the call was accepted, and the reference refuses it");
        return d->who->platform->wait(d->who->platform);
    }
    if (!*answer.message && d->trial->problem.profile == PROFILE_STRICT)
        finding_object(&d->finding, 0, 0, "the call was refused without a message");
    return cvp_ok();
}

static cvp_status expect_no_write(const stage *s, finding *f) {
    CVP_TRY(s->platform->wait(s->platform));
    for (int32_t i = 0; i < s->problem->count; i++)
        CVP_TRY(guarded_expect_unchanged(&s->buffers[i], f));
    return cvp_ok();
}

static cvp_status try_all(drill_run *d, const corruption *first, const corruption *end, bool looks_after_each) {
    const problem *p = &d->trial->problem;
    CVP_TRY(stage_reset(d->own.stage));
    for (const corruption *c = first; c < end; c++) {
        cvp_status status = expect_refusal(d, c);
        if (status.code == CVP_OK && looks_after_each)
            status = expect_no_write(d->own.stage, &d->finding);
        if (status.code != CVP_OK || d->finding.wrong)
            return end_step(d, status, "%s", corruption_text(p, c).text);
    }
    return cvp_ok();
}

/* Reading the buffers back costs far more than a refusal, so it is done for each only to find the one that wrote. */
static cvp_status try_batch(drill_run *d, const corruption *first, const corruption *end) {
    const short_text last = corruption_text(&d->trial->problem, end - 1);
    CVP_TRY(try_all(d, first, end, false));
    finding written = {0};
    const cvp_status looked = expect_no_write(d->own.stage, &written);
    if (written.wrong) {
        CVP_TRY(try_all(d, first, end, true));
        d->finding = written;
    }
    CVP_TRY(end_step(d, looked, "the refusals up to %s", last.text));
    return end_step(d, subject_switch_to(&d->own, d->invocation, &d->finding), "this case after refusing %s",
                    last.text);
}

cvp_status drill_refusals(drill_run *d) {
    drill_kit *kit = d->trial->kit;
    if (!kit->is_made)
        CVP_TRY(end_step(d, ask_reference(d, &kit->corruptions), "asking the reference"));
    kit->is_made = true;
    const corruption_list *list = &kit->corruptions;
    /* Batches of 1, 4, 16 and so on. */
    for (int32_t first = 0; first < list->count; first = 4 * first + 1)
        CVP_TRY(try_batch(d, list->items + first, list->items + cvp_min(4 * first + 1, list->count)));
    return cvp_ok();
}
