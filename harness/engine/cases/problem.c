#include "harness/engine/cases/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/memory_limit.h"
#include "harness/engine/cases/suite.h"

void problem_adopt(problem *p, const char *name, operand_role role, cvp_mat mat) {
    p->operands = grow(p->operands, p->count, sizeof(operand));
    p->operands[p->count++] = (operand){.name = name, .role = role, .mat = mat};
}

/* The suite's estimate speaks for the operands that are still to come, so that nothing is filled in vain. It counts an
 * operand that is both read and written twice, so only the larger of its two parts is sure to be needed. */
static double foreseen_bytes(const problem *p, const cvp_mat *next) {
    double bytes = matrix_bytes(next);
    for (int32_t i = 0; i < p->count; i++)
        bytes += matrix_bytes(&p->operands[i].mat);
    if (p->count > 0 || !p->c.suite)
        return bytes;
    const work least = p->c.suite->estimate(&p->c);
    return fmax(bytes, fmax(least.bytes_read, least.bytes_written));
}

cvp_status problem_add(problem *p, const char *name, operand_role role, cvp_mat shape, cvp_mat *added) {
    cvp_mat mat = shape_of(shape.rows, shape.cols, shape.channels, shape.type);
    CVP_TRY(memory_admits("the case", foreseen_bytes(p, &mat)));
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
