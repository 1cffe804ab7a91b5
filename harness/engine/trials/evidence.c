#include "harness/engine/trials/evidence.h"

#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/formats/npy.h"

/* Operands that share a name, as the images of a collection do, are numbered from the second on. */
static cvp_status save(const problem *p, int32_t index, const cvp_mat *view, const char *folder, const char *prefix) {
    const char *name = p->operands[index].name;
    int32_t ordinal = 0;
    while (problem_find(p, name, ordinal) != index)
        ordinal++;
    char *path = ordinal == 0 ? format_text("%s/%s_%s.npy", folder, prefix, name)
                              : format_text("%s/%s_%s_%d.npy", folder, prefix, name, ordinal);
    const cvp_status status = npy_write(path, view);
    free(path);
    return status;
}

cvp_status save_question(const trial *t, const char *folder) {
    const problem *p = &t->problem;
    CVP_TRY(t->readiness);
    cvp_mat *expected = NULL;
    cvp_status status = work_out_reference(p, &expected);
    for (int32_t i = 0; i < p->count && status.code == CVP_OK; i++) {
        if (p->operands[i].role != ROLE_OUTPUT)
            status = save(p, i, &p->operands[i].mat, folder, "input");
        if (p->operands[i].role != ROLE_INPUT && status.code == CVP_OK)
            status = save(p, i, &expected[i], folder, "expected");
    }
    host_views_free(p, expected);
    return status;
}

cvp_status save_answer(const trial *t, const char *folder) {
    for (int32_t i = 0; t->stage.got && i < t->problem.count; i++)
        if (t->problem.operands[i].role != ROLE_INPUT)
            CVP_TRY(save(&t->problem, i, &t->stage.got[i], folder, "got"));
    return cvp_ok();
}
