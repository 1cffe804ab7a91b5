#include "harness/engine/trials/evidence.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/compiled/loaded.h"
#include "harness/engine/repro/launches.h"
#include "harness/engine/repro/program.h"
#include "harness/engine/repro/slack.h"
#include "harness/formats/npy.h"

static cvp_status save(const trial *t, int32_t index, const cvp_mat *view, const char *prefix) {
    char *path = format_text("%s/%s_%s.npy", t->plan->evidence, prefix, operand_file_name(&t->problem, index).text);
    const cvp_status status = npy_write(path, view);
    free(path);
    return status;
}

static cvp_status save_output(const trial *t, const answers *a, int32_t index) {
    CVP_TRY(save(t, index, &a->expected[index], "expected"));
    cvp_mat slack;
    CVP_TRY(find_slack(&t->problem, a, index, &slack));
    const cvp_status status = save(t, index, &slack, "slack");
    free(slack.data);
    return status;
}

static cvp_status save_matrices(const trial *t) {
    const problem *p = &t->problem;
    answers a;
    cvp_status status = answers_open(p, &a);
    for (int32_t i = 0; i < p->count && status.code == CVP_OK; i++) {
        if (p->operands[i].role != ROLE_OUTPUT)
            status = save(t, i, &p->operands[i].mat, "input");
        if (p->operands[i].role != ROLE_INPUT && status.code == CVP_OK)
            status = save_output(t, &a, i);
    }
    answers_close(p, &a);
    return status;
}

static cvp_status save_kernel(const trial *t, const cvp_backend *backend, const char *variant) {
    char *from = build_library(backend, strcmp(variant, AUTO_VARIANT) == 0 ? NULL : variant);
    char *to = format_text("%s/" KERNEL_LIBRARY, t->plan->evidence);
    const cvp_status status = from ? copy_file(from, to) : cvp_ok();
    free(to);
    free(from);
    return status;
}

cvp_status save_question(const trial *t, const outcome *step) {
    const contestant *who = &t->contestants[step->backend];
    CVP_TRY(t->readiness);
    CVP_TRY(save_matrices(t));
    CVP_TRY(save_kernel(t, &who->backend, step->variant));
    CVP_TRY(write_repro(&t->problem, who->platform, t->plan));
    return log_launches(who->platform, t->plan->evidence);
}

cvp_status save_answer(const trial *t) {
    const problem *p = &t->problem;
    if (!t->stage.got)
        return cvp_ok();
    for (int32_t i = 0; i < p->count; i++)
        if (p->operands[i].role != ROLE_INPUT)
            CVP_TRY(save(t, i, &t->stage.got[i], "got"));
    finding f = {0};
    p->c.suite->judge(p, t->stage.got, t->expected, &f);
    return f.wrong ? note_wrong_outputs(t->plan) : cvp_ok();
}
