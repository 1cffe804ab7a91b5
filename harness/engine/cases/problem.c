#include "harness/engine/cases/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/memory_limit.h"
#include "harness/engine/cases/suite.h"

void problem_adopt(problem *p, const char *name, operand_role role, cvp_mat mat) {
    p->operands = grow(p->operands, p->count, sizeof(operand));
    const cvp_field *field = p->c.suite ? cvp_operand_named(p->c.suite->contract, name) : NULL;
    const bool is_setting = field && field->role == CVP_ROLE_SETTING;
    if (field && field->role == CVP_ROLE_UPDATED && role == ROLE_INPUT)
        role = ROLE_UPDATED;
    const placement place = field && field->flags & CVP_ON_HOST ? PLACE_PAGEABLE : PLACE_WITH_BACKEND;
    p->operands[p->count++] =
        (operand){.name = name, .role = role, .is_setting = is_setting, .mat = mat, .placement = place};
}

/* The suite's estimate speaks for the operands that are still to come, so that nothing is filled in vain. It counts an
 * operand that is both read and written twice, so only the larger of its two parts is sure to be needed. */
static double foreseen_bytes(const problem *p, const cvp_mat *next) {
    double bytes = matrix_bytes(next);
    for (int32_t i = 0; i < p->count; i++)
        bytes += matrix_bytes(&p->operands[i].mat);
    if (p->count > 0 || !p->c.suite || p->c.files)
        return bytes;
    const work least = p->c.suite->estimate(&p->c);
    return fmax(bytes, fmax(least.bytes_read, least.bytes_written));
}

cvp_status problem_add(problem *p, const char *name, operand_role role, cvp_mat shape, cvp_mat *added) {
    cvp_mat mat = shape_of(shape.rows, shape.cols, shape.channels, shape.type);
    if (!p->is_uncopied)
        CVP_TRY(memory_admits("the case", foreseen_bytes(p, &mat)));
    if (role != ROLE_OUTPUT)
        CVP_TRY(host_matrix(name, shape, &mat));
    problem_adopt(p, name, role, mat);
    if (added)
        *added = mat;
    return cvp_ok();
}

cvp_status problem_add_outputs(problem *p) {
    const cvp_field *fields = p->c.suite->contract->fields;
    const bool is_in_place = p->count > 0 && p->operands[0].role == ROLE_IN_PLACE;
    for (const cvp_field *field = fields + is_in_place; field->name; field++) {
        const char *name = field->name;
        if (cvp_is_input(field) && !(field->flags & CVP_OPTIONAL) && problem_find(p, name, 0) < 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: is missing; give %s=FILE%s", name, name,
                            field->flags & CVP_REPEATS ? ", once for each" : "");
        if (cvp_is_input(field) && !(field->flags & CVP_REPEATS) && problem_find(p, name, 1) >= 0)
            return cvp_fail(CVP_BAD_ARGUMENT, "%s: is given more than once", name);
    }
    return p->c.suite->add_outputs ? p->c.suite->add_outputs(p) : cvp_ok();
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
