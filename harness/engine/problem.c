#include "harness/engine/problem.h"

#include <stdlib.h>
#include <string.h>

#include "harness/engine/memory.h"

void problem_adopt(problem *p, const char *name, operand_role role, cvp_mat mat) {
    p->operands = grow(p->operands, p->count, sizeof(operand));
    p->operands[p->count++] = (operand){.name = name, .role = role, .mat = mat};
}

cvp_status problem_add(problem *p, const char *name, operand_role role, cvp_mat shape, cvp_mat *added) {
    cvp_mat mat = shape_of(shape.rows, shape.cols, shape.channels, shape.type);
    if (role != ROLE_OUTPUT)
        CVP_TRY(host_matrix(name, shape, &mat));
    problem_adopt(p, name, role, mat);
    if (added)
        *added = mat;
    return cvp_ok();
}

int32_t problem_find(const problem *p, const char *name, int32_t ordinal) {
    for (int32_t i = 0; i < p->count; i++)
        if (strcmp(p->operands[i].name, name) == 0 && ordinal-- == 0)
            return i;
    return -1;
}

cvp_mat problem_view(const problem *p, const cvp_mat *views, const char *name, int32_t ordinal) {
    const int32_t found = problem_find(p, name, ordinal);
    if (found < 0)
        return (cvp_mat){0};
    return views ? views[found] : p->operands[found].mat;
}

void problem_truncate(problem *p, int32_t count) {
    while (p->count > count)
        free(p->operands[--p->count].mat.data);
}

void problem_free(problem *p) {
    problem_truncate(p, 0);
    free(p->operands);
    p->operands = NULL;
}
