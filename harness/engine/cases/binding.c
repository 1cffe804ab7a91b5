#include "harness/engine/cases/binding.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/engine/cases/suite.h"

static void bind_matrices(const problem *p, const cvp_field *field, const cvp_mat *views, cvp_mat *member) {
    /* In place, the first operand is both the source and the output. */
    if (field == p->c.suite->contract->fields && p->count > 0 && p->operands[0].role == ROLE_IN_PLACE) {
        *member = views ? views[0] : p->operands[0].mat;
        return;
    }
    for (int32_t i = 0; i < (int32_t)(field->bytes / sizeof *member); i++)
        member[i] = problem_view(p, views, field->name, i);
}

/* Returns the end of what it took of `room`. */
static cvp_mat *bind_list(const problem *p, const cvp_field *field, const cvp_mat *views, cvp_mat_list *member,
                          cvp_mat *room) {
    *member = (cvp_mat_list){room, 0};
    for (int32_t i = 0; i < p->count; i++)
        if (strcmp(p->operands[i].name, field->name) == 0)
            room[member->count++] = views ? views[i] : p->operands[i].mat;
    return room + member->count;
}

/* Arrays of numbers are left to the suite. */
static void bind_number(const cvp_field *field, double value, void *member) {
    if (field->kind == CVP_FIELD_ENUM)
        *(int32_t *)member = (int32_t)value + 1; /* choices count from 0 */
    else if (field->kind == CVP_FIELD_S32 && field->bytes == sizeof(int32_t))
        *(int32_t *)member = (int32_t)value;
    else if (field->kind == CVP_FIELD_S64)
        *(int64_t *)member = (int64_t)value;
    else if (field->kind == CVP_FIELD_F32)
        *(float *)member = (float)value;
    else if (field->kind == CVP_FIELD_F64 && field->bytes == sizeof(double))
        *(double *)member = value;
}

void bind_into(const problem *p, const cvp_mat *inputs, const cvp_mat *outputs, void *args) {
    const suite *routine = p->c.suite;
    memcpy(args, routine->contract->defaults, routine->contract->args_size);
    cvp_mat *room = (cvp_mat *)((uint8_t *)args + routine->contract->args_size);
    for (const cvp_field *field = routine->contract->fields; field->name; field++) {
        void *member = (uint8_t *)args + field->offset;
        const cvp_mat *views = field->role >= CVP_ROLE_UPDATED ? outputs : inputs;
        if (field->flags & CVP_LISTED)
            room = bind_list(p, field, views, member, room);
        else if (field->kind == CVP_FIELD_MATRIX)
            bind_matrices(p, field, views, member);
        else if (case_has(&p->c, field->name))
            bind_number(field, case_real(&p->c, field->name), member);
    }
    if (routine->finish_args)
        routine->finish_args(p, inputs, args);
}

int64_t bound_bytes(const problem *p) {
    return p->c.suite->contract->args_size + 2 * p->count * (int64_t)sizeof(cvp_mat);
}

void *problem_bind(const problem *p, const cvp_mat *views) {
    void *args = allocate(bound_bytes(p), 1);
    bind_into(p, views, views, args);
    return args;
}
